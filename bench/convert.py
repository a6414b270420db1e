"""`convert` of TPC-H's lineitem from CSV to Parquet, beside DuckDB."""

from pathlib import Path
from typing import Any

import duckdb

from bench import lineitem
from bench.timing import interleave, markdown_table
from bench.trial import Trial

MONEY = ("quantity", "extendedprice", "discount", "tax")
COLUMNS = {
    **{f"l_{name}": "bigint" for name in ("orderkey", "partkey", "suppkey")},
    "l_linenumber": "int",
    **{f"l_{name}": "decimal(12,2)" for name in MONEY},
    **{f"l_{name}": "string" for name in ("returnflag", "linestatus")},
    **{f"l_{name}date": "date" for name in ("ship", "commit", "receipt")},
    **{f"l_{name}": "string" for name in ("shipinstruct", "shipmode", "comment")},
}


def make(work: Path) -> Path:
    table, draft = work / "lineitem", work / "draft"
    if not table.exists():
        draft.mkdir(exist_ok=True)
        for source in lineitem.make(work.parent / "alter").iterdir():
            duckdb.read_parquet(str(source)).write_csv(str(draft / source.with_suffix(".csv").name))
        draft.rename(table)
    columns = ", ".join(f"{name} {type}" for name, type in COLUMNS.items())
    table.with_suffix(".sql").write_text(
        f"CREATE EXTERNAL TABLE lineitem ({columns})"
        " ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.OpenCSVSerde'"
        " LOCATION 'lineitem' TBLPROPERTIES ('skip.header.line.count'='1')"
    )
    return table


def totals(folder: Path) -> Any:
    """Of every value."""
    query = f"SELECT count(*), sum(hash({', '.join(f'{name}::text' for name in COLUMNS)}))"
    source = f"read_parquet('{folder}/*.parquet')" if any(folder.glob("*.parquet")) else csv(folder)
    return duckdb.sql(f"{query} FROM {source}").fetchone()


def csv(table: Path) -> str:
    return f"read_csv('{table}/*.csv', auto_detect = false, header = true, columns = {COLUMNS})"


def with_duckdb(table: Path, out: Path) -> None:
    settings = {"autoinstall_known_extensions": False, "preserve_insertion_order": False}
    with duckdb.connect(config=settings) as session:
        session.execute("SET enable_progress_bar = false")
        options = "FORMAT parquet, COMPRESSION snappy, PER_THREAD_OUTPUT"
        session.execute(f"COPY (FROM {csv(table)}) TO '{out}' ({options})")


def run(work: Path, repeats: int) -> str:
    table = make(work)
    trial = Trial(table, totals, totals(table))
    ours = trial.ours("convert", table.with_suffix(".sql"), "--to", "parquet")
    peer = trial.peer("DuckDB", with_duckdb)
    interleave([ours, peer], repeats)
    row = [ours.seconds_text, peer.seconds_text, f"{peer.median / ours.median:.2f}", ours.peak_text]
    heading = ["recolumn", "DuckDB", "DuckDB / recolumn", "Peak"]
    return trial.introduction() + markdown_table(heading, [row])
