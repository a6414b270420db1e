"""`compact` on TPC-H's lineitem: as 10,000 small files, and as a few with large row groups."""

from pathlib import Path
from typing import Any

import duckdb
import polars as pl
import pyarrow.parquet as pq

from bench import lineitem
from bench.timing import interleave, markdown_table
from bench.trial import Trial, copy_files

SMALL_FILES = 10_000
SMALL_ROWS = 300


def make(work: Path, whole: Path) -> Path:
    table, draft = work / "small", work / "draft"
    if not table.exists():
        draft.mkdir(exist_ok=True)
        rows = pq.read_table(whole).slice(0, SMALL_FILES * SMALL_ROWS)
        for i in range(SMALL_FILES):
            part = rows.slice(i * SMALL_ROWS, SMALL_ROWS)
            pq.write_table(part, draft / f"f{i:05}.parquet", store_decimal_as_integer=True)
        draft.rename(table)
    return table


def totals(folder: Path) -> Any:
    """Each row counts with its place, so another order gives another sum."""
    rows = f"SELECT row_number() OVER () n, l_partkey, l_comment FROM '{folder}/*.parquet'"
    return duckdb.sql(
        f"SELECT count(*), sum(hash(n, l_partkey, l_comment)) FROM ({rows})"
    ).fetchone()


def with_duckdb(table: Path, out: Path) -> None:
    with duckdb.connect(config={"autoinstall_known_extensions": False}) as session:
        session.execute("SET enable_progress_bar = false")
        session.execute(
            f"COPY (FROM '{table}/*.parquet') TO '{out}/all.parquet' (COMPRESSION snappy)"
        )


def with_polars(table: Path, out: Path) -> None:
    pl.scan_parquet(table / "*.parquet").sink_parquet(out / "all.parquet", compression="snappy")


def run(work: Path, repeats: int) -> str:
    whole = lineitem.make(work.parent / "alter")
    small = make(work, whole)
    trial = Trial(small, totals, totals(small))
    ours, *peers = everyone = [
        trial.ours("compact", small),
        trial.peer("DuckDB", with_duckdb),
        trial.peer("Polars", with_polars),
    ]
    interleave(everyone, repeats)
    heading = [
        *(each.name for each in everyone),
        *(f"{peer.name} / recolumn" for peer in peers),
        "Peak",
    ]
    row = [
        *(each.seconds_text for each in everyone),
        *(f"{peer.median / ours.median:.2f}" for peer in peers),
        ours.peak_text,
    ]
    page = (
        "## Small files, in their order\n\n" + trial.introduction() + markdown_table(heading, [row])
    )

    trial = Trial(whole, totals, totals(whole))
    ours, cp = trial.ours("compact", whole), trial.peer("cp", copy_files)
    interleave([ours, cp], repeats)
    row = [ours.seconds_text, cp.seconds_text, f"{ours.median / cp.median:.2f}", ours.peak_text]
    figures = markdown_table(["recolumn", "cp", "recolumn / cp", "Peak"], [row])
    return f"{page}\n## Large row groups\n\n{trial.introduction()}{figures}"
