"""The other suites' tasks at their own size and at ten times that, and on 10,000 columns."""

import os
import shutil
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from bench import compact, convert, lineitem, million, orc
from bench.alter import KEY
from bench.timing import PROGRAM, Sample, markdown_table, time_program

# Files so small that compact has to encode them again.
COLUMNS, FILES, ROWS = 10_000, 16, 100


def linked(source: Path, table: Path, times: int) -> Path:
    """Each file so many times over. Links spare the disk and the page cache, and not recolumn."""
    table.mkdir(parents=True)
    for path in source.iterdir():
        path.read_bytes()  # Into the page cache.
        for number in range(times):
            os.link(path, table / f"{number}-{path.name}")
    if (definition := source.with_suffix(".sql")).exists():
        return Path(shutil.copy(definition, table.parent))
    return table


def wide(table: Path) -> Path:
    draw = np.random.default_rng(1)
    table.mkdir(parents=True)
    for number in range(FILES):
        columns = (pa.array(draw.integers(10 ** (1 + n % 7), size=ROWS)) for n in range(COLUMNS))
        rows = {
            f"c{n}": each.cast(pa.string()) if n % 2 else each for n, each in enumerate(columns)
        }
        pq.write_table(pa.table(rows), table / f"{number}.parquet")
    return table


def measure(verb: str, table: Path, *words: str) -> Sample:
    os.sync()
    sample = time_program(PROGRAM, verb, table, *words, "--yes")
    if "done:" not in sample.output:
        raise RuntimeError(f"{verb} did nothing:\n{sample.output}")
    return sample


def cell(sample: Sample) -> str:
    return f"{sample.seconds:.1f} s, {(sample.peak_bytes or 0) / 2**20:.0f} MiB"


def run(work: Path, _: int) -> str:
    for suite in ("alter", "orc", "convert", "compact"):
        (work.parent / suite).mkdir(exist_ok=True)
    parquet = lineitem.make(work.parent / "alter")
    small = compact.make(work.parent / "compact", parquet)
    table = work / "run" / "lineitem"

    def copies(source: Path) -> Callable[[int], Path]:
        return lambda times: linked(source, table, times)

    def partitions(times: int) -> Path:
        return million.make(table, 10_000 * times)

    tasks = {
        "Retype Parquet, 422 MB": (copies(parquet), "alter", KEY.words),
        "Retype ORC, 398 MB": (copies(orc.make(work.parent / "orc")), "alter", KEY.words),
        "CSV to Parquet, 1.5 GB": (
            copies(convert.make(work.parent / "convert")),
            "convert",
            "--to=parquet",
        ),
        "Compact 10,000 files": (copies(small), "compact", "--target-size=256MB"),
        "Retype 10,000 files in 100 partitions": (partitions, "alter", million.CHANGE),
    }
    rows = []
    for title, (make, verb, words) in tasks.items():
        samples = []
        for times in (1, 10):
            shutil.rmtree(table.parent, ignore_errors=True)
            samples.append(measure(verb, make(times), words))
        rows.append([title, *map(cell, samples), f"{samples[1].seconds / samples[0].seconds:.1f}"])
    page = "Single runs under the default budget of 512 MiB: seconds, and peak memory.\n\n"
    page += markdown_table(["Task", "As it is", "Ten times that", "Times as long"], rows)

    shutil.rmtree(table.parent)
    wide(table)
    steps = {
        "Retype Parquet": ("alter", "ALTER COLUMN c1 TYPE bigint"),
        "Parquet to ORC": ("convert", "--to=orc"),
        "Retype ORC": ("alter", "ALTER COLUMN c3 TYPE bigint"),
        "Compact ORC": ("compact", "--target-size=256MB"),
        "ORC to Parquet": ("convert", "--to=parquet"),
    }
    rows = [[title, cell(measure(verb, table, words))] for title, (verb, words) in steps.items()]
    shutil.rmtree(table.parent)
    rows.append(["Compact Parquet", cell(measure("compact", wide(table)))])
    shutil.rmtree(table.parent)
    page += f"\n{COLUMNS:,} columns of numbers and strings, in {FILES} files of {ROWS} rows:\n\n"
    return page + markdown_table(["Task", "Seconds, and peak"], rows)
