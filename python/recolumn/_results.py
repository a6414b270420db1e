"""What the commands give back. Attributes are the members of the command's JSON."""

import html
from typing import Any


class Record:
    """`data` has every member, also those that no class below names."""

    def __init__(self, data: dict[str, Any]) -> None:
        vars(self).update(data)
        self.data = data


class Finding(Record):
    code: str
    severity: str
    column: str | None
    message: str
    outcomes: dict[str, str]
    files: list[str]
    cures: list[dict[str, str]]
    known: bool

    def __repr__(self) -> str:
        return f"Finding({self.code}, {self.severity}, {self.message!r})"


class Refusal(Record):
    file: str
    row: int
    column: str
    value: str
    reason: str

    def __repr__(self) -> str:
        return f"Refusal({self.file!r}, row {self.row}, {self.value!r}, {self.reason!r})"


class Report(Record):
    """It prints as the command does."""

    def __init__(self, data: dict[str, Any], output: str) -> None:
        super().__init__(data)
        self.findings = [Finding(each) for each in data.get("findings", ())]
        self.refusals = [Refusal(each) for each in data.get("refusals", ())]
        self._output = output.rstrip()

    @property
    def new_errors(self) -> list[Finding]:
        """The findings that are errors, and that no baseline knows."""
        return [each for each in self.findings if each.severity == "error" and not each.known]

    @property
    def ok(self) -> bool:
        return not self.new_errors

    def __repr__(self) -> str:
        return self._output

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(self._output)}</pre>"


class CrawlReport(Report):
    format: str
    location: str
    columns: list[dict[str, str]]
    partition_keys: list[dict[str, str]]
    partitions: list[dict[str, Any]]
    text: str


class CheckReport(Report):
    engines: list[str]


class History(Report):
    work_folder: str
    runs: list[dict[str, Any]]


class RunReport(Report):
    run: str | None
    dry_run: bool
    files_changed: int
    rows: int
    bytes_copied: int
    bytes_encoded: int
    nulled: dict[str, int]
    notes: list[str]
