"""What runs in Spark's tasks. It travels with them, so executors need only the program."""

import os
import shutil
import socket
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib.util import find_spec

MARK = "recolumn: "
LENGTH_BYTES = 8


def socket_pair() -> tuple[socket.socket, socket.socket]:
    """They wait for as long as it takes, whatever the process's default timeout is."""
    ours, theirs = socket.socketpair()
    ours.setblocking(True)
    theirs.setblocking(True)
    return ours, theirs


def send(connection: socket.socket, message: bytes) -> None:
    """As src/cluster/channel.h has it."""
    connection.sendall(len(message).to_bytes(LENGTH_BYTES, "little"))
    if message:
        connection.sendall(message)


def receive(connection: socket.socket) -> bytes:
    def exactly(count: int) -> bytes:
        parts = []
        while count:
            parts.append(connection.recv(count, socket.MSG_WAITALL))
            if not parts[-1]:
                raise EOFError
            count -= len(parts[-1])
        return b"".join(parts)

    return exactly(int.from_bytes(exactly(LENGTH_BYTES), "little"))


def find_program(drivers: str) -> str:
    if chosen := os.environ.get("RECOLUMN_PROGRAM"):
        places = [chosen]
    else:
        package = find_spec("recolumn")
        folders = (package and package.submodule_search_locations) or []
        places = [drivers, *(os.path.join(each, "bin", "recolumn") for each in folders), "recolumn"]
    if found := next(filter(None, map(shutil.which, places)), None):
        return found
    raise RuntimeError(f"{MARK}recolumn is not installed on the executor {socket.gethostname()}")


def converse(program: str, job: bytes, batches: Iterable[bytes] | None = None) -> Iterator[bytes]:
    """Gives the program's rows, if it sends any, then an empty message, and then its answer."""
    from pyspark import TaskContext

    command = [find_program(program), "executor", str(TaskContext.get().cpus())]
    ours, theirs = socket_pair()
    with tempfile.TemporaryFile() as log:
        with theirs:
            process = subprocess.Popen(command, stdin=theirs.fileno(), stdout=log, stderr=log)
        try:
            # It stops listening when it has its answer, which may be a failure.
            with suppress(BrokenPipeError, ConnectionResetError):
                send(ours, job)
                if batches is not None:
                    for batch in batches:
                        send(ours, batch)
                    send(ours, b"")
            while rows := receive(ours):
                yield rows
            yield b""
            yield receive(ours)
        except (EOFError, ConnectionResetError):
            status = process.wait()
            log.seek(0)
            said = " ".join(log.read(500).decode(errors="replace").split())
            raise RuntimeError(
                f"{MARK}an executor's recolumn ended with status {status} {said}"
            ) from None
        finally:
            # That ends it, whatever it is doing.
            ours.close()
            process.wait()


def answer_jobs(program: str, jobs: Iterable[bytes]) -> Iterator[bytes]:
    for job in jobs:
        yield list(converse(program, job))[-1]


def load_rows(program: str, job: bytes, batches: Iterable[bytes]) -> Iterator[bytes]:
    yield list(converse(program, job, batches))[-1]


def unload_rows(program: str, jobs: Iterable[bytes]) -> Iterator[str]:
    """Lines of JSON. The driver counts them once they have arrived."""
    for job in jobs:
        messages = converse(program, job)
        for rows in iter(messages.__next__, b""):
            yield from rows.decode().split("\n")
        (answer,) = messages
        if not answer[0]:
            raise RuntimeError(
                f"{MARK}a file could be read when its values were tried, but no longer"
            )
