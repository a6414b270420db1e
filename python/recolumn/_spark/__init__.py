"""The Python side of src/cluster: it runs the library's jobs on Spark, and knows nothing of them.

The command imports this folder by itself, with whichever Python has pyspark. So it uses nothing of
the package around it.
"""

import os
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from .executor import socket_pair
from .server import Server
from .session import OwnSession


def main() -> None:
    """Serves the program, on standard input, with a session of its own."""
    connection = socket.socket(fileno=os.dup(0))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    session = OwnSession()
    try:
        Server(connection, session.start).serve()
    finally:
        session.stop()


@contextmanager
def serving(spark: Any) -> Iterator[int]:
    """Serves the library with the caller's session, on the socket that this gives."""
    try:
        spark.sparkContext.defaultParallelism  # noqa: B018
    except Exception as error:
        wanted = "spark takes a master's URL, or a running SparkSession that is not Spark Connect's"
        raise TypeError(wanted) from error
    ours, theirs = socket_pair()
    thread = threading.Thread(target=Server(ours, lambda _: spark).serve, daemon=True)
    thread.start()
    with theirs:
        yield theirs.fileno()
    thread.join()
