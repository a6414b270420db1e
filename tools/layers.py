"""Checks that each folder of src/ includes only itself and those before it in CMakeLists.txt."""

import re
import sys
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent
# These compute, and so can be tested with no file at hand.
NO_INPUT_OR_OUTPUT = ("schema", "model", "cast", "engine", "plan")


def faults(checkout: Path) -> list[str]:
    rooms = re.findall(r"^room\((\w+)", (checkout / "CMakeLists.txt").read_text(), re.MULTILINE)
    found = []
    for path in sorted(checkout.glob("src/*/**/*.[ch]*")):
        name, text = path.relative_to(checkout), path.read_text()
        allowed = set(rooms[: rooms.index(name.parts[1]) + 1])
        if name.parts[1] in NO_INPUT_OR_OUTPUT:
            allowed -= {"storage", "cluster", "database"}
        used = set(re.findall(r'^#include "([^/"]+)', text, re.MULTILINE))
        found += [f"{name} must not include from {room}" for room in sorted(used - allowed)]
        if name.parts[1] != "cli" and re.search(r"\b(std::c(out|err)|stdout|stderr)\b", text):
            found.append(f"{name} must not print")
    return found


if __name__ == "__main__":
    sys.exit("\n".join(faults(CHECKOUT)) or 0)
