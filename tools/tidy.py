"""Runs clang-tidy on the given C++ files, or on all, skipping those unchanged since they passed."""

import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent
BUILD = CHECKOUT / "build" / "release"
INCLUDE_ROOTS = (CHECKOUT / "src", CHECKOUT / "tests" / "unit")
PREFIX = Path(os.environ["CONDA_PREFIX"])
PASSED = PREFIX / "var" / "tidy-passed"


def flags_of(entry: dict[str, str]) -> list[str]:
    """Without the compiler's own precompiled header, which clang cannot read."""
    words = shlex.split(entry["command"])
    if "-include" in words:
        del words[words.index("-include") : words.index("-include") + 2]
    return [
        word for word in words[1 : words.index("-o")] if not word.startswith(("-O", "-W", "-f"))
    ]


@cache
def own_files(path: Path) -> frozenset[Path]:
    """The file, and every header of ours that it includes. The libraries' are pinned."""
    names = re.findall(r'^#include "(.*)"', path.read_text(), re.MULTILINE)
    headers = (root / name for name in names for root in (*INCLUDE_ROOTS, path.parent))
    return frozenset([path]).union(*(own_files(header) for header in headers if header.exists()))


def fingerprint(entry: dict[str, str]) -> str:
    digest = hashlib.sha256(shlex.join(flags_of(entry)).replace(str(CHECKOUT), "").encode())
    for path in [CHECKOUT / ".clang-tidy", *sorted(own_files(Path(entry["file"])))]:
        digest.update(path.read_bytes())
    return digest.hexdigest()


def compiler_includes() -> list[str]:
    """The compiler's own search path, which clang cannot guess inside a conda environment."""
    probe = subprocess.run(
        [PREFIX / "bin" / "c++", "-xc++", "-E", "-v", os.devnull], capture_output=True, text=True
    )
    listed = probe.stderr.split("<...> search starts here:")[1].split("End of search list")[0]
    library = [f"-isystem{folder}" for folder in listed.split() if "/c++" in folder]
    # GCC's built-in headers, such as limits.h, would hide clang's own.
    system = [f"-idirafter{folder}" for folder in listed.split() if "/lib/gcc/" not in folder]
    return ["-nostdlibinc", *library, *system]


def precompile(includes: list[str]) -> list[str]:
    """Returns the flags that use the result."""
    header = CHECKOUT / "tools" / "precompiled.h"
    flags = ["-std=gnu++23", "-DNDEBUG", "-DFMT_SHARED", f"-isystem{PREFIX}/include", *includes]
    command = ["clang-22", "-xc++-header", "-fpch-instantiate-templates", *flags, str(header)]
    subprocess.check_call([*command, "-o", BUILD / "tidy.pch"])
    return [*includes, "-include-pch", str(BUILD / "tidy.pch")]


def passes(entry: dict[str, str], includes: list[str]) -> bool:
    marker = PASSED / fingerprint(entry)
    if marker.exists():
        return True
    command = ["clang-tidy", "--quiet", entry["file"], "--", *flags_of(entry), *includes]
    result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode != 0:
        print(result.stdout or result.stderr, flush=True)
        return False
    marker.touch()
    return True


def is_ours(path: Path) -> bool:
    return path.is_relative_to(CHECKOUT) and not any(map(path.is_relative_to, (BUILD, PREFIX)))


def main() -> int:
    wanted = {str(Path(name).resolve()) for name in sys.argv[1:]}
    entries = json.loads((BUILD / "compile_commands.json").read_text())
    entries = [entry for entry in entries if not wanted or entry["file"] in wanted]
    entries = [entry for entry in entries if is_ours(Path(entry["file"]))]
    PASSED.mkdir(parents=True, exist_ok=True)
    includes = precompile(compiler_includes())
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(lambda entry: passes(entry, includes), entries))
    print(f"clang-tidy: {results.count(False)} of {len(results)} files have findings")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
