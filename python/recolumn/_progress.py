"""Showing how far a call has come."""

import sys
from typing import NamedTuple


class Progress(NamedTuple):
    phase: str
    unit: str  # "files", "bytes" or "rows".
    done: int
    total: int


def in_notebook() -> bool:
    return type(sys.stderr).__module__.startswith("ipykernel")


class Bar:
    """One line on standard error, which notebooks redraw as terminals do."""

    WIDTH = 20

    def __init__(self) -> None:
        self._shown = ""

    def __call__(self, progress: Progress) -> None:
        share = progress.done / max(progress.total, 1)
        self._draw(f"{progress.phase} [{'=' * int(share * self.WIDTH):{self.WIDTH}}] {share:.0%}")

    def clear(self) -> None:
        self._draw("")

    def _draw(self, text: str) -> None:
        if text != self._shown:
            print(f"\r{text:{len(self._shown)}}\r", end="", file=sys.stderr, flush=True)
        self._shown = text
