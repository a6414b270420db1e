"""Asks an engine for the values of many sample files, with as few queries as it allows."""

import base64
import os
import shutil
import subprocess
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Sequence
from decimal import Decimal
from itertools import chain, groupby
from pathlib import Path

from conformance.engine import PACKAGE, EngineError, Table, install
from conformance.hive import HiveEngine, python_value
from conformance.samples import INTEGER_BITS, ROWS_PER_SAMPLE, Sample, Trial, split_type
from conformance.spark import Spark
from conformance.trino import Trino
from conformance.values import DAY, Moment, Single, Value
from tests.services.java import artifacts

# One file's values by row, or the engine's error text.
Reading = dict[int, Value] | str

# Under this declared type every file is read, which tests the shortcut taken under the others.
CONTROL_TYPE = "date"
# Errors that blame a pair of types, whatever the values.
TYPE_ERRORS = (
    "SchemaColumnConvertNotSupportedException",
    "Illegal Parquet type",
    "IllegalEvolutionException",
    "Unsupported Trino column type",
    "Cannot read SQL type",
)
TRINO_TYPE_NAMES = {"float": "real", "string": "varchar"}

NUMBER_PARSERS: dict[str, Callable[[str], Value]] = {
    "boolean": lambda text: text.lower() == "true",
    "float": Single,
    "double": float,
    "decimal": Decimal,
    **dict.fromkeys(INTEGER_BITS, int),
}


def literal_text(value: Value, declared: str) -> str:
    if isinstance(value, Moment):
        return value.text()[:10] if declared == "date" else value.text()
    if isinstance(value, float):
        return repr(value).replace("inf", "Infinity")
    if isinstance(value, Decimal):
        return f"{value:f}"
    return value.decode() if isinstance(value, bytes) else str(value).lower()


