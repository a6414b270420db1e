import json
import os
import subprocess
from pathlib import Path

import pytest

pytest.register_assert_rewrite("checking", "remote_tables", "tables")
pytest_plugins = ["catalog_tables", "engine_fixtures", "service_fixtures", "spark_fixtures"]

CHECKOUT = Path(__file__).resolve().parents[2]
PROGRAM = CHECKOUT / "build" / "bin" / "recolumn"


class Recolumn:
    """Calls the built program, and checks its exit status."""

    def run(self, *arguments, status=0, **options):
        options.setdefault("stdin", subprocess.DEVNULL)
        result = subprocess.run(
            [PROGRAM, *map(str, arguments)], capture_output=True, text=True, **options
        )
        assert status is None or result.returncode == status, result.stdout + result.stderr
        return result

    def json(self, *arguments, **options):
        return json.loads(self.run(*arguments, "--json", **options).stdout)

    def alter(self, table, *arguments, **options):
        return self.json("alter", table, *arguments, "--yes", **options)


@pytest.fixture(scope="session")
def recolumn():
    return Recolumn()


@pytest.fixture
def table(tmp_path):
    folder = tmp_path / "t"
    folder.mkdir()
    return folder


@pytest.fixture(scope="session")
def corpus():
    if "RECOLUMN_CORPUS" not in os.environ:
        pytest.skip("RECOLUMN_CORPUS is not set")
    return Path(os.environ["RECOLUMN_CORPUS"])
