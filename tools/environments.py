"""Conda environments for Python code, through environment.sh."""

import os
import subprocess
from pathlib import Path

SCRIPT = Path(__file__).resolve().with_name("environment.sh")


def prefix_of(description: Path, other_cache: str | None = None) -> Path:
    """The folder of the environment that the file describes, which is created on first use."""
    variables = os.environ | ({"RECOLUMN_CACHE": other_cache} if other_cache else {})
    return Path(subprocess.check_output([SCRIPT, description], text=True, env=variables).strip())
