"""Java 8, jars from Maven, and what the servers that run on them share."""

import hashlib
import os
import shutil
import subprocess
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from xml.etree import ElementTree

from conformance.engine import FRUGAL_JVM
from tests.services.process import PACKAGE, cache, install, installing

SOURCES = PACKAGE / "jvm"
DEPENDENCY_PLUGIN = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1"


def run(command: Sequence[str | Path], folder: Path, variables: Mapping[str, str]) -> str:
    done = subprocess.run(
        command, cwd=folder, env=variables, input="", capture_output=True, text=True
    )
    if done.returncode:
        raise RuntimeError(f"{command[0]} failed:\n{(done.stdout + done.stderr)[-6000:]}")
    return done.stdout


def built(name: str, build: Callable[[Path], None]) -> Path:
    """A folder in the cache, which `build` fills once for each state of the files in jvm/."""
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sorted(SOURCES.iterdir())))
    folder = cache() / "jvm" / f"{name}-{digest.hexdigest()[:12]}"
    with installing(name):
        if not (folder / ".complete").exists():
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir(parents=True)
            build(folder)
            (folder / ".complete").touch()
    return folder


def artifacts(profile: str) -> list[Path]:
    """The files of a profile in jvm/pom.xml."""

    def resolve(folder: Path) -> None:
        # The machine's own Maven comes first, as it knows the machine's certificates.
        variables = dict(os.environ, MAVEN_OPTS=os.environ.get("MAVEN_OPTS", FRUGAL_JVM[0]))
        if not (maven := shutil.which("mvn")):
            variables["JAVA_HOME"] = str(install("java-8"))
            maven = f"{variables['JAVA_HOME']}/bin/mvn"
        options = ["--batch-mode", "--quiet", f"-P{profile}", f"--file={SOURCES / 'pom.xml'}"]
        options += [f"-Dmaven.repo.local={cache() / 'maven'}", f"-Dmdep.outputFile={folder}/files"]
        run([maven, *options, f"{DEPENDENCY_PLUGIN}:build-classpath"], folder, variables)

    listed = built(f"jars-{profile}", resolve) / "files"
    return [Path(each) for each in listed.read_text().split(os.pathsep)]


class Java:
    """Java 8 with the jars of some profiles."""

    def __init__(self, *profiles: str) -> None:
        self._home = install("java-8")
        self.files = [path for profile in profiles for path in artifacts(profile)]
        foreign = ("AWS_", "HADOOP_", "HIVE_", "METASTORE_", "CLASSPATH")
        self.variables = {k: v for k, v in os.environ.items() if not k.startswith(foreign)} | {
            "JAVA_HOME": str(self._home),
            "TZ": "UTC",
            "LC_ALL": "C.UTF-8",
            "AWS_EC2_METADATA_DISABLED": "true",
        }

    def compile(self, folder: Path, *classes: str | Path) -> None:
        """A class is a source file, or the name of one in jvm/."""
        sources = [SOURCES / f"{name}.java" if isinstance(name, str) else name for name in classes]
        options = ["-proc:none", "-cp", self._class_path(), "-d", str(folder)]
        run([self._home / "bin" / "javac", *options, *sources], folder, self.variables)

    def command(self, *folders: Path) -> list[str]:
        """To be followed by further options and the main class."""
        options = ["-Xmx1g", "-Xverify:none", "-XX:-UsePerfData", "-Djava.net.preferIPv4Stack=true"]
        options.append(f"-Dlog4j.configurationFile={SOURCES / 'log4j2.properties'}")
        java = str(self._home / "bin" / "java")
        return [java, *FRUGAL_JVM, *options, "-cp", self._class_path(*folders, SOURCES)]

    def _class_path(self, *folders: Path) -> str:
        jars = [path for path in self.files if path.suffix == ".jar"]
        return os.pathsep.join(map(str, [*folders, *jars]))


def write_site(path: Path, settings: Mapping[str, object]) -> None:
    """A configuration file in Hadoop's form."""
    root = ElementTree.Element("configuration")
    for name, value in settings.items():
        entry = ElementTree.SubElement(root, "property")
        ElementTree.SubElement(entry, "name").text = name
        ElementTree.SubElement(entry, "value").text = str(value)
    path.write_bytes(ElementTree.tostring(root))
