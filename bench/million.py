"""How the planning of a change grows with the number of files and partitions."""

import os
import shutil
from functools import partial
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from bench.timing import PROGRAM, Contender, interleave, markdown_table, time_program

FILES_PER_PARTITION = 100
CHANGE = "ALTER COLUMN price TYPE decimal(12,2)"


def make(table: Path, files: int) -> Path:
    """The files of a partition are links to one, which spares the disk and not the planner."""
    if table.exists():
        return table
    draft = table.with_name("draft")
    shutil.rmtree(draft, ignore_errors=True)
    for day in range(files // FILES_PER_PARTITION):
        (folder := draft / f"day={day}").mkdir(parents=True)
        names = [
            f"part-{n:05}-7c9e6679-7425-40de-944b-e07fc1f90ae7.parquet"
            for n in range(FILES_PER_PARTITION)
        ]
        pq.write_table(pa.table({"id": [day], "price": ["1.5"]}), folder / names[0])
        for name in names[1:]:
            os.link(folder / names[0], folder / name)
    return draft.rename(table)


def run(work: Path, repeats: int) -> str:
    rows = []
    for files in (100_000, 1_000_000):
        table = make(work / str(files), files)
        # It shows its plan, and then finds nobody to ask.
        plan = Contender(
            "recolumn", partial(time_program, PROGRAM, "alter", table, CHANGE, status=2)
        )
        interleave([plan], repeats)
        if f"{files:,} files" not in plan.samples[0].output:
            raise RuntimeError(f"this is not the plan:\n{plan.samples[0].output}")
        rows.append(
            [f"{files:,}", f"{files // FILES_PER_PARTITION:,}", plan.seconds_text, plan.peak_text]
        )
    return (
        "The listing, every footer and the plan of a retype, on local files in the page cache."
        " Seconds: the median, and the range.\n\n"
    ) + markdown_table(["Files", "Partitions", "Seconds", "Peak"], rows)
