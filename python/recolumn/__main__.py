"""The `recolumn` command of a wheel, which hands over to the program inside it."""

import os
import sys
from importlib.util import find_spec
from pathlib import Path


def main() -> None:
    if find_spec("pyspark") or "PYSPARK_PYTHON" not in os.environ:
        os.environ.setdefault("RECOLUMN_PYTHON", sys.executable)
    program = Path(__file__).parent / "bin" / "recolumn"
    if not program.exists():
        program = Path(__file__).parents[2] / "bin" / "recolumn"
    os.execv(program, ["recolumn", *sys.argv[1:]])


if __name__ == "__main__":
    main()
