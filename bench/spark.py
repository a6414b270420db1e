"""A retype on Spark's executors, beside Spark's own read, cast and write in the same session."""

from functools import partial
from pathlib import Path

from bench import lineitem, rewrite_peers
from bench.alter import KEY, PRICE, totals
from bench.timing import CHECKOUT, Contender, interleave, markdown_table, time_call
from bench.trial import Trial
from conformance.spark import Spark

ALTER = "import recolumn; recolumn.alter(table, change, spark=spark, yes=True)"


def run(work: Path, repeats: int) -> str:
    table = lineitem.make(work)
    rows = []
    with Spark("4.1", frugal=False) as spark:
        spark.run(
            "import sys; sys.path.insert(0, folder)", folder=str(CHECKOUT / "build" / "python")
        )
        for change in (KEY, PRICE):
            trial = Trial(table, partial(totals, change), totals(change, table))
            alter = partial(spark.run, ALTER, table=str(table), change=change.words)
            ours = Contender(
                "recolumn", partial(time_call, alter), trial.ours("alter", table).after
            )
            own = trial.peer("Spark", partial(rewrite_peers.with_spark, spark, change))
            interleave([ours, own], repeats)
            rows.append(
                [
                    change.title,
                    ours.seconds_text,
                    own.seconds_text,
                    f"{own.median / ours.median:.1f}",
                ]
            )
    return (
        "The table of `alter`, in one session of Spark 4.1 with the master `local[*]`."
        " Seconds until the output is synced: the median, and the range."
        " recolumn's include its plan, its verification and its publishing.\n\n"
    ) + markdown_table(["Change", "recolumn", "Spark", "Spark / recolumn"], rows)
