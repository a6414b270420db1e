"""Text files, and definitions over them."""

import pyarrow as pa

from conformance.compare import definition
from conformance.engine import Table

HEADER = {"skip.header.line.count": "1"}


def save(path, text):
    """Compressed as the name says."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with pa.output_stream(path) as out:
        out.write(text if isinstance(text, bytes) else text.encode())
    return path


def load(path):
    with pa.input_stream(path) as source:
        return source.read().decode()


def text_table(folder, columns, kind="text", header=False, serde=None):
    """`columns` is as in DDL, with "; " between them. Fields of "text" are separated by commas."""
    if serde is None:
        serde = {"field.delim": ","} if kind == "text" else {}
    pairs = dict(column.split(" ", 1) for column in columns.split("; "))
    return Table(folder, pairs, kind, serde=serde, properties=HEADER if header else {})


def declare_text(folder, *arguments, **options):
    path = folder.with_suffix(".sql")
    path.write_text(definition(text_table(folder, *arguments, **options)))
    return path


def places(finding):
    return [(line["file"].rpartition("/")[2], line["line"]) for line in finding["lines"]]
