"""Input past the limits of docs/limits.md is refused quickly, and in little memory."""

import gzip
import io
import random
import resource
import shutil
import zlib

import pyarrow as pa
import pyarrow.orc
import pyarrow.parquet as pq
import pytest
from conftest import CHECKOUT, PROGRAM
from tables import contents, read, write

from bench.timing import time_program


def varint(number):
    return bytes([number & 127 | 128]) + varint(number >> 7) if number > 127 else bytes([number])


def parquet(elements, count):
    """A footer with this schema, and no rows."""
    footer = b"\x15\x02\x19\xfc" + varint(count) + elements + b"\x16\x00\x19\x0c\x00"
    return b"PAR1" + footer + len(footer).to_bytes(4, "little") + b"PAR1"


def orc(footer, codec=0):
    postscript = b"\x08" + varint(len(footer)) + bytes([0x10, codec]) + b"\x82\xf4\x03\x03ORC"
    return b"ORC" + footer + postscript + bytes([len(postscript)])


def orc_type(children):
    body = b"\x08\x0a" + b"".join(b"\x10" + varint(child) for child in children)
    return b"\x22" + varint(len(body)) + body


def orc_bomb():
    chunk = zlib.compress(bytes(256 << 10), wbits=-15)
    return orc(((2 * len(chunk)).to_bytes(3, "little") + chunk) * 20_000, codec=1)


def long_line():
    out = io.BytesIO()
    with gzip.open(out, "wb", compresslevel=1) as file:
        file.write(b'a,b\n1,2\n3,"')
        file.write(b"x" * (200 << 20))
    return out.getvalue()


GROUP = b"\x35\x02\x18\x01a\x15\x02\x00"
PAST_THE_LIMITS = {
    "columns.parquet": (lambda: parquet(bytes(50_000_000), 50_000_000), "100,000 columns"),
    "nesting.parquet": (lambda: parquet(GROUP * 90_000, 90_000), "nested more than"),
    "columns.orc": (lambda: orc(b"\x22\x00" * 2_000_000), "100,000 columns"),
    "nesting.orc": (lambda: orc(b"".join(orc_type([n + 1]) for n in range(90_000))), "100 deep"),
    "footer.orc": (lambda: orc(bytes(40 << 20)), "32 MiB"),
    "packed-footer.orc": (orc_bomb, "32.0 MiB"),
    "columns.csv": (
        lambda: b"a," * 3_000_000 + b"a\n" + b"1," * 3_000_000 + b"1\n",
        "100,000 columns",
    ),
    "keys.json": (
        lambda: b"{" + b"".join(b'"%d":1,' % n for n in range(900_000)) + b'"a":1}\n',
        "100,000 columns",
    ),
    "nesting.json": (lambda: b'{"a":' * 90_000 + b"1" + b"}" * 90_000 + b"\n", "100 "),
    "line.csv.gz": (long_line, "64.0 MiB"),
}


def capped(recolumn, *words, status):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))
        resource.setrlimit(resource.RLIMIT_CPU, (10, 10))

    return recolumn.json(*words, "--threads", "2", status=status, preexec_fn=cap)


@pytest.mark.parametrize("name", PAST_THE_LIMITS)
def test_a_file(recolumn, table, name):
    make, said = PAST_THE_LIMITS[name]
    (table / name).write_bytes(make())
    before = contents(table.parent)
    for words in (["crawl", table], ["convert", table, "--to", "orc", "--yes"]):
        error = capped(recolumn, *words, status=2)["error"]
        assert said in error["message"]
        assert name in error["where"]
    assert contents(table.parent) == before


def test_a_parquet_footer(recolumn, table):
    with (table / "a").open("wb") as file:
        file.write(b"PAR1")
        file.seek(3 << 30)
        file.write((2 << 30).to_bytes(4, "little") + b"PAR1")
    assert "256 MiB" in capped(recolumn, "crawl", table, status=2)["error"]["message"]


