"""Builds self-contained wheels:  python -m tools.package.wheels FOLDER 3.10 3.11"""

import platform
import shutil
import subprocess
import sys
import tempfile
from importlib.metadata import files
from pathlib import Path

import tomllib

from tools.environments import prefix_of
from tools.package.backend import CHECKOUT, version
from tools.package.bundle import PREFIX, bundle, copy_licenses, oldest_glibc

HERE = Path(__file__).resolve().parent
STABLE_ABI = (3, 12)
IS_MACOS = sys.platform == "darwin"


def run(*command: object) -> None:
    subprocess.run(list(map(str, command)), cwd=CHECKOUT, stdout=sys.stderr, check=True)


def environment(name: str) -> Path:
    return prefix_of(HERE / f"{name}.yml")


def install_library(prefix: Path) -> None:
    run("cmake", "--preset", "release", "--log-level=WARNING")
    run("cmake", "--build", "build/release", "--target", "recolumn")
    run("cmake", "--install", "build/release", "--prefix", prefix)


def build_module(python: str, prefix: Path, build: Path) -> Path:
    """Against conda-forge's headers of that version, which the user's Python may lack."""
    options = [
        f"-DPython_EXECUTABLE={environment(f'python-{python}')}/bin/python",
        f"-Drecolumn_ROOT={prefix}",
    ]
    options += [f"-DCMAKE_CXX_COMPILER={PREFIX}/bin/c++", "-DCMAKE_BUILD_TYPE=Release", "-GNinja"]
    run("cmake", "-S", "python", "-B", build, "--log-level=WARNING", *options)
    run("cmake", "--build", build)
    return next(build.glob("_core*.so"))


def lay_out(prefix: Path, tree: Path) -> None:
    """All that is the same for every Python."""
    package, about = tree / "recolumn", tree / f"recolumn-{version()}.dist-info"
    shutil.copytree(
        CHECKOUT / "python" / "recolumn", package, ignore=shutil.ignore_patterns("__pycache__")
    )
    for folder in ("bin", "lib"):
        shutil.copytree(prefix / folder, package / folder, ignore=shutil.ignore_patterns("cmake"))
    (about / "licenses").mkdir(parents=True)
    shutil.copy(CHECKOUT / "LICENSE", about / "licenses")
    for driver in ("adbc_driver_postgresql", "adbc_driver_sqlite"):
        for file in files(driver) or []:
            if file.name.startswith(("LICENSE", "NOTICE")):
                shutil.copy(str(file.locate()), about / "licenses" / f"{driver}-{file.name}")
    if not IS_MACOS:
        copy_licenses(
            bundle([*package.glob("bin/*"), *package.glob("lib/*")], package / "lib"),
            about / "licenses",
        )
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]
    (about / "METADATA").write_text(
        f"Metadata-Version: 2.4\nName: recolumn\nVersion: {version()}\n"
        f"Summary: {project['description']}\n"
        f"License-Expression: {project['license']}\n"
        f"Requires-Python: {project['requires-python']}\n"
        f"Description-Content-Type: text/markdown\n\n{(CHECKOUT / project['readme']).read_text()}"
    )
    scripts = "".join(f"{name} = {target}\n" for name, target in project["scripts"].items())
    (about / "entry_points.txt").write_text(f"[console_scripts]\n{scripts}")


def pack(tree: Path, built: Path, python: tuple[int, ...], out: Path) -> Path:
    package = tree / "recolumn"
    module = Path(shutil.copy(built, package))
    if IS_MACOS:
        major = platform.mac_ver()[0].split(".")[0]
        system = f"macosx_{major}_0"
    else:
        bundle([module], package / "lib")
        system = (
            f"manylinux_2_{oldest_glibc([module, *package.glob('bin/*'), *package.glob('lib/*')])}"
        )
    interpreter = "cp{}{}".format(*python)
    abi = "abi3" if python == STABLE_ABI else interpreter
    tag = f"{interpreter}-{abi}-{system}_{platform.machine()}"
    wheel = f"Wheel-Version: 1.0\nGenerator: recolumn\nRoot-Is-Purelib: false\nTag: {tag}\n"
    (next(tree.glob("*.dist-info")) / "WHEEL").write_text(wheel)
    run("wheel", "pack", tree, "--dest-dir", out)
    module.unlink()
    path = out / f"recolumn-{version()}-{tag}.whl"
    if IS_MACOS:
        run(environment("delocate") / "bin" / "delocate-wheel", path)
    return path


def build_wheels(out: Path, pythons: list[str]) -> list[Path]:
    out.mkdir(parents=True, exist_ok=True)
    wanted = sorted({min(tuple(map(int, python.split("."))), STABLE_ABI) for python in pythons})
    with tempfile.TemporaryDirectory(prefix="recolumn-wheels-") as work:
        prefix, tree = Path(work) / "prefix", Path(work) / "tree"
        install_library(prefix)
        lay_out(prefix, tree)
        wheels = []
        for python in wanted:
            name = "{}.{}".format(*python)
            wheels.append(pack(tree, build_module(name, prefix, Path(work) / name), python, out))
        return wheels


if __name__ == "__main__":
    print(*(wheel.name for wheel in build_wheels(Path(sys.argv[1]), sys.argv[2:])), sep="\n")
