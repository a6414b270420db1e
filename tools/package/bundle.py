"""Makes programs and libraries independent of the environment that they were built in.

auditwheel leaves out the C++ library, and most systems have an older one than recolumn needs.
"""

import json
import os
import re
import shutil
import subprocess
from collections.abc import Iterable
from pathlib import Path

from elftools.elf.elffile import ELFFile

PREFIX = Path(os.environ["CONDA_PREFIX"])
BINDING_OFFSET = 4  # Of st_info in a 64-bit symbol, whose upper half is the binding.
STB_WEAK, STB_GNU_UNIQUE = 2, 10


def own_name(library: str) -> str:
    """The loader keeps one library of a name, and pyarrow has some of the same."""
    return library.replace(".so", "-recolumn.so", 1)


def needs_of(binary: Path) -> list[str]:
    """Those that the environment provides. The rest are the C library's."""
    names = subprocess.check_output(["patchelf", "--print-needed", binary], text=True).split()
    return [name for name in names if (PREFIX / "lib" / name).exists()]


def keep_symbols_private(binary: Path) -> None:
    """A unique symbol is shared by the whole process, also with another version of its library."""
    with binary.open("r+b") as file:
        table = ELFFile(file).get_section_by_name(".dynsym")
        symbols = bytearray(table.data())
        for at in range(BINDING_OFFSET, len(symbols), table["sh_entsize"]):
            if symbols[at] >> 4 == STB_GNU_UNIQUE:
                symbols[at] = STB_WEAK << 4 | symbols[at] & 0xF
        file.seek(table["sh_offset"])
        file.write(symbols)


def bundle(binaries: Iterable[Path], folder: Path) -> set[str]:
    """Copies what they need into `folder`, points them at it, and names the new copies."""
    waiting, copied = list(binaries), set()
    while waiting:
        binary = waiting.pop()
        edits = [
            "--force-rpath",
            "--set-rpath",
            f"$ORIGIN/{os.path.relpath(folder, binary.parent)}",
        ]
        for name in needs_of(binary):
            edits += ["--replace-needed", name, own_name(name)]
            if not (copy := folder / own_name(name)).exists():
                shutil.copyfile(PREFIX / "lib" / name, copy)
                waiting.append(copy)
                copied.add(name)
        if binary.parent == folder:
            edits += ["--set-soname", binary.name]
        subprocess.run(["strip", "--strip-unneeded", binary], check=True)
        keep_symbols_private(binary)
        subprocess.run(["patchelf", *edits, binary], check=True)
    return copied


def copy_licenses(libraries: set[str], folder: Path) -> None:
    """Of the conda packages that they came from."""
    for record in map(json.loads, map(Path.read_text, PREFIX.glob("conda-meta/*.json"))):
        if any(file.removeprefix("lib/") in libraries for file in record["files"]):
            own = folder / record["name"]
            texts = Path(record["link"]["source"]) / "info" / "licenses"
            if texts.exists():
                shutil.copytree(texts, own)
            own.mkdir(parents=True, exist_ok=True)
            (own / "PACKAGE").write_text(
                f"{record['name']} {record['version']}: {record.get('license')}\n"
            )


def oldest_glibc(binaries: Iterable[Path]) -> int:
    """The N of the 2.N that they need."""
    newest = 17
    for binary in binaries:
        with binary.open("rb") as file:
            names = ELFFile(file).get_section_by_name(".dynstr").data()
        newest = max([newest, *map(int, re.findall(rb"GLIBC_2\.(\d+)", names))])
    return newest
