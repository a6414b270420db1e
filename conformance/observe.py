"""Turns what an engine returns for a trial into one observation for each file."""

import math
import re
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from conformance.readers import Reader, Reading
from conformance.samples import Sample, Trial
from conformance.values import Value, judge, worst

ERROR_LENGTH = 240


@dataclass(frozen=True)
class Observation:
    outcome: str
    detail: str  # The values read, or the error text.
    by_filter: bool = False  # A scan does better.


def general_error(text: str) -> str:
    """The error's first and last lines, without what differs from one file or run to the next."""
    lines = text.strip().splitlines()
    text = " <- ".join(dict.fromkeys([lines[0], lines[-1]]))
    for pattern, replacement in (
        (r"(file:)?/+[\w.=-]+(/[\w.=-]+)+", "FILE"),
        (r"\b([a-z]\w*\.)+(?=[A-Z])", ""),
        (r"\((\w+ )?(offset=)?-?\d+(, ?(length=)?\d+)?\)", "(N)"),
        (r"(?<![\w.])-?\d[\d.]*(E-?\d+)?\b", "N"),
        (r"@\w+| SQLSTATE: \w+", ""),
        (r"\s+", " "),
    ):
        text = re.sub(pattern, replacement, text)
    halves = text.split(" <- ")
    return " <- ".join(half[: ERROR_LENGTH // len(halves)].strip() for half in halves)


def _judge_scan(sample: Sample, reading: Reading, declared: str, digits: int) -> Observation:
    if isinstance(reading, str):
        return Observation("error", reading)
    if len(reading) != len(sample.values):
        return Observation("wrong", f"{len(reading)} rows")
    read = [reading[row] for row in range(len(sample.values))]
    outcomes = (judge(s, r, declared, digits) for s, r in zip(sample.values, read, strict=True))
    return Observation(worst(outcomes), repr(list(dict.fromkeys(read))))


def _ends(reading: dict[int, Value]) -> set[Value]:
    """The least and the greatest value: statistics that lose any row lose one of these."""
    values: list[Any] = [v for v in reading.values() if v is not None]
    values = [v for v in values if not (isinstance(v, float) and math.isnan(v))]
    return {min(values), max(values)} if values else set()


def observe(reader: Reader, trial: Trial) -> dict[Sample, Observation]:
    """Scans each file. Unless that goes wrong, also filters it for values that the scan showed."""
    seen = {}
    holders: dict[Value, dict[Sample, set[int]]] = defaultdict(dict)
    for sample, reading in reader.scan(trial).items():
        seen[sample] = _judge_scan(sample, reading, trial.declared, reader.timestamp_digits)
        # Text has no statistics that could mislead a filter.
        if not isinstance(reading, str) and seen[sample].outcome != "wrong" and not sample.is_text:
            for end in _ends(reading):
                holders[end][sample] = {row for row, value in reading.items() if value == end}
    for end, rows in holders.items():
        for sample, reading in reader.read(Trial(trial.declared, tuple(rows)), end).items():
            if isinstance(reading, str):
                seen[sample] = Observation("error", reading, by_filter=True)
            elif set(reading) != rows[sample] and seen[sample].outcome != "error":
                seen[sample] = Observation("wrong", f"c = {end!r} loses rows", by_filter=True)
    return seen
