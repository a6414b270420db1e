"""The exceptions, one for each thing that a caller might do next."""

from recolumn._results import Report


class Error(Exception):
    """It prints as the command does. `report` has all that the command found."""

    def __init__(self, report: Report) -> None:
        super().__init__(report)
        error = report.data["error"]
        self.report = report
        self.message: str = error["message"]
        self.where: str = error["where"]
        self.state: str = error["state"]
        self.next: str = error["next"]
        self.findings = report.findings
        self.refusals = report.refusals

    def __str__(self) -> str:
        return f"{self.message}\n\n{self.report!r}"


class UsageError(Error, ValueError):
    """The call makes no sense."""


class RefusedError(Error):
    """Going on would lose or corrupt something, or `check` found errors."""


class BadInputError(Error):
    """A file or a definition cannot be understood."""


class NotFoundError(Error):
    """A path or a table does not exist."""


class StorageError(Error):
    """A file system or a service failed, or another writer was first."""


class CancelledError(Error):
    """The plan was not approved."""


class UnfinishedError(Error):
    """A run has to be resumed or rolled back."""


KINDS: dict[str, type[Error]] = {
    "usage": UsageError,
    "refused": RefusedError,
    "bad_input": BadInputError,
    "not_found": NotFoundError,
    "storage": StorageError,
    "conflict": StorageError,
    "cancelled": CancelledError,
    "unfinished": UnfinishedError,
}


def error_of(report: Report) -> Error:
    return KINDS.get(report.data["error"]["kind"], Error)(report)


def own_error(kind: str, message: str, next_step: str, report: Report | None = None) -> Error:
    """One that the library has not reported itself."""
    state = "nothing was changed"
    error = {"kind": kind, "message": message, "where": "", "state": state, "next": next_step}
    output = f"{report!r}\n" if report else ""
    output += f"  state    {state}\n  next     {next_step}"
    return error_of(Report((report.data if report else {}) | {"error": error}, output))


def refuse_errors(report: Report) -> None:
    if report.new_errors:
        first = report.new_errors[0]
        raise own_error("refused", first.message, f"recolumn.explain({first.code!r})", report)
