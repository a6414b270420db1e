"""recolumn and its peers on one table, each with its result checked and then undone."""

import os
import shutil
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from bench.timing import PROGRAM, Contender, Sample, time_call, time_program

METHOD = (
    "Seconds until the output is synced: the median, and the range. recolumn is timed as a whole"
    " process, verification included; the peers are timed warm, without their start-up."
)


def copy_files(table: Path, out: Path) -> None:
    subprocess.run(["cp", *table.iterdir(), out], check=True)


@dataclass(frozen=True)
class Trial:
    table: Path
    totals: Callable[[Path], Any]  # Of a folder: its number of rows, and a sum of its values.
    expected: Any

    def _verify(self, folder: Path) -> None:
        if self.totals(folder) != self.expected:
            raise RuntimeError(f"{folder} holds other values than the source")

    def ours(self, verb: str, name: Path, *words: str) -> Contender:
        def undo(_: Sample) -> None:
            self._verify(self.table)
            time_program(PROGRAM, "rollback", name, "--yes")

        return Contender(
            "recolumn", partial(time_program, PROGRAM, verb, name, *words, "--yes"), undo
        )

    def peer(self, name: str, rewrite: Callable[[Path, Path], None]) -> Contender:
        out = self.table.parent / "out"
        shutil.rmtree(out, ignore_errors=True)
        out.mkdir()

        def write() -> None:
            rewrite(self.table, out)
            os.sync()

        def clear(_: Sample) -> None:
            self._verify(out)
            shutil.rmtree(out)
            out.mkdir()

        return Contender(name, partial(time_call, write), clear)

    def size(self) -> str:
        sizes = [path.stat().st_size for path in self.table.iterdir()]
        return f"{self.expected[0]:,} rows, {sum(sizes) / 10**6:.0f} MB in {len(sizes):,} files"

    def introduction(self) -> str:
        return f"{self.size()}, in the page cache. {METHOD}\n\n"
