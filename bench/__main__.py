"""Runs benchmarks, prints their figures, and writes them to bench/results/."""

import argparse
import importlib
import os
import platform
import re
from datetime import date
from pathlib import Path

from bench.timing import CHECKOUT, RESULTS

SUITES = (
    "alter",
    "orc",
    "convert",
    "compact",
    "ingest",
    "spark",
    "million",
    "scale",
    "check",
    "remote",
)


def machine() -> str:
    about = Path("/proc/cpuinfo").read_text() if platform.system() == "Linux" else ""
    model = re.search(r"model name\s*: (.*)", about)
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    name = model[1] if model else platform.machine()
    return f"{os.cpu_count()} cores of {name}, {memory:.0f} GiB, {platform.system()}"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench", description=__doc__)
    parser.add_argument("suites", nargs="*", choices=SUITES, help="by default all")
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--work", type=Path, default=CHECKOUT / "build" / "bench")
    arguments = parser.parse_args()
    for suite in arguments.suites or SUITES:
        work = arguments.work.resolve() / suite
        work.mkdir(parents=True, exist_ok=True)
        figures = importlib.import_module(f"bench.{suite}").run(work, arguments.repeats)
        method = f"`python -m bench {suite} --repeats {arguments.repeats}`"
        page = f"# {suite}\n\n{method}, {date.today()}, on {machine()}.\n\n{figures}"
        print(page)
        (RESULTS / f"{suite}.md").write_text(page)


if __name__ == "__main__":
    main()
