"""Text files whose lines are not quite what their table says."""

import bz2
import gzip
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

from conformance.engine import Columns, EngineError, Row, Table
from conformance.hive import HiveEngine
from conformance.observe import Observation
from conformance.scenarios import judge_nested
from conformance.spark import Spark
from conformance.trino import Trino

STRINGS = {"a": "string", "b": "string"}
TYPED = {"a": "int", "b": "string"}
HEADER = {"skip.header.line.count": "1"}
BOM = b"\xef\xbb\xbf"


@dataclass(frozen=True)
class Lines:
    """One file. `meant` is what its writer put into it."""

    format: str
    title: str
    content: bytes
    meant: Sequence[Row]
    declared: Columns = field(default_factory=lambda: STRINGS)
    properties: Mapping[str, str] = field(default_factory=dict)
    serde: Mapping[str, str] = field(default_factory=dict)
    file_name: str = "a"

    @property
    def label(self) -> str:
        return f"{self.format} {self.title}"

    def write(self, folder: Path) -> Table:
        folder.mkdir(parents=True)
        (folder / self.file_name).write_bytes(self.content)
        serde = {"field.delim": ",", **self.serde} if self.format == "text" else self.serde
        return Table(folder, self.declared, self.format, serde=serde, properties=self.properties)


def _separated(format: str) -> Iterator[Lines]:
    rows = [("1", "x"), ("2", "y")]
    clean = b"1,x\n2,y\n"
    yield Lines(format, "clean", clean, rows)
    yield Lines(format, "crlf", b"1,x\r\n2,y\r\n", rows)
    yield Lines(format, "cr", b"1,x\r2,y\r", rows)
    yield Lines(format, "no-last-break", b"1,x\n2,y", rows)
    yield Lines(format, "bom", BOM + clean, rows)
    yield Lines(format, "bom-header", BOM + b"a,b\n" + clean, rows, properties=HEADER)
    yield Lines(format, "header", b"a,b\n" + clean, rows, properties=HEADER)
    yield Lines(format, "header-undeclared", b"a,b\n" + clean, rows)
    yield Lines(format, "header-swapped", b"b,a\nx,1\ny,2\n", rows, properties=HEADER)
    yield Lines(format, "title", b"Report\na,b\n" + clean, rows, properties=HEADER)
    yield Lines(
        format, "footer", clean + b"end\n", rows, properties={"skip.footer.line.count": "1"}
    )
    yield Lines(format, "blank", b"1,x\n\n2,y\n", rows)
    yield Lines(format, "short", b"1\n2\n", [("1", None), ("2", None)])
    yield Lines(format, "trailing-separator", b"1,x,\n2,y,\n", rows)
    yield Lines(format, "long", b"1,x\n2,y,z\n", [("1", "x"), ("2", "y,z")])
    yield Lines(format, "semicolons", b"1;x\n2;y\n", rows)
    yield Lines(format, "quoted", b'"1","x"\n"2","y"\n', rows)
    yield Lines(format, "quoted-separator", b'"1,5",x\n', [("1,5", "x")])
    yield Lines(format, "quoted-break", b'1,"x\ny"\n', [("1", "x\ny")])
    yield Lines(format, "doubled-quote", b'1,"x""y"\n', [("1", 'x"y')])
    yield Lines(format, "inch-mark", b'1" pipe,x\n', [('1" pipe', "x")])
    yield Lines(format, "inner-quotes", b'a "b" c,x\n', [('a "b" c', "x")])
    yield Lines(format, "backslash", b"1,C:\\temp\n", [("1", "C:\\temp")])
    yield Lines(format, "latin-1", b"1,caf\xe9\n", [("1", "café")])
    yield Lines(format, "gzip", gzip.compress(clean, mtime=0), rows, file_name="a.gz")
    yield Lines(format, "bzip2", bz2.compress(clean), rows, file_name="a.bz2")
    yield Lines(format, "gzip-unnamed", gzip.compress(clean, mtime=0), rows)


