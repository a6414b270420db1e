"""ORC files of many writers survive a rename, a drop, a retype and a conversion."""

import shutil

import pyarrow as pa
import pytest
from tables import leaves, quoted, read, read_orc, same

# They hold values with no column around them, which no table's reader takes.
BARE = ("TestOrcFile.testTimestamp.orc", "TestOrcFile.testWithoutCompressionBlockSize.orc")


def rows(path):
    """Without the columns that Hive's transactions put around a row."""
    table = read_orc(path)
    if table.column_names[:2] != ["operation", "originalTransaction"]:
        return table
    return pa.Table.from_struct_array(table["row"])


@pytest.fixture
def samples(corpus):
    sources = sorted((corpus / "orc").glob("*.orc"))
    assert len(sources) > 15
    return [(each, rows(each)) for each in sources if each.name not in BARE]


@pytest.fixture
def altered(recolumn, tmp_path):
    """A changed copy, since no metastore knows the corpus's transactional file."""

    def alter(source, *changes, status=0):
        out = tmp_path / "out" / source.name
        shutil.rmtree(out.parent, ignore_errors=True)
        copy = shutil.copy(source, tmp_path / source.name)
        recolumn.alter(copy, *changes, "--out", out, status=status)
        return rows(out) if status == 0 else None

    return alter


def assert_others_unchanged(source, before, after, name):
    for other in before.column_names:
        assert other == name or same(after[other], before[other]), (source, other)


def test_rename(samples, altered):
    for source, before in samples:
        name = before.column_names[0]
        after = altered(source, f"RENAME COLUMN {quoted(name)} TO renamed")
        assert same(after["renamed"], before[name]), source
        assert_others_unchanged(source, before, after, name)


def test_drop(samples, altered):
    for source, before in samples:
        name = before.column_names[0]
        changes = ["ADD COLUMN spare int", f"DROP COLUMN {quoted(name)}"]
        after = altered(source, *changes)
        assert after.column_names == [*before.column_names[1:], "spare"], source
        assert after["spare"].null_count == len(before)
        assert_others_unchanged(source, before, after, name)


def test_retype_every_column(samples, altered):
    for source, before in samples:
        for name in before.column_names[: 3 if len(before) > 10**6 else None]:
            found = next(leaves([name], before[name].combine_chunks()), None)
            if found is None or pa.types.is_union(found[1].type):
                continue
            leaf, values = found
            if pa.types.is_binary(values.type):
                continue  # Not all of the corpus's bytes are text.
            word = "binary" if pa.types.is_string(values.type) else "string"
            change = f"ALTER COLUMN {'.'.join(map(quoted, leaf))} TYPE {word}"
            after = altered(source, change)
            _, converted = next(leaves([name], after[name].combine_chunks()))
            assert str(converted.type) == word, (source, change)
            assert same(converted.cast(values.type), values), (source, change)
            assert_others_unchanged(source, before, after, name)


def test_convert_to_parquet_and_back(recolumn, samples, tmp_path):
    for source, before in samples:
        if source.name == "acid5k.orc":
            continue
        folder = tmp_path / source.stem
        folder.mkdir()
        shutil.copy(source, folder / "a.orc")
        for format, reader in (("parquet", read), ("orc", read_orc)):
            recolumn.run("convert", folder, "--to", format, "--yes")
            after = reader(folder / f"a.{format}")
            for old, new in zip(before.columns, after.columns, strict=True):
                is_coarse = format == "parquet" and pa.types.is_timestamp(old.type)
                assert is_coarse or same(old, new) or old.to_pylist() == new.to_pylist(), source


@pytest.mark.parametrize("name", BARE)
def test_bare_values_are_refused(recolumn, corpus, table, name):
    shutil.copy(corpus / "orc" / name, table)
    assert "bare values" in recolumn.alter(table, "DROP COLUMN a", status=2)["error"]["message"]
