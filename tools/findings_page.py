"""Writes docs/findings.md and docs/errors.md from the program's own catalogue of findings."""

import json
import subprocess
from pathlib import Path
from typing import Any

CHECKOUT = Path(__file__).resolve().parents[1]
PAGE = CHECKOUT / "docs" / "findings.md"
ERRORS_PAGE = CHECKOUT / "docs" / "errors.md"

INTRODUCTION = """\
# Findings

<!-- Written by tools/findings_page.py from src/model/finding_codes.cc. -->

What [`check`](check.md) and `crawl` report. `recolumn explain CODE` prints the same entries. To
start from an engine's message, see [errors](errors.md).
"""
ERRORS_INTRODUCTION = """\
# From an engine's error to its cure

<!-- Written by tools/findings_page.py from src/model/finding_codes.cc. -->

`recolumn check TABLE` names the files, and prints the command that cures them.
`recolumn explain WORDS` searches this page. In the messages, … stands for names and values.
"""


def prose(text: str) -> str:
    """Keeps Markdown from reading a type string as a tag, or an underscore as emphasis."""
    parts = text.split("`")
    parts[::2] = [part.replace("<", "\\<").replace(" _", " \\_") for part in parts[::2]]
    return "`".join(parts)


def explanations() -> Any:
    printed = subprocess.check_output([CHECKOUT / "build/bin/recolumn", "explain", "all", "--json"])
    return json.loads(printed)["matches"]


def errors_page() -> str:
    lines = [ERRORS_INTRODUCTION.rstrip()]
    for entry in explanations():
        if errors := [f"{error['engine']}: {error['text']}" for error in entry["errors"]]:
            link = f"[{entry['code']}](findings.md#{entry['code'].lower()})"
            lines += ["", f"## {entry['title']}", "", "```text", *errors, "```", ""]
            lines.append(f"{prose(entry['cure'])} See {link}.")
    return "\n".join(lines) + "\n"


def page() -> str:
    entries = explanations()
    lines = [INTRODUCTION, "| Code | Finding |", "|---|---|"]
    lines += [f"| [{e['code']}](#{e['code'].lower()}) | {e['title']} |" for e in entries]
    for entry in entries:
        lines += [
            "",
            f"## {entry['code']}",
            "",
            f"**{entry['title']}.** {prose(entry['cause'])}",
            "",
        ]
        lines += [f"- Effect: {prose(entry['effect'])}", f"- Cure: {prose(entry['cure'])}"]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page())
    ERRORS_PAGE.write_text(errors_page())
