"""Installs and runs a server as a child process."""

import fcntl
import os
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from tools.environments import prefix_of

PACKAGE = Path(__file__).resolve().parent
CHECKOUT = PACKAGE.parents[1]
LOOPBACK = "127.0.0.1"
START_SECONDS = 600


def cache() -> Path:
    """The same folder as in tools/environment.sh."""
    home = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    return Path(os.environ.get("RECOLUMN_CACHE") or Path(home) / "recolumn")


@contextmanager
def installing(name: str) -> Iterator[None]:
    """Makes test runs that share the cache take turns."""
    cache().mkdir(parents=True, exist_ok=True)
    with (cache() / f"{name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def install(name: str, other_cache: str | None = None) -> Path:
    """The folder of environments/NAME.yml, which is created on first use."""
    with installing(name):
        return prefix_of(PACKAGE / "environments" / f"{name}.yml", other_cache)


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind((LOOPBACK, 0))
        return int(probe.getsockname()[1])


class ServerProcess:
    """A child with a scratch folder, `home`. `close` ends the one and removes the other."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._work = tempfile.TemporaryDirectory(prefix=f"recolumn-{name}-")
        self.home = Path(self._work.name)
        self._process: subprocess.Popen[bytes] | None = None

    def start(
        self,
        command: Sequence[str | Path],
        variables: Mapping[str, str],
        probe: Callable[[], object],
        user: int | None = None,
    ) -> None:
        """Returns once `probe` raises no OSError."""
        with (self.home / "log").open("wb") as log:
            self._process = subprocess.Popen(
                command,
                cwd=self.home,
                env=variables,
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
                user=user,
            )
        deadline = time.monotonic() + START_SECONDS
        try:
            while self._process.poll() is None and time.monotonic() < deadline:
                try:
                    probe()
                    return
                except OSError:
                    time.sleep(0.1)
            raise RuntimeError(f"{self.name} did not start:\n{self.log()[-6000:]}")
        except BaseException:
            self.close()
            raise

    @property
    def pid(self) -> int:
        assert self._process
        return self._process.pid

    def log(self) -> str:
        return (self.home / "log").read_text(errors="replace")

    def close(self) -> None:
        if self._process and self._process.returncode is None:
            self._process.kill()
            self._process.communicate()
        self._work.cleanup()
