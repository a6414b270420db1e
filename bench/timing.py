"""Timing contenders side by side, and printing what came of it."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent
PROGRAM = CHECKOUT / "build" / "bin" / "recolumn"
RESULTS = CHECKOUT / "bench" / "results"

# A child inherits its parent's peak memory, so a small process stands in between.
MEASURE = """
import os, subprocess, sys, time
start = time.perf_counter()
child = subprocess.Popen(sys.argv[1:])
_, status, usage = os.wait4(child.pid, 0)
print(time.perf_counter() - start, usage.ru_maxrss * 1024, file=sys.stderr)
sys.exit(os.waitstatus_to_exitcode(status))
"""


@dataclass(frozen=True)
class Sample:
    seconds: float
    peak_bytes: int | None = None
    output: str = ""


def time_program(*command: object, status: int = 0) -> Sample:
    """From the start of the process to its end."""
    words = [sys.executable, "-IS", "-c", MEASURE, *map(str, command)]
    result = subprocess.run(words, input="", capture_output=True, text=True, cwd=CHECKOUT)
    if result.returncode != status:
        raise RuntimeError(f"{command} ended with {result.returncode}:\n{result.stderr}")
    seconds, peak = result.stderr.split()[-2:]
    return Sample(float(seconds), int(peak), result.stdout)


def time_call(call: Callable[[], object]) -> Sample:
    start = time.perf_counter()
    call()
    return Sample(time.perf_counter() - start)


@dataclass
class Contender:
    name: str
    run: Callable[[], Sample]
    # Not timed. It checks the result, and puts things back.
    after: Callable[[Sample], object] = lambda _: None
    samples: list[Sample] = field(default_factory=list)

    @property
    def median(self) -> float:
        return statistics.median(sample.seconds for sample in self.samples)

    @property
    def seconds_text(self) -> str:
        seconds = [sample.seconds for sample in self.samples]
        return f"{self.median:.2f} ({min(seconds):.2f}-{max(seconds):.2f})"

    @property
    def peak_text(self) -> str:
        return f"{max(sample.peak_bytes or 0 for sample in self.samples) / 2**20:.0f} MiB"


def interleave(contenders: Sequence[Contender], repeats: int) -> None:
    """Each takes its turn in each round, so that a slow minute of the machine hits all alike."""
    for _ in range(repeats):
        for contender in contenders:
            os.sync()
            contender.samples.append(contender.run())
            contender.after(contender.samples[-1])
            print(f"  {contender.name}: {contender.samples[-1].seconds:.2f} s", file=sys.stderr)


def markdown_table(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [heading, ["---"] * len(heading), *rows]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)
