"""Leaves the wheels and the conda package in dist/, or in the folder that is named."""

import os
import shutil
import sys
import tempfile
from pathlib import Path

from tools.package.backend import CHECKOUT, version
from tools.package.wheels import HERE, build_wheels, environment, run


def main() -> None:
    out = Path(sys.argv[1]).resolve() if sys.argv[1:] else CHECKOUT / "dist"
    *_, stable = build_wheels(out, ["3.10", "3.11", "3.12", "3.13"])
    os.environ.update(RECOLUMN_VERSION=version(), RECOLUMN_WHEEL=str(stable))
    with tempfile.TemporaryDirectory(prefix="recolumn-conda-") as work:
        builder = environment("rattler-build") / "bin" / "rattler-build"
        run(
            builder,
            "build",
            "--recipe",
            HERE / "recipe.yaml",
            "--output-dir",
            work,
            "--log-style",
            "plain",
            "--package-format",
            "conda:9",
        )
        package = next(Path(work).glob("*/recolumn-*.conda"))
        shutil.copyfile(package, out / package.name)


if __name__ == "__main__":
    main()
