"""`alter` on TPC-H's lineitem, beside the tools that people use for it today."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import duckdb

from bench import lineitem, rewrite_peers
from bench.chart import draw
from bench.rewrite_peers import Change
from bench.timing import RESULTS, Contender, interleave, markdown_table
from bench.trial import METHOD, Trial, copy_files
from conformance.spark import Spark

KEY = Change("String to decimal", "l_orderkey", (10, 0))
PRICE = Change("Decimal to a larger scale", "l_extendedprice", (14, 4))
QUANTITY = Change("The same, dictionary-encoded", "l_quantity", (14, 4))
# ParquetRewriter 1.16 would take the annotation off a renamed decimal.
RENAME = Change("Rename", "l_partkey", new_name="renamed")
DROP = Change("Drop", "l_extendedprice")
FIELD = Change("A decimal within a struct", "amounts", (14, 4), field="l_extendedprice")
NAMES = ("recolumn", "cp", "ParquetRewriter", "Polars", "DuckDB", "pyarrow", "Spark")

Peer = Callable[[Change, Path, Path], None]


def totals(change: Change, folder: Path) -> Any:
    column = change.path if change.decimal else "COLUMNS('^(l_partkey|renamed)$')"
    query = f"SELECT count(*), sum({column}::decimal(18,4)) FROM read_parquet($files)"
    return duckdb.execute(query, {"files": f"{folder}/*.parquet"}).fetchone()


def cases(work: Path) -> list[tuple[Path, Change]]:
    zstd = lineitem.derive(work, "zstd", lambda rows: rows, "zstd")
    wide = lineitem.derive(work, "wide", lineitem.with_200_columns)
    return [
        *((lineitem.make(work), change) for change in (KEY, PRICE, QUANTITY)),
        (zstd, replace(KEY, title="String to decimal, zstd")),
        (wide, replace(KEY, title="String to decimal, 200 columns")),
        (lineitem.derive(work, "nested", lineitem.with_a_struct), FIELD),
        *((lineitem.make(work), change) for change in (RENAME, DROP)),
    ]


def peers_for(change: Change, spark: Spark) -> dict[str, Peer]:
    peers: dict[str, Peer] = {
        "Polars": rewrite_peers.with_polars,
        "DuckDB": rewrite_peers.with_duckdb,
        "pyarrow": rewrite_peers.with_pyarrow,
    }
    if change in (KEY, PRICE, QUANTITY, RENAME):
        peers["Spark"] = partial(rewrite_peers.with_spark, spark)
    if not change.decimal:
        peers["ParquetRewriter"] = partial(rewrite_peers.with_parquet_rewriter, spark)
    return peers


def run(work: Path, repeats: int) -> str:
    rows = []
    bars: dict[str, list[Contender]] = {}
    with Spark("4.1", frugal=False) as spark:
        for table, change in cases(work):
            trial = Trial(table, partial(totals, change), totals(change, table))
            peers = peers_for(change, spark)
            ours, cp, *others = everyone = [
                trial.ours("alter", table, change.words),
                trial.peer("cp", copy_files),
                *(trial.peer(name, partial(peer, change)) for name, peer in peers.items()),
            ]
            interleave(everyone, repeats)
            fastest = min(others, key=lambda other: other.median)
            bars[change.title] = [ours, cp, fastest]
            seconds = {each.name: each.seconds_text for each in everyone}
            rows.append(
                [
                    change.title,
                    trial.size(),
                    *(seconds.get(name, "") for name in NAMES),
                    f"{fastest.median / ours.median:.1f}",
                    f"{ours.median / cp.median:.2f}",
                    ours.peak_text,
                ]
            )
    draw(bars, RESULTS / "alter.svg")
    heading = ["Change", "Table", *NAMES, "Fastest peer / recolumn", "recolumn / cp", "Peak"]
    return f"The tables are in the page cache. {METHOD}\n\n" + markdown_table(heading, rows)
