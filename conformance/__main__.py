"""Records what real engines make of mismatched tables, in conformance/recordings."""

import argparse
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from conformance import recordings
from conformance.drawn import SEED, drawn_trials
from conformance.hive import RELEASES, HiveEngine
from conformance.lines import line_cases, observe_lines
from conformance.matrix import DECLARED, matrix_trials
from conformance.observe import Observation, observe
from conformance.readers import HiveReader, Reader, SparkReader, TrinoReader
from conformance.samples import Trial
from conformance.scenarios import observe_scenario, scenarios
from conformance.spark import Spark
from conformance.spellings import text_trials
from conformance.trino import Trino

# Lets a table be retyped while its partitions keep their columns.
ANY_TYPE_CHANGE = {"spark.hadoop.hive.metastore.disallow.incompatible.col.type.changes": "false"}

# Locks and transactions would only slow down the many small queries.
NO_TRANSACTIONS = {
    "hive.support.concurrency": "false",
    "hive.txn.manager": "org.apache.hadoop.hive.ql.lockmgr.DummyTxnManager",
}

Rows = dict[str, list[Observation | None]]


@contextmanager
def start(
    name: str, hive: bool, scratch: Path
) -> Iterator[tuple[Spark | Trino | HiveEngine, Reader]]:
    if name in RELEASES:
        with HiveEngine(name, NO_TRANSACTIONS) as engine:
            yield engine, HiveReader(engine, scratch / "samples", scratch)
        return
    if name == Trino.name:
        with Trino() as trino:
            yield trino, TrinoReader(trino, scratch / "samples", scratch)
        return
    settings = SparkReader.settings(name, scratch) | ANY_TYPE_CHANGE
    with Spark(name.removeprefix("spark-"), hive=hive, settings=settings) as spark:
        yield spark, SparkReader(spark, scratch / "samples", scratch)


def run_trials(reader: Reader, trials: Sequence[Trial], scratch: Path, *, grid: bool) -> Rows:
    """In a grid, the trials of one format share their files, and so their lines."""
    for sample in {sample for trial in trials for sample in trial.samples}:
        sample.write(scratch / "samples")
    rows: Rows = defaultdict(list)
    for number, trial in enumerate(trials, 1):
        print(f"  {number}/{len(trials)} {trial.format} as {trial.declared}", file=sys.stderr)
        seen = observe(reader, trial)
        for sample in trial.samples:
            label = sample.label if grid else f"{sample.label} as {trial.declared}"
            rows[label].append(seen.get(sample))
    return rows


def record(name: str, part: str, scratch: Path) -> tuple[str, Rows]:
    """A heading and the rows. The matrix spares Spark its slow metastore."""
    with start(name, part != "matrix", scratch) as (engine, reader):
        if part == "matrix":
            heading = f"Declared as: {' '.join(DECLARED.split())}"
            return heading, run_trials(reader, matrix_trials(), scratch, grid=True)
        if part == "drawn":
            return f"Seed {SEED}", run_trials(reader, drawn_trials(), scratch, grid=False)
        if part == "spellings":
            return "See spellings.py", run_trials(reader, text_trials(), scratch, grid=False)
        if part == "lines":
            return "See lines.py", {
                case.label: [observe_lines(engine, case, scratch / str(number))]
                for number, case in enumerate(line_cases())
            }
        return "See scenarios.py", {
            scenario.label: [observe_scenario(engine, scenario, scratch / str(number))]
            for number, scenario in enumerate(scenarios())
        }


def write_details(path: Path, rows: Rows) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w") as file:
        for label, row in rows.items():
            for column, seen in zip(DECLARED.split(), row, strict=False):
                if seen:
                    title = f"{label} as {column}" if len(row) > 1 else label
                    detail = " <- ".join(seen.detail.splitlines())
                    print(recordings.letter(seen), title, detail, sep="\t", file=file)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m conformance", description=__doc__)
    parser.add_argument("--engine", action="append", choices=recordings.ENGINES)
    parser.add_argument("--part", action="append", choices=recordings.PARTS)
    parser.add_argument("--details", type=Path, help="a folder for the values and errors in full")
    arguments = parser.parse_args()
    for name in arguments.engine or recordings.ENGINES:
        for part in arguments.part or recordings.PARTS:
            print(f"{name}: {part}", file=sys.stderr)
            with tempfile.TemporaryDirectory(prefix="recolumn-conformance-") as scratch:
                heading, rows = record(name, part, Path(scratch))
            recordings.save(recordings.FOLDER / name, part, heading, rows)
            if arguments.details:
                write_details(arguments.details / f"{name}-{part}.tsv", rows)


if __name__ == "__main__":
    main()
