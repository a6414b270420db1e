"""`alter` on TPC-H's lineitem, beside the tools that people use for it today."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import duckdb

from bench import lineitem, rewrite_peers
from bench.rewrite_peers import Change
from bench.timing import interleave, markdown_table
from bench.trial import Trial, copy_files
from conformance.spark import Spark

CHANGES = (
    Change("l_orderkey, string to decimal(10,0)", "l_orderkey", (10, 0)),
    Change("l_extendedprice, decimal(12,2) to (14,4)", "l_extendedprice", (14, 4)),
    Change("l_quantity, dictionary-encoded, to decimal(14,4)", "l_quantity", (14, 4)),
    Change("rename l_quantity", "l_quantity"),
)

Peer = Callable[[Change, Path, Path], None]


def totals(change: Change, folder: Path) -> Any:
    column = f"COLUMNS('^({change.column}|{change.new_name})$')"
    query = f"SELECT count(*), sum({column}::decimal(18,4)) FROM read_parquet($files)"
    return duckdb.execute(query, {"files": f"{folder}/*.parquet"}).fetchone()


def run(work: Path, repeats: int) -> str:
    table = lineitem.make(work)
    rows = []
    with Spark("4.1", frugal=False) as spark:
        peers: dict[str, Peer] = {
            "Polars": rewrite_peers.with_polars,
            "DuckDB": rewrite_peers.with_duckdb,
            "pyarrow": rewrite_peers.with_pyarrow,
            "Spark": partial(rewrite_peers.with_spark, spark),
        }
        for change in CHANGES:
            trial = Trial(table, partial(totals, change), totals(change, table))
            ours, cp, *others = everyone = [
                trial.ours("alter", table, change.words),
                trial.peer("cp", copy_files),
                *(trial.peer(name, partial(peer, change)) for name, peer in peers.items()),
            ]
            interleave(everyone, repeats)
            rows.append(
                [
                    change.title,
                    *(each.seconds_text for each in everyone),
                    f"{min(other.median for other in others) / ours.median:.1f}",
                    f"{ours.median / cp.median:.2f}",
                    ours.peak_text,
                ]
            )
    names = [each.name for each in everyone]
    heading = ["Change", *names, "Fastest peer / recolumn", "recolumn / cp", "Peak"]
    return trial.introduction() + markdown_table(heading, rows)
