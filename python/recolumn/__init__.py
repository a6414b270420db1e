"""Change Parquet, ORC and text tables exactly, reversibly and near the speed of a copy.

Each command is a function, whose keywords are the command's options: `--dry-run` is `dry_run=True`.
"""

from recolumn._commands import (
    alter,
    check,
    compact,
    convert,
    crawl,
    explain,
    export,
    history,
    ingest,
    inspect,
    repair,
    resume,
    rollback,
    vacuum,
)
from recolumn._errors import (
    BadInputError,
    CancelledError,
    Error,
    NotFoundError,
    RefusedError,
    StorageError,
    UnfinishedError,
    UsageError,
)
from recolumn._glue import glue_columns, glue_table_input
from recolumn._progress import Progress
from recolumn._results import CheckReport, CrawlReport, Finding, History, Refusal, Report, RunReport

__all__ = [
    "BadInputError",
    "CancelledError",
    "CheckReport",
    "CrawlReport",
    "Error",
    "Finding",
    "History",
    "NotFoundError",
    "Progress",
    "Refusal",
    "RefusedError",
    "Report",
    "RunReport",
    "StorageError",
    "UnfinishedError",
    "UsageError",
    "alter",
    "check",
    "compact",
    "convert",
    "crawl",
    "explain",
    "export",
    "glue_columns",
    "glue_table_input",
    "history",
    "ingest",
    "inspect",
    "repair",
    "resume",
    "rollback",
    "vacuum",
]


def __getattr__(name: str) -> str:
    # The library is loaded at first use, so that the command does not load it twice.
    if name != "__version__":
        raise AttributeError(f"module 'recolumn' has no attribute {name!r}")
    from recolumn import _core

    return _core.version()
