"""What goes back to the library in place of a reply."""

import re

from .executor import MARK

LONGEST_MESSAGE = 600
JAVA_CAUSE = re.compile(r"((?:[a-z]\w*\.)+\w*(?:Exception|Error|Truncation): .*)")


class RequestError(Exception):
    """The kind is "usage", "refused", "cancelled" or "storage"."""

    def __init__(self, kind: str, message: str, next_step: str = "") -> None:
        super().__init__(message)
        self.reply = {"error": {"kind": kind, "message": message, "next": next_step}}


def failure_of(error: Exception) -> RequestError:
    """Spark's errors are pages long. This keeps the line that names the cause."""
    if isinstance(error, RequestError):
        return error
    text = str(error)
    if own := re.findall(f"RuntimeError: {MARK}(.*)", text):
        return RequestError("storage", own[-1], "see Spark in recolumn's manual")
    causes = JAVA_CAUSE.findall(text) or text.strip().splitlines() or [type(error).__name__]
    cause = causes[-1].strip()[:LONGEST_MESSAGE]
    return RequestError("storage", f"Spark failed: {cause}", "Spark's own logs say more")
