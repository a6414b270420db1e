"""One-column files of a given stored type, written with pyarrow.

A stored type is spelled as in Hive, or as `uint32`, `float16`, `fixed(4)`, `time(6)`, with its form
after a slash: `decimal(9,2)/int`, `timestamp(3)/utc`, `timestamp(9)/int96`, `date/spark2`.
A decimal with no form is in fixed-length bytes, and one with `/bytes` in a byte array.
"""

import json
import re
import struct
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.orc
import pyarrow.parquet as pq

from conformance.annotate import CONVERTED_TYPES, annotate_orc, annotate_parquet
from conformance.values import DAY, EPOCH, Clock, Moment, Value

ROWS_PER_SAMPLE = 100  # A row's id is its sample's number times this, plus its position.
INTEGER_BITS = {"tinyint": 8, "smallint": 16, "int": 32, "bigint": 64}
UNITS = {3: "ms", 6: "us", 9: "ns"}
SPARK_VERSIONS = {"spark2": "2.4.8", "spark3": "3.5.5"}
GREGORIAN_START = date(1582, 10, 15)
PLAIN_TYPES = {
    "void": pa.null(),
    "boolean": pa.bool_(),
    "float16": pa.float16(),
    "float": pa.float32(),
    "double": pa.float64(),
    "string": pa.string(),
    "varchar": pa.string(),
    "char": pa.string(),
    "json": pa.json_(),
    "enum": pa.binary(),
    "bson": pa.binary(),
    "interval": pa.binary(12),
    "binary": pa.binary(),
    "uuid": pa.uuid(),
    "date": pa.date32(),
    **{name: pa.type_for_alias(f"int{bits}") for name, bits in INTEGER_BITS.items()},
    **{f"uint{bits}": pa.type_for_alias(f"uint{bits}") for bits in INTEGER_BITS.values()},
}


def split_type(text: str) -> tuple[str, list[int], str]:
    """`decimal(9,2)/int` has the name `decimal`, the numbers 9 and 2, and the form `int`."""
    base, _, form = text.partition("/")
    name, _, numbers = base.partition("(")
    return name, [int(number) for number in re.findall(r"\d+", numbers)], form


def julian_count(moment: Moment) -> int:
    """The nanoseconds that a writer with the hybrid calendar stores for this date and time."""
    days, time_of_day = divmod(moment.nanos, DAY)
    day = date.fromordinal(days + EPOCH)
    if day >= GREGORIAN_START:
        return moment.nanos
    year = day.year - (day.month < 3)
    skipped_leap_days = year // 100 - year // 400 - 2
    return (days + skipped_leap_days) * DAY + time_of_day


@dataclass(frozen=True)
class Sample:
    number: int
    format: str
    stored: str
    title: str
    values: tuple[Value, ...]
    dictionary: bool

    @property
    def label(self) -> str:
        encoding = "dictionary" if self.dictionary else "plain"
        return f"{self.format} {self.stored} {self.title} {encoding}"

    @property
    def is_text(self) -> bool:
        return self.format not in ("parquet", "orc")

    @property
    def file_name(self) -> str:
        return f"{self.number}.{self.format}"

    def write(self, folder: Path) -> None:
        first = self.number * ROWS_PER_SAMPLE
        folder.mkdir(parents=True, exist_ok=True)
        path = folder / self.file_name
        if self.is_text:
            path.write_text(self._line(first))
            return
        ids = pa.array(range(first, first + len(self.values)), pa.int32())
        table = pa.table({"id": ids, "c": self._column()})
        name, numbers, form = split_type(self.stored)
        if self.format == "orc":
            pyarrow.orc.write_table(table, path, dictionary_key_size_threshold=self.dictionary)
            if "char" in name:
                annotate_orc(path, name, *numbers)
            return
        # Bounds that pyarrow finds for bytes are not those of negative numbers.
        is_misordered = form == "bytes" and any(
            v.is_signed() for v in self.values if isinstance(v, Decimal)
        )
        with pq.ParquetWriter(
            path,
            table.schema,
            use_dictionary=self.dictionary,
            store_decimal_as_integer=form == "int",
            use_deprecated_int96_timestamps=form == "int96",
            store_schema=False,
            write_statistics=not is_misordered,
        ) as writer:
            writer.write_table(table)
            if form in SPARK_VERSIONS:
                writer.add_key_value_metadata(self._spark_keys(SPARK_VERSIONS[form]))
        if name in CONVERTED_TYPES and (name != "decimal" or form == "bytes"):
            annotate_parquet(path, CONVERTED_TYPES[name], *numbers)

    def _line(self, id: int) -> str:
        """A text sample has one value. In JSON, the stored type `bare` leaves out its quotes."""
        [value] = self.values
        text = value.decode() if isinstance(value, bytes) else ""
        if self.format == "text":
            return f"{id}\x01{text}\n"
        return f'{{"id": {id}, "c": {text if self.stored == "bare" else json.dumps(text)}}}\n'

    def _spark_keys(self, version: str) -> dict[str, str]:
        types = {"id": "integer", "c": split_type(self.stored)[0]}
        fields = [
            {"name": n, "type": t, "nullable": True, "metadata": {}} for n, t in types.items()
        ]
        schema = json.dumps({"type": "struct", "fields": fields})
        return {
            "org.apache.spark.version": version,
            "org.apache.spark.sql.parquet.row.metadata": schema,
        }

    def _column(self) -> Any:
        name, numbers, form = split_type(self.stored)
        values: list[Any] = list(self.values)
        if form == "bytes":
            width = (10 ** numbers[0]).bit_length() // 8 + 1
            units = [v if v is None else int(Fraction(v) * 10 ** numbers[1]) for v in values]
            encoded = [n if n is None else n.to_bytes(width, "big", signed=True) for n in units]
            return pa.array(encoded, pa.binary())
        if name == "char":
            values = [v if v is None else v.decode().ljust(numbers[0]) for v in values]
        if name == "decimal":
            return pa.array(
                values, (pa.decimal128 if numbers[0] <= 38 else pa.decimal256)(*numbers)
            )
        if name == "fixed":
            return pa.array(values, pa.binary(numbers[0]))
        if name == "float16":
            bits = [v if v is None else struct.unpack("H", struct.pack("e", v))[0] for v in values]
            return pa.array(bits, pa.uint16()).view(pa.float16())
        if name not in ("date", "time", "timestamp"):
            return pa.array(values, PLAIN_TYPES[name])

        def nanos(value: Moment | Clock) -> int:
            is_hybrid = form == "spark2" and isinstance(value, Moment)
            return julian_count(Moment(value.nanos)) if is_hybrid else value.nanos

        def counts(unit: int) -> list[int | None]:
            return [None if value is None else nanos(value) // unit for value in values]

        if name == "date":
            return pa.array(counts(DAY), pa.date32())
        digits = numbers[0]
        if name == "time":
            type = (pa.time32 if digits == 3 else pa.time64)(UNITS[digits])
        else:
            # INT96 and ORC reach years that Arrow's nanoseconds do not.
            if any(count and abs(count) >= 2**63 for count in counts(10 ** (9 - digits))):
                digits = 6
            type = pa.timestamp(UNITS[digits], None if form in ("", "int96") else "UTC")
        return pa.array(counts(10 ** (9 - digits)), type)


@dataclass(frozen=True)
class Trial:
    """Files of one format, to be read with their column declared as one type."""

    declared: str
    samples: tuple[Sample, ...]

    @property
    def format(self) -> str:
        return self.samples[0].format