def _delimited() -> Iterator[Lines]:
    yield Lines("text", "header-missing", b"1,x\n2,y\n", [(1, "x"), (2, "y")], TYPED, HEADER)
    yield Lines("text", "null", b"\\N,\\N\n", [(None, None)], TYPED)
    yield Lines("text", "escape", b"1,x\\,y\n", [(1, "x,y")], TYPED, serde={"escape.delim": "\\"})
    nested = {"a": "array<int>", "b": "map<string,int>", "c": "struct<x:int,y:string>"}
    meant = [([1, 2], {"k": 3}, {"x": 4, "y": "z"})]
    yield Lines("text", "nested", b"1\x022,k\x033,4\x02z\n", meant, nested)
    yield Lines("text", "nested-bad", b"1\x02x\n", [([1, "x"],)], {"a": "array<int>"})
    yield Lines("text", "binary", b"AAH/\n", [(b"\x00\x01\xff",)], {"a": "binary"})


def _quoted() -> Iterator[Lines]:
    yield Lines("csv", "escaped-quote", b'1,"x\\"y"\n', [("1", 'x"y')])
    yield Lines("csv", "escaped-escape", b'1,"x\\\\y"\n', [("1", "x\\y")])
    other = {"escapeChar": "\x01"}
    yield Lines("csv", "other-escape", b'1,"C:\\temp\\"\n', [("1", "C:\\temp\\")], serde=other)
    yield Lines("csv", "empty", b',""\n', [("", "")])
    # Hive gives text whatever is declared, which loses nothing.
    yield Lines("csv", "typed", b"1,x\n", [(1, "x")], TYPED)
    yield Lines("csv", "typed-empty", b'"",x\n', [(None, "x")], TYPED)
    yield Lines("csv", "typed-date", b"2024-03-09\n", [(date(2024, 3, 9),)], {"a": "date"})


def _json() -> Iterator[Lines]:
    def case(title: str, content: bytes, meant: Sequence[Row] = ((1, "x"), (2, "y"))) -> Lines:
        return Lines("json", title, content, meant, TYPED)

    one, two = b'{"a": 1, "b": "x"}', b'{"a": 2, "b": "y"}'
    yield case("clean", one + b"\n" + two + b"\n")
    yield case("crlf", one + b"\r\n" + two + b"\r\n")
    yield case("bom", BOM + one + b"\n" + two + b"\n")
    yield case("blank", one + b"\n\n" + two + b"\n")
    yield case("several-lines", b'{"a": 1,\n "b": "x"}\n' + two + b"\n")
    yield case("array", b"[" + one + b",\n" + two + b"]\n")
    yield case("run-together", one + two + b"\n")
    yield case("cut-off", one + b'\n{"a": 2, "b": "y')
    yield case("upper-case", b'{"B": "x", "A": 1}\n', [(1, "x")])
    yield case("missing", b'{"a": 1}\n', [(1, None)])
    yield case("null", b'{"a": null, "b": null}\n', [(None, None)])
    yield case("extra", b'{"z": {"k": [1]}, "a": 1, "b": "x"}\n', [(1, "x")])
    yield case("escapes", b'{"a": 1, "b": "\\u017c\\n\\""}\n', [(1, 'ż\n"')])
    yield case("object-as-string", b'{"b": {"k":2}, "a": 1}\n', [(1, '{"k":2}')])
    yield case("array-as-int", b'{"a": [1], "b": "x"}\n', [([1], "x")])
    nested = {"a": "array<int>", "b": "map<string,int>", "c": "struct<x:int,y:string>"}
    content = b'{"a": [1, 2], "b": {"k": 3}, "c": {"y": "z", "X": 4}}\n'
    yield Lines("json", "nested", content, [([1, 2], {"k": 3}, {"x": 4, "y": "z"})], nested)
    yield Lines("json", "int-as-array", b'{"a": 1}\n', [([1],)], {"a": "array<int>"})


def line_cases() -> list[Lines]:
    return [*_separated("text"), *_delimited(), *_separated("csv"), *_quoted(), *_json()]


def observe_lines(engine: Spark | Trino | HiveEngine, case: Lines, folder: Path) -> Observation:
    try:
        engine.declare("lines_case", case.write(folder))
        rows = engine.sql("SELECT * FROM lines_case")
    except EngineError as error:
        return Observation("error", str(error))
    meant = list(case.meant)
    if case.format == "csv" and all(isinstance(value, str) for row in rows for value in row):
        meant = [tuple("" if value is None else str(value) for value in row) for row in meant]
    return Observation(judge_nested(meant, rows), repr(rows))
