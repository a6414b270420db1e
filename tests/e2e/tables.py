"""Making and reading small tables with pyarrow."""

import pyarrow as pa
import pyarrow.parquet as pq
from pyarrow import orc


def write(path, columns, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    pq.write_table(columns if isinstance(columns, pa.Table) else pa.table(columns), path, **options)
    return path


def read(path):
    """One file's own columns, with checksums verified and INT96 unharmed."""
    options = {"page_checksum_verification": True, "coerce_int96_timestamp_unit": "us"}
    return pq.ParquetFile(path, **options).read()


def contents(folder):
    """Every file below the folder, hidden ones too, by relative path."""
    files = (path for path in sorted(folder.rglob("*")) if path.is_file())
    return {str(path.relative_to(folder)): path.read_bytes() for path in files}


def chunks(path):
    """The stored bytes of each leaf, a piece for each row group."""
    data, meta, found = path.read_bytes(), pq.read_metadata(path), {}
    for group in map(meta.row_group, range(meta.num_row_groups)):
        for column in map(group.column, range(group.num_columns)):
            offsets = (column.dictionary_page_offset, column.data_page_offset)
            start = min((offset for offset in offsets if offset), default=0)
            piece = data[start : start + column.total_compressed_size]
            found.setdefault(column.path_in_schema, []).append(piece)
    return found


def write_orc(path, columns, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    orc.write_table(
        columns if isinstance(columns, pa.Table) else pa.table(columns), path, **options
    )
    return path


def read_orc(path):
    return orc.read_table(path)


def rows_of(folder):
    """The rows of the visible Parquet and ORC files below the folder, as tuples."""
    paths = (path for path in sorted(folder.rglob("[!._]*")) if path.is_file())
    files = ((read_orc if path.read_bytes()[:3] == b"ORC" else read)(path) for path in paths)
    return [tuple(row.values()) for file in files for row in file.to_pylist()]


def same(a, b):
    """NaN equals NaN here."""
    return a.equals(b) or repr(a.to_pylist()) == repr(b.to_pylist())


def quoted(name):
    return "`" + name.replace("`", "``") + "`"


def leaves(name, column):
    """Each leaf's path and its values, flattened."""
    kind = column.type
    if pa.types.is_struct(kind):
        for field, child in zip(kind, column.flatten(), strict=True):
            yield from leaves([*name, field.name], child)
    elif pa.types.is_map(kind):
        yield from leaves([*name, "key"], column.keys)
        yield from leaves([*name, "value"], column.items)
    elif pa.types.is_nested(kind) and not pa.types.is_union(kind):
        yield from leaves([*name, "element"], column.flatten())
    else:
        yield name, column
