"""Tables whose columns, folders or partitions differ from their files."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.orc
import pyarrow.parquet as pq

from conformance.engine import Columns, EngineError, Partition, Row, Table
from conformance.hive import HiveEngine
from conformance.observe import Observation
from conformance.spark import Spark
from conformance.trino import Trino
from conformance.values import worst


@dataclass(frozen=True)
class Scenario:
    """One file of one row. `meant` is what the table's owner expects under each column."""

    title: str
    stored: Mapping[str, Any]
    declared: Columns
    meant: Row
    subfolder: str = ""
    serde: Mapping[str, str] = field(default_factory=dict)
    partition_columns: Columns | None = None  # Puts the file in a partition with its own columns.
    filter: str = ""  # Must keep the row.
    format: str = "parquet"
    provider: bool = False

    @property
    def label(self) -> str:
        return f"{self.format} {'provider' if self.provider else 'hive'} {self.title}"

    def write(self, folder: Path) -> Table:
        home = folder / ("p=1" if self.partition_columns else "")
        path = home / self.subfolder / f"a.{self.format}"
        path.parent.mkdir(parents=True)
        arrays = {n: v if isinstance(v, pa.Array) else [v] for n, v in self.stored.items()}
        (pyarrow.orc if self.format == "orc" else pq).write_table(pa.table(arrays), path)
        table = Table(folder, self.declared, self.format, serde=self.serde, provider=self.provider)
        if not self.partition_columns:
            return table
        partition = Partition(["1"], home, self.partition_columns)
        return replace(table, keys={"p": "int"}, partitions=[partition])


def _bigints(*names: str) -> Columns:
    return dict.fromkeys(names, "bigint")


def _struct(*names: str) -> str:
    return f"struct<{','.join(f'{name}:bigint' for name in names)}>"


def _columns() -> Iterator[Scenario]:
    ab = {"a": 1, "b": 2}
    placeholders = {"_col0": 1, "_col1": 2}
    yield Scenario("same", ab, _bigints("a", "b"), (1, 2))
    yield Scenario("add-last", ab, _bigints("a", "b", "c"), (1, 2, None))
    yield Scenario("add-first", ab, _bigints("c", "a", "b"), (None, 1, 2))
    yield Scenario("drop-last", ab, _bigints("a"), (1,))
    yield Scenario("drop-first", ab, _bigints("b"), (2,))
    yield Scenario("rename", ab, _bigints("a", "c"), (1, 2))
    yield Scenario("reorder", ab, _bigints("b", "a"), (2, 1))
    yield Scenario("upper-case-file", {"A": 1, "B": 2}, _bigints("b", "a"), (2, 1), filter="a = 1")
    yield Scenario("upper-case-table", ab, _bigints("B", "A"), (2, 1), filter="a = 1")
    yield Scenario("twins-lower-first", {"a": 1, "A": 2}, _bigints("a"), (1,))
    yield Scenario("twins-upper-first", {"A": 2, "a": 1}, _bigints("a"), (1,))
    yield Scenario("twins-undeclared", {"a": 1, "b": 2, "B": 3}, _bigints("a"), (1,))
    yield Scenario("placeholders", placeholders, _bigints("a", "b"), (1, 2), filter="b = 2")
    yield Scenario("placeholders-add", placeholders, _bigints("a", "b", "c"), (1, 2, None))
    yield Scenario("placeholders-drop", placeholders, _bigints("a"), (1,))
    yield Scenario("placeholders-mixed", {"_col0": 1, "b": 2}, _bigints("a", "b"), (1, 2))
    for title, name in {"backtick": "a`b", "dot": "a.b", "space": "a b"}.items():
        yield Scenario(f"name-with-{title}", {name: 1}, _bigints(name), (1,), provider=True)
    yield Scenario("subfolder", ab, _bigints("a", "b"), (1, 2), subfolder="HIVE_UNION_SUBDIR_1")
    for access in ("true", "false"):
        serde = {f"{format}.column.index.access": access for format in ("parquet", "orc")}
        yield Scenario(f"reorder-index-{access}", ab, _bigints("b", "a"), (2, 1), serde=serde)


