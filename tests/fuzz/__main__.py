"""Runs libFuzzer on each target. Failures go to build/fuzz/failures."""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.fuzz.seeds import CHECKOUT, SEEDS

WORK = CHECKOUT / "build" / "fuzz"
# Formats state their sizes in 31 bits, and such memory is not touched until it is filled.
LIMITS = "-max_len=6000 -timeout=25 -malloc_limit_mb=2100 -rss_limit_mb=4096"
GO_ON = "-fork=1 -ignore_crashes=1 -ignore_timeouts=1 -ignore_ooms=1"


def fuzz(target: str, seconds: int) -> int:
    """Gives the number of failures."""
    corpus, failures = WORK / "corpus" / target, WORK / "failures" / target
    for folder in (corpus, failures):
        folder.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(SEEDS[target]()):
        (corpus / f"seed-{number}").write_bytes(seed)
    command = [str(WORK / "fuzz"), str(corpus), *LIMITS.split(), *GO_ON.split()]
    command += [f"-max_total_time={seconds}", f"-artifact_prefix={failures}/"]
    with tempfile.TemporaryDirectory(dir="/dev/shm" if Path("/dev/shm").exists() else None) as temp:
        # The libraries are not instrumented, and leak on damaged input.
        checks = "detect_leaks=0:detect_container_overflow=0"
        variables = {"RECOLUMN_FUZZ": target, "TMPDIR": temp, "ASAN_OPTIONS": checks}
        log = subprocess.run(command, env=os.environ | variables, stderr=subprocess.PIPE).stderr
    (WORK / f"{target}.log").write_bytes(log)
    runs, covered = re.findall(rb"#(\d+): cov: (\d+)", log)[-1]
    count = sum(not path.name.startswith("slow-") for path in failures.iterdir())
    print(f"{target}: {int(runs):,} runs, {int(covered):,} edges, {count} failures", flush=True)
    return count


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m tests.fuzz", description=__doc__)
    parser.add_argument("targets", nargs="*", choices=SEEDS, help="by default all")
    parser.add_argument("--seconds", type=int, default=600)
    arguments = parser.parse_args()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        counts = pool.map(lambda name: fuzz(name, arguments.seconds), arguments.targets or SEEDS)
        return 1 if sum(counts) else 0


if __name__ == "__main__":
    sys.exit(main())
