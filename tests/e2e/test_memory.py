"""The shapes of data for which the libraries' buffers grow most stay within the default budget."""

import os

import numpy as np
import pyarrow as pa
import pytest
from conftest import PROGRAM
from pyarrow import orc
from tables import read, read_orc, write

from bench.timing import time_program


def strings(columns, rows, distinct):
    draw = np.random.default_rng(1)
    kinds = [pa.array(draw.integers(distinct, size=rows)).cast(pa.string()) for _ in range(3)]
    return pa.table({f"c{n}": kinds[n % len(kinds)] for n in range(columns)})


def within_budget(verb, table, *words):
    sample = time_program(PROGRAM, verb, table, *words, "--threads=16", "--yes")
    assert "done:" in sample.output
    assert sample.peak_bytes < 512 << 20


def repeat(file, times):
    for number in range(1, times):
        os.link(file, file.with_stem(f"{file.stem}{number}"))


def write_like_hive(path, rows, codec):
    orc.write_table(
        rows,
        path,
        compression=codec,
        compression_block_size=256 << 10,
        dictionary_key_size_threshold=0.8,
    )


@pytest.mark.parametrize("codec", ["zlib", "snappy", "zstd"])
def test_compact_of_orc_with_large_blocks(table, codec):
    rows = strings(400, 100, 1000)
    table.mkdir(exist_ok=True)
    write_like_hive(table / "a.orc", rows, codec)
    repeat(table / "a.orc", 2)
    within_budget("compact", table)
    assert read_orc(*table.iterdir()) == pa.concat_tables([rows] * 2)


def test_a_stripe_ends_by_its_values_of_text_and_the_statistics_cover_all(recolumn, table):
    count = 1_100_000
    rows = strings(8, count, 3).append_column("n", pa.array(np.arange(count) + 1234))
    write(table / "a.parquet", rows)
    within_budget("convert", table, "--to=orc")
    assert orc.ORCFile(table / "a.orc").nstripes == 2
    assert read_orc(table / "a.orc") == rows
    shown = recolumn.run("inspect", table / "a.orc").stdout
    assert "1234" in shown
    assert str(count + 1233) in shown


@pytest.mark.slow
@pytest.mark.parametrize(
    ("columns", "rows", "distinct"),
    [
        pytest.param(10_000, 500, 500, id="ten thousand columns"),
        pytest.param(650, 30_000, 10**8, id="full dictionaries"),
        pytest.param(78, 200_000, 10**14, id="full pages"),
        pytest.param(20, 4_000_000, 3, id="many values that pack well"),
        pytest.param(700, 100_000, 3, id="the same in bands"),
    ],
)
def test_convert_there_and_back(table, columns, rows, distinct):
    expected = strings(columns, rows, distinct)
    write(table / "a.parquet", expected, max_rows_per_page=rows)
    repeat(table / "a.parquet", 2)
    within_budget("convert", table, "--to=orc")
    within_budget("convert", table, "--to=parquet")
    assert read(table / "a.parquet") == expected


@pytest.mark.slow
@pytest.mark.parametrize("format", ["parquet", "orc"])
@pytest.mark.parametrize(
    ("files", "columns", "rows", "distinct"),
    [
        pytest.param(4, 10_000, 100, 10**6, id="ten thousand columns"),
        pytest.param(50, 20, 100_000, 3, id="many values that pack well"),
    ],
)
def test_compact(table, format, files, columns, rows, distinct):
    expected = strings(columns, rows, distinct)
    write(table / "a.parquet", expected)
    if format == "orc":
        within_budget("convert", table, "--to=orc")
    repeat(table / f"a.{format}", files)
    within_budget("compact", table)
    load = read_orc if format == "orc" else read
    assert load(*table.iterdir()) == pa.concat_tables([expected] * files)


@pytest.mark.slow
def test_a_plan_to_compact_does_not_grow_with_files_times_columns(table):
    write(table / "a.parquet", strings(1000, 1, 10))
    repeat(table / "a.parquet", 8000)
    assert time_program(PROGRAM, "compact", table, "--dry-run").peak_bytes < 256 << 20
