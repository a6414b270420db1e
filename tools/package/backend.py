"""The build backend for pip. It needs only the standard library: the toolchain installs itself."""

import os
import re
import subprocess
import sys
import tarfile
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
SOURCES = (
    "CMakeLists.txt CMakePresets.json LICENSE README.md environment.yml pyproject.toml"
    " cmake examples python src tests tools"
)


def version() -> str:
    found = re.search(r"project\(recolumn VERSION (\S+)", (CHECKOUT / "CMakeLists.txt").read_text())
    assert found
    return found[1]


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: object = None
) -> str:
    # pip's isolation is meant for this Python, and would confuse the toolchain's.
    variables = {
        key: value
        for key, value in os.environ.items()
        if not key.startswith(("PYTHON", "PIP_BUILD_"))
    }
    command = [str(CHECKOUT / "tools" / "run.sh"), "python", "-m", "tools.package.wheels"]
    command += [os.path.abspath(wheel_directory), "{}.{}".format(*sys.version_info)]
    output = subprocess.check_output(command, cwd=CHECKOUT, env=variables, text=True)
    return output.split()[-1]


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    name = f"recolumn-{version()}"
    with tarfile.open(Path(sdist_directory) / f"{name}.tar.gz", "w:gz") as archive:
        for source in SOURCES.split():
            archive.add(CHECKOUT / source, f"{name}/{source}")
    return f"{name}.tar.gz"