def _nested() -> Iterator[Scenario]:
    def case(title: str, stored: Any, declared: str, meant: Any, column: str = "s") -> Scenario:
        first = "_col0" if column == "_col1" else "id"
        columns = {"id": "bigint", "s": declared}
        return Scenario(f"nested-{title}", {first: 7, column: stored}, columns, (7, meant))

    xy = {"x": 1, "y": 2}
    pairs = pa.array([[("k", 1)]], pa.map_(pa.string(), pa.int64()))
    yield case("add", xy, _struct("z", "x", "y"), {"z": None, **xy})
    yield case("drop", xy, _struct("y"), {"y": 2})
    yield case("reorder", xy, _struct("y", "x"), xy)
    yield case("rename", xy, _struct("x", "z"), {"x": 1, "z": 2})
    yield case("rename-all", xy, _struct("v", "w"), {"v": 1, "w": 2})
    yield case("upper-case", {"X": 1, "Y": 2}, _struct("y", "x"), xy)
    yield case("twins-lower-first", {"x": 1, "X": 2}, _struct("x"), {"x": 1})
    yield case("twins-upper-first", {"X": 2, "x": 1}, _struct("x"), {"x": 1})
    yield case("twins-undeclared", {**xy, "Y": 3}, _struct("x"), {"x": 1})
    yield case("reorder-under-placeholder", xy, _struct("y", "x"), xy, column="_col1")
    yield case("reorder-in-array", [xy], f"array<{_struct('y', 'x')}>", [xy])
    yield replace(case("retype", {"x": "1"}, _struct("x"), {"x": 1}), filter="s.x = 1")
    yield case("overflow", {"x": 2**40}, "struct<x:int>", {"x": 2**40})
    yield case("widen-element", pa.array([[1]], pa.list_(pa.int32())), "array<bigint>", [1])
    yield case("retype-map-value", pairs, "map<string,double>", {"k": 1})
    half = {"x": Decimal("1.5")}
    yield replace(case("rescale", half, "struct<x:decimal(3,2)>", half), filter="s.x = 1.5")
    yield case("float-as-double", pa.array([[1.5]], pa.list_(pa.float32())), "array<double>", [1.5])
    yield case("boolean-as-string", [True], "array<string>", ["true"])
    yield case("string-as-date", ["2024-03-09"], "array<date>", [date(2024, 3, 9)])
    yield case("rescale-element", [Decimal("1.5")], "array<decimal(3,2)>", [Decimal("1.5")])
    yield case("empty-array", pa.array([[]], pa.list_(pa.string())), "array<bigint>", [])
    yield case("struct-as-leaf", xy, "bigint", xy)
    yield case("struct-as-string", xy, "string", xy)
    yield case("leaf-as-struct", 1, _struct("x"), {"x": 1})
    yield case("array-as-leaf", [1], "bigint", [1])
    yield case("leaf-as-array", 1, "array<bigint>", [1])
    yield case("array-as-struct", [1], _struct("x"), [1])
    yield case("struct-as-array", xy, "array<bigint>", xy)
    yield case("struct-as-map", xy, "map<string,bigint>", xy)
    yield case("map-as-array", pairs, "array<bigint>", {"k": 1})


def _neighbours() -> Iterator[Scenario]:
    """Beside a sound column, an undeclared one of a type that some engine does not know."""
    neighbours = {
        "float16": pa.array([0], pa.uint16()).view(pa.float16()),
        "nanoseconds": pa.array([0], pa.timestamp("ns")),
        "uuid": pa.array([bytes(16)], pa.uuid()),
    }
    for title, values in neighbours.items():
        yield Scenario(f"beside-{title}", {"a": 1, "b": values}, _bigints("a"), (1,))
    instants = {"a": 1, "b": pa.array([0], pa.timestamp("ns", "UTC"))}
    yield Scenario("beside-instant", instants, _bigints("a"), (1,), format="orc")
    yield Scenario(
        "beside-instant-filtered", instants, _bigints("a"), (1,), filter="a = 1", format="orc"
    )


