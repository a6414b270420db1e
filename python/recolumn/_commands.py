"""A function for each command.

Those that write show their plan and ask, in a terminal or a notebook. Elsewhere they need
`yes=True` or `dry_run=True`.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from recolumn import _options
from recolumn._call import call
from recolumn._errors import refuse_errors
from recolumn._options import Path
from recolumn._results import CheckReport, CrawlReport, History, Report, RunReport

if TYPE_CHECKING:
    from typing_extensions import Unpack


def inspect(path: Path, **options: Unpack[_options.Common]) -> Report:
    """A file's schema, row groups and statistics, or a table's partitions by size."""
    return call("inspect", Report, options, PATH=path)


def crawl(location: Path, **options: Unpack[_options.Crawl]) -> CrawlReport:
    """A table's definition from all its files. With `into`, errors among the findings raise."""
    report = call("crawl", CrawlReport, options, LOCATION=location)
    if options.get("into"):
        refuse_errors(report)
    return report


def check(table: Path, *, strict: bool = False, **options: Unpack[_options.Check]) -> CheckReport:
    """What each engine does with the table. With `strict`, errors among the findings raise."""
    report = call("check", CheckReport, options, TABLE=table)
    if strict:
        refuse_errors(report)
    return report


def explain(code: str, **options: Unpack[_options.Common]) -> Report:
    """The cause, effect and cure of a finding, by its code or by words of an engine's error."""
    return call("explain", Report, options, CODE=code)


def alter(table: Path, *changes: str, **options: Unpack[_options.Alter]) -> RunReport:
    """Changes columns in the files and the catalog: "ALTER COLUMN price TYPE decimal(12,2)"."""
    return call("alter", RunReport, options, TABLE=table, CHANGE=changes)


def convert(table: Path, *, to: str, **options: Unpack[_options.Convert]) -> RunReport:
    """Gives the table the format "parquet" or "orc"."""
    return call("convert", RunReport, options, TABLE=table, to=to)


def repair(table: Path, **options: Unpack[_options.Repair]) -> RunReport:
    """Brings the drifted files, only those, to the declared columns."""
    return call("repair", RunReport, options, TABLE=table)


def compact(table: Path, **options: Unpack[_options.Compact]) -> RunReport:
    """Merges small files and splits huge ones."""
    return call("compact", RunReport, options, TABLE=table)


def ingest(uri: str, *, out: Path, **options: Unpack[_options.Ingest]) -> RunReport:
    """Loads each `table` of a database, or one `query`, into Parquet."""
    return call("ingest", RunReport, options, DB_URI=uri, out=out)


def export(*tables: Path, to: str, **options: Unpack[_options.Export]) -> RunReport:
    """Writes tables into a database."""
    return call("export", RunReport, options, TABLE=tables, to=to)


def history(table: Path, **options: Unpack[_options.History]) -> History:
    """The table's runs, oldest first."""
    return call("history", History, options, TABLE=table)


def resume(table: Path, **options: Unpack[_options.Resume]) -> RunReport:
    """Finishes a run that was cut off."""
    return call("resume", RunReport, options, TABLE=table)


def rollback(table: Path, **options: Unpack[_options.Rollback]) -> RunReport:
    """Undoes the latest run, finished or not."""
    return call("rollback", RunReport, options, TABLE=table)


def vacuum(table: Path, **options: Unpack[_options.Vacuum]) -> RunReport:
    """Deletes the originals that runs have kept, which ends their rollback."""
    return call("vacuum", RunReport, options, TABLE=table)
