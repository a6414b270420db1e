"""The manual's examples run."""

import re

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
