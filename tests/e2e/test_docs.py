"""The manual's examples run."""

import re
import shlex
import sqlite3

import pyarrow as pa
import pytest
from conftest import CHECKOUT
from tables import rows_of, write

from tests.services.faults import Fault
from tests.services.postgres import PASSWORD, USER

PAGES = [*CHECKOUT.glob("*.md"), *CHECKOUT.glob("docs/*.md"), *CHECKOUT.glob("bench/*.md")]


def examples(language):
    return [
        pytest.param(code, id=f"{page.stem}-{number}")
        for page in sorted(PAGES)
        for number, code in enumerate(
            re.findall(f"^```{language}\n(.*?)^```", page.read_text(), re.M | re.S)
        )
    ]


@pytest.fixture
def shop(recolumn, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "orders" / "a.parquet", {"id": [1, 2], "price": ["1.5", "N/A"]})
    recolumn.run("crawl", "orders", "--into", "orders.sql", "--yes")
    return tmp_path


@pytest.mark.parametrize("code", examples("python"))
def test_python(request, code, shop, aws, faults):
    if "spark=spark" in code:
        port, database = (
            request.getfixturevalue("postgres_server").port,
            request.getfixturevalue("postgres"),
        )
        url = f"jdbc:postgresql://127.0.0.1:{port}/{database.name}?user={USER}&password={PASSWORD}"
        request.getfixturevalue("notebook").run(
            f"import os; os.chdir(shop)\n{code}", shop=shop, url=url
        )
    else:
        code = code.replace('"sales"', repr(aws.database))
        exec(code, {"faults": faults, "Fault": Fault})
    assert len(rows_of(shop / "orders")) == 2


def commands_in(code):
    lines = code.replace("\\\n", " ").splitlines()
    return [
        shlex.split(line.partition(" > ")[0], comments=True)[1:]
        for line in lines
        if line.startswith("recolumn ")
    ]


def test_the_readme(recolumn, shop, aws, postgres):
    write(shop / "supplier" / "a.parquet", {"col0": ["1"]})
    for name, ids in {"a": [1], "b": [2], "c": pa.array([3], pa.int32())}.items():
        aws.put(f"orders/day=1/{name}", write(shop / "file", {"id": ids}).read_bytes())
    postgres.sql("CREATE TABLE orders AS SELECT 7 AS id")
    (code,) = re.findall("^```sh\n(.*?)^```", (CHECKOUT / "README.md").read_text(), re.M | re.S)
    code = code.replace("s3://shop/orders", aws.uri("orders")).replace("sales", aws.database)
    for words in commands_in(code.replace("postgresql://app@db/shop", postgres.uri)):
        if words[0] == "check":
            assert "recolumn repair" in recolumn.run(*words, status=1).stdout
        else:
            recolumn.run(*words, "--yes")
    assert [data[:3] for data in aws.files("orders/").values()] == [b"ORC"]
    assert sqlite3.connect("shop.db").execute("SELECT * FROM orders").fetchall() == [(7,)]


@pytest.mark.parametrize("code", examples("sh"))
def test_other_commands_are_understood(recolumn, code, tmp_path):
    """An unknown option is reported before the wrong --threads is, which ends the command."""
    for words in commands_in(code):
        said = recolumn.run(*words, "--threads=0", status=2, cwd=tmp_path).stderr
        assert "--threads takes a number" in said


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(CHECKOUT)))
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.M)
            assert anchor in [
                re.sub(r"[^\w-]", "", each.lower().replace(" ", "-")) for each in headings
            ]