def test_nesting_in_a_definition_and_a_change(recolumn, table, tmp_path):
    deep = "array<" * 15_000 + "int" + ">" * 15_000
    write(table / "a.parquet", {"a": [1]})
    (tmp_path / "t.sql").write_text(f"CREATE TABLE t (a {deep}) STORED AS PARQUET LOCATION 't'")
    for words in (["check", tmp_path / "t.sql"], ["alter", table, f"ADD COLUMN b {deep}", "--yes"]):
        assert "100" in capped(recolumn, *words, status=2)["error"]["message"]


def test_ten_thousand_columns_are_within_them(recolumn, table, tmp_path):
    write(table / "a.parquet", pa.table({f"c{n}": [str(n)] for n in range(10_000)}))
    for words in (
        ["crawl", table, "--into", tmp_path / "t.sql", "--yes"],
        ["alter", tmp_path / "t.sql", "ALTER COLUMN c9999 TYPE int", "DROP COLUMN c0", "--yes"],
        ["check", tmp_path / "t.sql", "--scan"],
        ["convert", tmp_path / "t.sql", "--to", "orc", "--yes"],
        ["convert", tmp_path / "t.sql", "--to", "parquet", "--yes"],
    ):
        capped(recolumn, *words, status=0)
    rows = read(table / "a.parquet")
    assert (rows.num_columns, rows["c9999"][0].as_py(), rows["c1"][0].as_py()) == (9999, 9999, "1")


@pytest.mark.slow
@pytest.mark.parametrize("suffix", ["parquet", "orc"])
def test_a_file_over_4_gib_with_groups_over_the_budget(table, suffix):
    rows = 300_000
    noise = pa.py_buffer(random.Random(1).randbytes(rows * 1024))
    blobs = pa.Array.from_buffers(pa.binary(1024), rows, [None, noise]).cast(pa.binary())
    group = pa.table({"blob": blobs, "n": pa.array(range(rows)).cast(pa.string())})
    path = table / f"a.{suffix}"
    if suffix == "orc":
        writer = pyarrow.orc.ORCWriter(path, stripe_size=1 << 30)
    else:
        writer = pq.ParquetWriter(path, group.schema, compression="none", use_dictionary=False)
    with writer:
        for _ in range(15):
            writer.write(group)
    assert path.stat().st_size > 4 << 30
    words = ["alter", table, "ALTER COLUMN n TYPE bigint", "--memory", "256MB", "--yes"]
    assert time_program(PROGRAM, *words).peak_bytes < 256 << 20
    if suffix == "orc":
        file = pyarrow.orc.ORCFile(path)
        numbers, last = file.read(["n"]), file.read_stripe(file.nstripes - 1)
    else:
        numbers, last = pq.read_table(path, columns=["n"]), pq.ParquetFile(path).read_row_group(14)
    assert numbers["n"].to_pylist() == list(range(rows)) * 15
    assert last["blob"][-1].as_py() == blobs[-1].as_py()
    shutil.rmtree(table.parent)


def test_null_rows_that_a_damaged_index_hides(recolumn, table):
    shutil.copy(CHECKOUT / "tests/fuzz/failures/orc/null-rows-hidden-in-the-index", table / "a")
    error = recolumn.alter(table, "ALTER COLUMN other TYPE string", status=2)["error"]
    assert "does not have a value for each row" in error["message"]


@pytest.mark.parametrize("name", ["too-few-encodings-1", "too-few-encodings-2"])
def test_a_stripe_with_too_few_encodings(recolumn, name):
    error = recolumn.json("inspect", CHECKOUT / "tests/fuzz/failures/orc" / name, status=2)["error"]
    assert name in error["where"]


def test_list_lengths_that_wrap_round(recolumn, table):
    shutil.copy(CHECKOUT / "tests/fuzz/failures/orc/list-lengths-that-wrap", table / "a")
    error = capped(recolumn, "convert", table, "--to", "parquet", "--yes", status=2)["error"]
    assert "do not fit their elements" in error["message"]
