"""Tables that are encoded a band of columns at a time. Under 64 MiB, 50 leaves fill a band."""

import datetime
import random
from decimal import Decimal

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from pyarrow import orc
from tables import contents, read, read_orc, write, write_orc

TIGHT = ("--memory", "64MiB", "--yes")
KINDS = [
    (pa.int64(), lambda n: n),
    (pa.string(), lambda n: f"text {n % 7}"),
    (pa.decimal128(20, 2), lambda n: Decimal(n).scaleb(-2)),
    (pa.date32(), lambda n: datetime.date.fromordinal(730_000 + n)),
    (pa.list_(pa.int32()), lambda n: [n, None][: n % 3]),
    (pa.struct({"a": pa.string(), "b": pa.bool_()}), lambda n: {"a": str(n), "b": n % 2 == 0}),
    (pa.map_(pa.string(), pa.float64()), lambda n: [("k", n / 4)]),
]
FORMATS = {"parquet": (write, read), "orc": (write_orc, read_orc)}


def drawn(rows, seed=0, columns=200):
    draw = random.Random(seed)

    def column(kind, make):
        values = (draw.randrange(1000) for _ in range(rows))
        return pa.array([make(n) if n > 100 else None for n in values], kind)

    return pa.table({f"c{n}": column(*KINDS[n % len(KINDS)]) for n in range(columns)})


@pytest.mark.parametrize("rows", [0, 1, 700])
@pytest.mark.parametrize(("source", "target"), [("parquet", "orc"), ("orc", "parquet")])
def test_convert(recolumn, table, source, target, rows):
    expected = drawn(rows)
    FORMATS[source][0](table / f"a.{source}", expected)
    assert recolumn.json("convert", table, "--to", target, *TIGHT)["rows"] == rows
    assert FORMATS[target][1](table / f"a.{target}").to_pylist() == expected.to_pylist()
    assert recolumn.json("check", table, "--scan", "--engine", "spark-3.5")["findings"] == []


def test_statistics_stay_with_their_columns(recolumn, table):
    write(table / "a.parquet", {f"c{n}": [n, 2 * n, None] for n in range(200)})
    recolumn.json("convert", table, "--to", "orc", *TIGHT)
    assert "398" in recolumn.run("inspect", table / "a.orc").stdout
    recolumn.json("convert", table, "--to", "parquet", *TIGHT)
    query = f"SELECT stats_min_value, stats_max_value FROM parquet_metadata('{table}/a.parquet')"
    assert duckdb.sql(query).fetchall() == [(str(n), str(2 * n)) for n in range(200)]


def text_table(table, lines):
    (table / "a.csv").write_text("".join(f"{line}\n" for line in lines))
    columns = ", ".join(f"c{n} int" for n in range(200))
    definition = table.with_suffix(".sql")
    definition.write_text(
        f"CREATE TABLE t ({columns}) ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' LOCATION 't'"
    )
    return definition


def test_text(recolumn, table):
    line = ",".join(map(str, range(200)))
    recolumn.json("convert", text_table(table, [line, "", line]), "--to", "parquet", *TIGHT)
    assert read(table / "a.parquet").to_pydict() == {f"c{n}": [n, n] for n in range(200)}


def test_each_refusal_counts_once_whatever_its_band(recolumn, table):
    definition = text_table(table, [",".join(["x", *["1"] * 198, "y"]), ",".join(["1"] * 201)])
    before = contents(table)
    refusals = recolumn.json("convert", definition, "--to", "orc", *TIGHT, status=1)["refusals"]
    assert sorted(each["row"] for each in refusals) == [1, 1, 2]
    assert {"c0", "c199"} < {each["column"] for each in refusals}
    assert contents(table) == before


@pytest.mark.parametrize("format", FORMATS)
def test_compact_with_a_file_that_lacks_the_last_bands(recolumn, table, format):
    save, load = FORMATS[format]
    parts = [drawn(30, 1), drawn(20, 2, columns=30), drawn(10, 3)]
    for number, part in enumerate(parts):
        save(table / f"{number}.{format}", part)
    recolumn.json("compact", table, *TIGHT)
    [merged] = table.iterdir()
    expected = pa.concat_tables(parts, promote_options="default")
    assert load(merged).to_pylist() == expected.to_pylist()


@pytest.mark.slow
def test_groups_end_at_the_same_rows_in_every_band(recolumn, table):
    noise = pa.py_buffer(random.Random(1).randbytes(8 * 200_200))
    numbers = pa.Array.from_buffers(pa.int64(), 200_200, [None, noise])
    expected = pa.table({f"c{n}": numbers.slice(n, 200_000) for n in range(200)})
    write(table / "a.parquet", expected, use_dictionary=False, row_group_size=50_000)
    recolumn.json("convert", table, "--to", "orc", *TIGHT)
    assert orc.ORCFile(table / "a.orc").nstripes == 3
    assert read_orc(table / "a.orc") == expected
    recolumn.json("convert", table, "--to", "parquet", *TIGHT)
    assert pq.read_metadata(table / "a.parquet").num_row_groups == 3
    assert read(table / "a.parquet") == expected
