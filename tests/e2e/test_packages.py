"""Each way to install, used outside the checkout and without the environment that built it."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import CHECKOUT
from tables import rows_of, write

from conformance.engine import install
from tests.services.process import cache
from tests.services.spark_clusters import options_for, spark_variables
from tools.package.wheels import environment

JOB = Path(__file__).with_name("installed_job.py")
# No compiler, CMake or make.
BARE_MACHINE = "bash basename cut dirname git mkdir rm sha256sum touch uname sh micromamba"
# The oldest that has Arrow's schema interface, and the newest, as their makers build them.
PYARROWS = {
    "3.10": "pyarrow==14.0.2 numpy<2",
    "3.11": "",
    "3.12": "pyarrow==21.0.0",
    "3.13": "pyarrow",
}


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, (done.stdout + done.stderr)[-6000:]
    return done.stdout


def new_venv(version, folder):
    # The build's own 3.13 will be out of sight.
    prefix = install("spark-4.1") if version == "3.13" else environment(f"python-{version}")
    run(prefix / "bin" / "python", "-m", "venv", folder)
    return folder / "bin" / "python"


def run_job(python, folder, *arguments):
    """In a mount namespace where the build's environment and the checkout are empty."""
    if subprocess.run(["unshare", "-rm", "true"]).returncode:
        pytest.skip("this user cannot make a mount namespace")
    folder.mkdir()
    shutil.copy(JOB, folder)
    hide = 'mount -t tmpfs none "$1" && mount -t tmpfs none "$2" && shift 2 && exec "$@"'
    variables = {key: value for key, value in os.environ.items() if key.startswith("AWS_")}
    command = ["unshare", "-rm", "sh", "-c", hide, "sh", sys.prefix, CHECKOUT, python, JOB.name]
    assert "done with" in run(
        *command, *arguments, cwd=folder, env=variables | {"PATH": "/usr/bin:/bin"}
    )


@pytest.fixture(scope="module")
def dist(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "tools.package", folder, cwd=CHECKOUT)
    return folder


@pytest.mark.slow
@pytest.mark.parametrize("version", PYARROWS)
def test_a_wheel(dist, postgres, minio, tmp_path, version):
    python = new_venv(version, tmp_path / "venv")
    run(python, "-m", "pip", "install", "--no-index", "--find-links", dist, "recolumn")
    if PYARROWS[version]:
        run(python, "-m", "pip", "install", *PYARROWS[version].split())
        run_job(python, tmp_path / "before", "before", minio.uri("before"))
    run_job(python, tmp_path / "after", postgres.uri, minio.uri("after"))
    assert len(postgres.sql("SELECT * FROM orders")) == len(minio.keys("after/")) == 1


@pytest.mark.slow
def test_a_wheel_on_spark(dist, table, tmp_path):
    python = new_venv("3.11", tmp_path / "venv")
    run(python, "-m", "pip", "install", "--no-index", "--find-links", dist, "recolumn")
    write(table / "a.parquet", {"id": ["7"]})
    variables = spark_variables("4.1")
    variables["PYSPARK_PYTHON"] = shutil.which("python", path=variables["PATH"])
    words = ["alter", table, "ALTER COLUMN id TYPE int", "--yes", *options_for("local")]
    run(python.with_name("recolumn"), *words, env=variables)
    assert rows_of(table) == [(7,)]


@pytest.mark.slow
def test_the_conda_package(dist, tmp_path):
    installer = shutil.which("micromamba") or cache() / "bin" / "micromamba"
    common = ["--yes", "--quiet", "--prefix", tmp_path / "env", "--root-prefix", cache() / "mamba"]
    run(installer, "create", *common, "--channel", "conda-forge", "python=3.13", "pyarrow=25.0.0")
    run(installer, "install", *common, next(dist.glob("*.conda")))
    run_job(tmp_path / "env" / "bin" / "python", tmp_path / "job", "before")


@pytest.mark.slow
def test_pip_installs_from_git(tmp_path):
    python = new_venv("3.11", tmp_path / "venv")
    (tmp_path / "bin").mkdir()
    for tool in BARE_MACHINE.split():
        (tmp_path / "bin" / tool).symlink_to(shutil.which(tool) or cache() / "bin" / tool)
    variables = {key: value for key, value in os.environ.items() if not key.startswith("CONDA_")}
    run(
        python,
        "-m",
        "pip",
        "install",
        f"git+file://{CHECKOUT}",
        env=variables | {"PATH": str(tmp_path / "bin")},
    )
    run_job(python, tmp_path / "job")


def test_cmake_finds_the_installed_library(table, tmp_path):
    run("cmake", "--install", CHECKOUT / "build" / "release", "--prefix", tmp_path / "prefix")
    source = shutil.copytree(CHECKOUT / "examples" / "cpp", tmp_path / "source")
    run(
        "cmake",
        "-GNinja",
        "-S",
        source,
        "-B",
        tmp_path / "build",
        f"-DCMAKE_PREFIX_PATH={tmp_path / 'prefix'}",
    )
    run("cmake", "--build", tmp_path / "build")
    write(table / "a.parquet", {"id": ["7"]})
    assert (
        run(tmp_path / "build" / "retype", table, "ALTER COLUMN id TYPE int") == "changed 1 rows\n"
    )
    assert rows_of(table) == [(7,)]
    assert run(tmp_path / "prefix" / "bin" / "recolumn", "--version").startswith("recolumn ")


@pytest.mark.parametrize(
    ("line", "offered"),
    [("recolumn ro", "rollback"), ("recolumn alter t --dr", "--dry-run"), ("recolumn alter t", "")],
)
def test_bash_completes(recolumn, line, offered):
    words = f"COMP_WORDS=({line}); COMP_CWORD={line.count(' ')}"
    script = recolumn.run("completion", "bash").stdout
    assert (
        run("bash", "-c", f'{script}\n{words}; _recolumn; echo "${{COMPREPLY[*]}}"')
        == offered + "\n"
    )
