"""Values as files hold them and engines return them, and the judge that compares the two."""

import ctypes
import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

OUTCOMES = ("ok", "rounded", "null", "wrong", "error")  # The later wins.
DAY = 86_400 * 10**9
DAYS_IN_400_YEARS = 146_097
EPOCH = date(1970, 1, 1).toordinal()
MOMENT = re.compile(
    r"([-+]?\d{4,})-(\d\d?)-(\d\d?)(?:[ T]([01]\d|2[0-3]):(\d\d):(\d\d)(?:\.(\d{1,9}))?Z?)?"
)
NUMBER = re.compile(r"[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|infinity|nan)|true|false")


class Single(float):
    """A 32-bit floating-point number."""

    def __new__(cls, number: float | str) -> "Single":
        return super().__new__(cls, ctypes.c_float(float(number)).value)

    def shortest(self) -> str:
        spellings = (f"{self:.{digits}g}" for digits in range(1, 10))
        return next(s for s in spellings if Single(s) == self)


@dataclass(frozen=True, order=True)
class Moment:
    """A date or a timestamp, in nanoseconds since 1970 by the proleptic Gregorian calendar."""

    nanos: int

    @staticmethod
    def parse(text: str) -> "Moment | None":
        if not (match := MOMENT.fullmatch(text)):
            return None
        year, month, day, hour, minute, second = (int(part or 0) for part in match.groups()[:6])
        cycles, year = divmod(year - 1, 400)  # Engines print years that `date` does not have.
        try:
            days = date(year + 1, month, day).toordinal() + cycles * DAYS_IN_400_YEARS - EPOCH
        except ValueError:
            return None
        fraction = int((match[7] or "").ljust(9, "0"))
        return Moment(days * DAY + (hour * 3600 + minute * 60 + second) * 10**9 + fraction)

    def text(self) -> str:
        days, rest = divmod(self.nanos, DAY)
        seconds, fraction = divmod(rest, 10**9)
        clock = f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}.{fraction:09}"
        return f"{date.fromordinal(days + EPOCH)} {clock.rstrip('0').rstrip('.')}"


@dataclass(frozen=True, order=True)
class Clock:
    """A time of day, in nanoseconds. No declared type holds one."""

    nanos: int


# Text and binary values are both bytes.
Value = bool | int | float | Decimal | bytes | Moment | Clock | None


def worst(outcomes: Iterable[str]) -> str:
    return max(outcomes, key=OUTCOMES.index, default="ok")


def _spelled(text: bytes) -> Value:
    word = text.decode(errors="replace").strip()
    if not NUMBER.fullmatch(word.lower()):
        return Moment.parse(word)
    return word.lower() == "true" if word.lower() in ("true", "false") else Decimal(word)


def _meanings(number: float | Decimal) -> set[Decimal]:
    """A floating-point number means its exact value, and its shortest decimal form."""
    if not isinstance(number, float):
        return {Decimal(number)}
    shortest = number.shortest() if isinstance(number, Single) else repr(number)
    return {Decimal(number), Decimal(shortest)}


def _same_number(stored: float | Decimal, read: float | Decimal) -> bool:
    if math.isnan(stored) or math.isnan(read):
        return math.isnan(stored) and math.isnan(read)
    if isinstance(read, Single) and isinstance(stored, float):
        return stored == read
    return bool(_meanings(stored) & _meanings(read))


def judge(stored: Value, read: Value, declared: str, timestamp_digits: int) -> str:
    """What became of one value in an engine whose timestamps have so many fractional digits."""
    if read is None:
        return "ok" if stored is None else "null"
    if isinstance(stored, bytes) and isinstance(read, bytes):
        padding = b" " if declared.startswith("char") else b""
        return "ok" if stored.rstrip(padding) == read.rstrip(padding) else "wrong"
    stored = _spelled(stored) if isinstance(stored, bytes) else stored
    read = _spelled(read) if isinstance(read, bytes) else read
    if isinstance(stored, Moment) and isinstance(read, Moment):
        error = abs(stored.nanos - read.nanos)
        if error == 0:
            return "ok"
        is_rounding = declared == "timestamp" and error < 10 ** (9 - timestamp_digits)
        return "rounded" if is_rounding else "wrong"
    if isinstance(stored, int | float | Decimal) and isinstance(read, int | float | Decimal):
        return "ok" if _same_number(stored, read) else "wrong"
    return "wrong"