def _voids() -> Iterator[Scenario]:
    """Parquet's null type, which a writer infers when it sees no value."""
    for declared in ("array<bigint>", _struct("x"), "map<string,bigint>"):
        title = f"void-as-{declared.partition('<')[0]}"
        yield Scenario(title, {"a": 1, "b": None}, {"a": "bigint", "b": declared}, (1, None))
    yield Scenario("void-elements", {"b": []}, {"b": "array<string>"}, ([],))


def _partitions() -> Iterator[Scenario]:
    def retype(old: str, new: str, value: Any, stored_type: Any, meant: Any) -> Scenario:
        keeps_row = f"c = '{meant}'" if new == "string" else f"c = {meant}"
        stored = {"c": pa.array([value], stored_type)}
        title = f"partition-{old}-table-{new}"
        return Scenario(
            title, stored, {"c": new}, (meant,), partition_columns={"c": old}, filter=keeps_row
        )

    yield retype("int", "bigint", 42, pa.int32(), 42)
    yield retype("bigint", "int", 42, pa.int64(), 42)
    yield retype("int", "string", 42, pa.int32(), "42")
    yield retype("string", "int", "42", pa.string(), 42)
    yield retype("float", "double", 42, pa.float32(), 42)
    yield retype("string", "decimal(10,0)", "42", pa.string(), 42)
    yield retype("decimal(10,3)", "decimal(10,4)", Decimal(42), pa.decimal128(10, 3), 42)
    yield retype("decimal(10,4)", "decimal(10,3)", Decimal(42), pa.decimal128(10, 4), 42)
    ab, own = {"a": 1, "b": 2}, _bigints("a", "b")
    yield Scenario("partition-reorder", ab, _bigints("b", "a"), (2, 1), partition_columns=own)
    yield Scenario("partition-add", ab, _bigints(*"abc"), (1, 2, None), partition_columns=own)
    yield Scenario("partition-subfolder", ab, own, (1, 2), subfolder="more", partition_columns=own)


def scenarios() -> list[Scenario]:
    hive = [*_columns(), *_nested(), *_partitions()]
    titles = ("add-first", "reorder", "upper-case-file", "placeholders", "subfolder")
    provider = [replace(scenario, provider=True) for scenario in hive if scenario.title in titles]
    parquet = hive + provider
    return [
        *parquet,
        *_neighbours(),
        *_voids(),
        *(replace(scenario, format="orc") for scenario in parquet),
    ]


def judge_nested(meant: Any, read: Any) -> str:
    if read is None:
        return "ok" if meant is None else "null"
    if isinstance(meant, dict) and isinstance(read, dict) and meant.keys() == read.keys():
        return worst(judge_nested(meant[key], read[key]) for key in meant)
    if isinstance(meant, list | tuple) and type(read) is type(meant) and len(read) == len(meant):
        return worst(map(judge_nested, meant, read))
    # As in the matrix, a printed boolean may have any letter case.
    return "ok" if meant == read or (meant, read) == ("true", "TRUE") else "wrong"


def observe_scenario(
    engine: Spark | Trino | HiveEngine, scenario: Scenario, folder: Path
) -> Observation:
    quote = '"' if isinstance(engine, Trino) else "`"
    names = (quote + name.replace(quote, 2 * quote) + quote for name in scenario.declared)
    query = f"SELECT {', '.join(names)} FROM scenario"
    by_filter = False
    try:
        engine.declare("scenario", scenario.write(folder))
        rows = engine.sql(query)
        outcome = judge_nested([scenario.meant], rows)
        by_filter = outcome == "ok" and bool(scenario.filter)
        if by_filter and engine.sql(f"{query} WHERE {scenario.filter}") != rows:
            return Observation("wrong", f"{scenario.filter} loses rows", by_filter)
    except EngineError as error:
        return Observation("error", str(error), by_filter)
    return Observation(outcome, repr(rows))