class Reader(ABC):
    timestamp_digits: int
    _binary = "X'{}'"
    _first_files: int  # How many files of a stored type are tried before the others.

    def __init__(self, engine: Spark | Trino | HiveEngine, samples: Path, scratch: Path) -> None:
        self._engine = engine
        self._samples = samples
        self._folder = scratch / "table"
        self._declared: Table | None = None

    def scan(self, trial: Trial) -> dict[Sample, Reading]:
        """If a pair of types is rejected outright in its first files, the others are left out."""
        groups = [tuple(group) for _, group in groupby(trial.samples, lambda s: s.stored)]
        heads = [group[: self._first_files] for group in groups]
        readings = self._read_groups(trial.declared, heads)

        def rejected(sample: Sample) -> bool:
            return not sample.is_text and any(text in str(readings[sample]) for text in TYPE_ERRORS)

        tails = [
            group[len(head) :]
            for group, head in zip(groups, heads, strict=True)
            if group != head and (trial.declared == CONTROL_TYPE or not all(map(rejected, head)))
        ]
        return readings | (self._read_groups(trial.declared, tails) if tails else {})

    @abstractmethod
    def read(self, trial: Trial, equal_to: Value = None) -> dict[Sample, Reading]:
        """Scans all the files, or filters them for one value."""

    def _read_groups(
        self, declared: str, groups: Sequence[tuple[Sample, ...]]
    ) -> dict[Sample, Reading]:
        """The files of one group are likely to share their fate."""
        return self.read(Trial(declared, tuple(chain(*groups))))

    def _fill(self, samples: Sequence[Sample]) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)
        self._folder.mkdir()
        for sample in samples:
            (self._folder / sample.file_name).hardlink_to(self._samples / sample.file_name)

    def _query(self, trial: Trial, equal_to: Value, type_name: str) -> str:
        """Makes `t` a table of exactly the trial's files."""
        self._fill(trial.samples)
        table = Table(self._folder, {"id": "int", "c": trial.declared}, trial.format)
        if table != self._declared:
            self._engine.declare("t", table)
            self._declared = table
        if equal_to is None:
            return "SELECT id, c FROM t"
        if trial.declared == "binary" and isinstance(equal_to, bytes):
            return f"SELECT id, c FROM t WHERE c = {self._binary.format(equal_to.hex())}"
        text = literal_text(equal_to, trial.declared)
        assert "'" not in text and "\\" not in text, "the engines quote these differently"
        return f"SELECT id, c FROM t WHERE c = CAST('{text}' AS {type_name})"

    @staticmethod
    def _by_sample(trial: Trial, rows: Sequence[tuple[int, Value]]) -> dict[Sample, Reading]:
        by_number: dict[int, dict[int, Value]] = defaultdict(dict)
        for id, value in rows:
            by_number[id // ROWS_PER_SAMPLE][id % ROWS_PER_SAMPLE] = value
        return {sample: by_number[sample.number] for sample in trial.samples}


class SparkReader(Reader):
    timestamp_digits = 6
    _first_files = 2  # Plain and dictionary pages go through different code.

    @staticmethod
    def settings(engine: str, scratch: Path) -> dict[str, str]:
        """Compiles ReadEachFile, and gives each file a task of its own."""
        prefix = install(engine)
        jars = next(prefix.glob("lib/python3.*/site-packages/pyspark/jars"))
        compiler = [prefix / "bin" / "javac", "-proc:none", "-cp", f"{jars}/*", "-d", scratch]
        subprocess.run([*map(str, compiler), PACKAGE / "ReadEachFile.java"], check=True)
        class_path = [scratch, *artifacts("spark-json")]
        return {
            "spark.driver.extraClassPath": os.pathsep.join(map(str, class_path)),
            "spark.sql.files.openCostInBytes": str(2**27),
        }

    def read(self, trial: Trial, equal_to: Value = None) -> dict[Sample, Reading]:
        assert isinstance(self._engine, Spark)
        name = split_type(trial.declared)[0]
        code = """
            spark.catalog.refreshTable("t")
            result = spark._jvm.ReadEachFile.run(spark.sql(query)._jdf.queryExecution())
        """
        query = self._query(trial, equal_to, "string" if "char" in name else trial.declared)
        rows, errors = [], {}
        for line in self._engine.run(code, query=query).splitlines():
            kind, key, text = line.split("\t")
            if kind == "error":
                errors[Path(key).name] = bytes.fromhex(text).decode(errors="replace")
            else:
                rows.append((int(key), None if text == "null" else self._value(text, name)))
        readings = self._by_sample(trial, rows)
        by_name = {sample.file_name: sample for sample in trial.samples}
        return readings | {by_name[file_name]: text for file_name, text in errors.items()}

    @staticmethod
    def _value(hexadecimal: str, type_name: str) -> Value:
        raw = bytes.fromhex(hexadecimal)
        if type_name in ("date", "timestamp"):
            return Moment(int(raw) * (DAY if type_name == "date" else 1000))
        if type_name == "binary":
            return raw
        text = raw.decode(errors="replace")  # As every client of Spark gets it.
        return NUMBER_PARSERS[type_name](text) if type_name in NUMBER_PARSERS else text.encode()


class TrinoReader(Reader):
    """One bad file fails a query, so files are sifted."""

    timestamp_digits = 3
    _first_files = 1

    def _read_groups(
        self, declared: str, groups: Sequence[tuple[Sample, ...]]
    ) -> dict[Sample, Reading]:
        return dict(chain(*(self.read(Trial(declared, group)).items() for group in groups)))

    def read(self, trial: Trial, equal_to: Value = None) -> dict[Sample, Reading]:
        assert isinstance(self._engine, Trino)
        declared, samples = trial.declared, trial.samples
        query = self._query(trial, equal_to, TRINO_TYPE_NAMES.get(declared, declared))
        try:
            rows = self._engine.fetch(query)[1]
        except EngineError as error:
            if len(samples) == 1:
                return {samples[0]: str(error)}
            parts = 2 if len(samples) > 16 else len(samples)
            sifted = (self.read(Trial(declared, samples[i::parts]), equal_to) for i in range(parts))
            return {sample: reading for part in sifted for sample, reading in part.items()}
        name = split_type(declared)[0]
        values = [(id, None if v is None else self._value(str(v), name)) for id, v in rows]
        return self._by_sample(trial, values)

    @staticmethod
    def _value(text: str, type_name: str) -> Value:
        if type_name in ("date", "timestamp"):
            return Moment.parse(text)
        if type_name == "binary":
            return base64.b64decode(text)
        return NUMBER_PARSERS[type_name](text) if type_name in NUMBER_PARSERS else text.encode()


class HiveReader(Reader):
    """Compiles a query once, and repeats its fetch with each file alone in the table."""

    timestamp_digits = 9
    _binary = "unhex('{}')"
    _first_files = 2

    def read(self, trial: Trial, equal_to: Value = None) -> dict[Sample, Reading]:
        assert isinstance(self._engine, HiveEngine)
        first = Trial(trial.declared, trial.samples[:1])
        query = self._query(first, equal_to, trial.declared)
        try:
            self._engine.request("compile", query)
        except EngineError as error:
            return dict.fromkeys(trial.samples, str(error))
        readings: dict[Sample, Reading] = {}
        for sample in trial.samples:
            self._fill([sample])
            try:
                rows = self._engine.request("again")
            except EngineError as error:
                readings[sample] = str(error)
                continue
            values = [(python_value(id) or 0, self._value(value)) for id, value in rows]
            readings |= self._by_sample(Trial(trial.declared, (sample,)), values)
        return readings

    @staticmethod
    def _value(pair: list[str] | None) -> Value:
        if pair is None:
            return None
        name, raw = split_type(pair[0])[0], base64.b64decode(pair[1])
        if name in ("date", "timestamp"):
            return Moment.parse(raw.decode())
        return NUMBER_PARSERS[name](raw.decode()) if name in NUMBER_PARSERS else raw
