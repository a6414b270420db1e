"""The keywords that the commands share. `recolumn COMMAND --help` says what each means."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, TypedDict

from recolumn._errors import own_error
from recolumn._progress import Progress

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

Path = str | os.PathLike[str]
Texts = str | Iterable[str]
# One value for all columns, or values by column.
ByColumn = Texts | Mapping[str, Texts]


class Common(TypedDict, total=False):
    threads: int
    memory: int | str
    progress: bool | Callable[[Progress], object]


class Session(TypedDict, total=False):
    spark: str | SparkSession
    spark_conf: Mapping[str, str | int | bool]
    jars: Path | Iterable[Path]


class OnSpark(Common, Session, total=False):
    pass


class Approval(TypedDict, total=False):
    yes: bool
    dry_run: bool


class TextHints(TypedDict, total=False):
    separator: str
    header_lines: int


class Selection(TypedDict, total=False):
    where: Texts
    since: str
    column: Texts


class Conversion(TypedDict, total=False):
    round: ByColumn
    null_if: ByColumn
    on_invalid: ByColumn
    date_format: ByColumn
    decimal_mark: ByColumn
    epoch_unit: ByColumn
    time_zone: ByColumn


class Fence(Approval, total=False):
    work_dir: Path
    no_fence: bool
    fence_wait: float
    lock_wait: float


class Publishing(Fence, OnSpark, total=False):
    stage_only: bool
    allow_reprocessing: bool


class Change(Publishing, Conversion, total=False):
    rejects: Path
    engine: Texts


class Copy(Change, TextHints, total=False):
    out: Path
    as_: Path
    switch: bool


class Crawl(OnSpark, Approval, TextHints, total=False):
    print: str
    into: Path
    partition_keys: str
    name: str
    ignore: Texts


class Check(OnSpark, Selection, total=False):
    engine: Texts
    scan: bool
    schema: Path
    baseline: Path
    ignore: Texts


class Alter(Copy, total=False):
    catalog_only: bool


class Convert(Copy, total=False):
    drop_undeclared: bool


class Repair(Change, Selection, total=False):
    quarantine: bool


class Compact(Publishing, total=False):
    target_size: int | str
    where: str


class Ingest(Publishing, Conversion, total=False):
    table: Texts
    query: str
    into: Path
    append: bool
    overwrite: bool
    partition_by: Texts
    split_by: str
    readers: int
    fetch_size: int
    target_size: int | str
    driver: Path
    engine: Texts


class Export(OnSpark, Approval, Conversion, total=False):
    table: Texts
    mode: str
    batch_size: int
    driver: Path


class History(Common, total=False):
    work_dir: Path


class Rollback(Common, Fence, total=False):
    break_lock: bool


class Resume(Rollback, Session, total=False):
    pass


class Vacuum(History, Approval, total=False):
    purge_versions: bool


def option_name(keyword: str) -> str:
    """Those in capitals are the positional arguments."""
    return keyword if keyword.isupper() else "--" + keyword.rstrip("_").replace("_", "-")


def words_of(value: object) -> list[bytes]:
    if isinstance(value, str | bytes | os.PathLike):
        return [os.fsencode(value)]
    if isinstance(value, Mapping):
        return [os.fsencode(f"{key}=") + word for key in value for word in words_of(value[key])]
    if isinstance(value, Iterable):
        return [word for item in value for word in words_of(item)]
    if isinstance(value, int | float):
        return [str(value).lower().encode()]
    raise TypeError(f"an option takes text, a path or a number, not {type(value).__name__}")


def values_of(keywords: Mapping[str, object]) -> list[tuple[str, list[bytes]]]:
    """None and False leave an option out, and True sets a flag."""
    values = []
    for key, value in keywords.items():
        if value is None or value is False:
            continue
        name, words = option_name(key), [] if value is True else words_of(value)
        # To the library, no words are a flag that is set, so `yes=[]` would approve.
        if not words and value is not True:
            raise own_error("usage", f"{name} needs a value", "give it one, or leave it out")
        values.append((name, words))
    return values
