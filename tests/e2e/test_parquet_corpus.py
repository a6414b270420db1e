"""Files of many writers survive a rename, a drop and a retype."""

import shutil
from contextlib import suppress

import duckdb
import pyarrow as pa
import pytest
import tables
from tables import leaves, quoted, same


def read(path):
    try:
        return tables.read(path)
    except pa.ArrowInvalid as error:
        if "Map keys must be annotated as required" not in str(error):
            raise
        return duckdb.execute("FROM read_parquet(?)", [str(path)]).to_arrow_table()


def chunks(path):
    with suppress(pa.ArrowInvalid):
        return tables.chunks(path)
    query = """
        SELECT replace(path_in_schema, ', ', '.'), total_compressed_size,
            least(nullif(dictionary_page_offset, 0), nullif(data_page_offset, 0))
        FROM parquet_metadata(?)"""
    data, found = path.read_bytes(), {}
    for leaf, size, start in duckdb.execute(query, [str(path)]).fetchall():
        found.setdefault(leaf, []).append(data[start:][:size])
    return found


@pytest.fixture
def samples(corpus, tmp_path):
    """Makes fresh copies of the readable files, with what each holds."""

    def copies():
        sources = sorted((corpus / "parquet").glob("*.parquet"))
        assert len(sources) > 20
        for source in sources:
            path = tmp_path / source.stem / source.name
            path.parent.mkdir()
            shutil.copy(source, path)
            yield path, read(path), chunks(path)

    return copies()


def assert_others_unchanged(path, before, stored, name):
    after, kept = read(path), list(chunks(path).values())
    for other in before.column_names:
        assert other == name or same(after[other], before[other]), (path, other)
    for leaf, pieces in stored.items():
        if leaf != name and not leaf.startswith(name + "."):
            # Very old writers left the dictionary's header out of a chunk's size.
            assert any(all(map(bytes.startswith, new, pieces)) for new in kept), (path, leaf)


def test_rename(recolumn, samples):
    for path, before, stored in samples:
        name, original = before.column_names[0], path.read_bytes()
        recolumn.alter(path, f"RENAME COLUMN {quoted(name)} TO renamed")
        assert same(read(path)["renamed"], before[name]), path
        assert_others_unchanged(path, before, stored, name)
        recolumn.run("rollback", path, "--yes")
        assert path.read_bytes() == original


def test_drop(recolumn, samples):
    for path, before, stored in samples:
        name, is_last = before.column_names[0], before.num_columns == 1
        recolumn.alter(path, f"DROP COLUMN {quoted(name)}", status=1 if is_last else 0)
        assert (name in read(path).column_names) == is_last
        assert_others_unchanged(path, before, stored, name)


def target_for(kind):
    if pa.types.is_string(kind) or pa.types.is_fixed_size_binary(kind):
        return "binary", pa.binary()
    if pa.types.is_timestamp(kind):
        return "timestamp(6)", pa.timestamp("us", "UTC")
    if pa.types.is_floating(kind) and kind != pa.float64():
        return "double", pa.float64()
    if pa.types.is_binary(kind) or isinstance(kind, pa.BaseExtensionType):
        return "binary", pa.binary()
    return "string", pa.string()


def test_retype_every_column(recolumn, samples):
    for path, before, stored in samples:
        for name in before.column_names[:12]:
            leaf, values = next(leaves([name], before[name].combine_chunks()))
            word, kind = target_for(values.type)
            change = f"ALTER COLUMN {'.'.join(map(quoted, leaf))} TYPE {word}"
            report = recolumn.alter(path, change)
            _, converted = next(leaves([name], read(path)[name].combine_chunks()))
            assert converted.type.id == kind.id, (path, change)
            if pa.types.is_null(values.type):
                assert converted.null_count == len(values)
            elif path.name == "int96_from_spark.parquet":
                # pyarrow misreads the last value, which Spark wrote for the year 290000.
                assert converted[:-1].cast(values.type).equals(values[:-1])
                assert converted[-1].value == 9089380393200000000
            elif isinstance(values.type, pa.BaseExtensionType):
                assert converted.equals(values.storage.cast(kind)), (path, change)
            else:
                assert same(converted.cast(values.type), values), (path, change)
            assert_others_unchanged(path, before, stored, name)
            if report["run"]:
                recolumn.run("rollback", path, "--yes")


def test_encrypted_files_are_refused(recolumn, corpus, table):
    sources = sorted((corpus / "parquet").glob("*.encrypted"))
    assert sources
    for source in sources:
        shutil.copy(source, table / "a")
        error = recolumn.alter(table, "RENAME COLUMN int32_field TO x", status=1)["error"]
        assert "encrypted" in error["message"]
