"""The manual's examples run."""

import re
import shlex
import shutil
import sqlite3
import subprocess
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pytest
from conftest import CHECKOUT, PROGRAM
from tables import rows_of, write
from text_tables import save

from tests.services.faults import Fault
from tests.services.postgres import PASSWORD, USER

PAGES = [*CHECKOUT.glob("*.md"), *CHECKOUT.glob("docs/*.md"), *CHECKOUT.glob("bench/*.md")]
PAGES_OF_THE_MANUAL = [
    page for page in CHECKOUT.glob("docs/*.md") if page.stem not in ("development", "testing")
]
NEEDS_A_SERVER = "hive://|postgresql://|jdbc:|--spark"


def blocks(page, language):
    return re.findall(f"^```{language}\n(.*?)^```", page.read_text(), re.M | re.S)


def examples(language, pages=PAGES):
    return [
        pytest.param(code, id=f"{page.stem}-{number}")
        for page in sorted(pages)
        for number, code in enumerate(blocks(page, language))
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


def lines_of(code):
    return [line for line in code.replace("\\\n", " ").splitlines() if line.startswith("recolumn ")]


def commands_in(code):
    return [shlex.split(line.partition(" > ")[0], comments=True)[1:] for line in lines_of(code)]


def test_the_readme(recolumn, shop, aws, postgres):
    write(shop / "supplier" / "a.parquet", {"col0": ["1"]})
    for name, ids in {"a": [1], "b": [2], "c": pa.array([3], pa.int32())}.items():
        aws.put(f"orders/day=1/{name}", write(shop / "file", {"id": ids}).read_bytes())
    postgres.sql("CREATE TABLE orders AS SELECT 7 AS id")
    (code,) = blocks(CHECKOUT / "README.md", "sh")
    code = code.replace("s3://shop/orders", aws.uri("orders")).replace("sales", aws.database)
    for words in commands_in(code.replace("postgresql://app@db/shop", postgres.uri)):
        if words[0] == "check":
            assert "recolumn repair" in recolumn.run(*words, status=1).stdout
        else:
            recolumn.run(*words, "--yes")
    assert [data[:3] for data in aws.files("orders/").values()] == [b"ORC"]
    assert sqlite3.connect("shop.db").execute("SELECT * FROM orders").fetchall() == [(7,)]


@pytest.fixture
def reader(recolumn, aws, tmp_path, monkeypatch):
    """The healthy tables and the files that the pages speak of."""
    monkeypatch.chdir(tmp_path)
    columns = {"id": [1], "qty": pa.array([2], pa.int32()), "price": ["1.5"], "paid": ["4/3/2024"]}
    for name in ("day=2024-02-01/a", "day=2024-02-01/b", "day=2024-03-09/a"):
        aws.put(f"orders/{name}", write(tmp_path / "orders" / name, columns).read_bytes())
    recolumn.run("crawl", "orders", "--into", "orders.sql", "--yes")
    recolumn.run("crawl", aws.uri("orders"), "--into", aws.table_uri("orders"), "--yes")
    shutil.copy("orders.sql", "proposed.sql")
    Path("migration.sql").write_text("-- Tax.\nALTER TABLE orders ADD COLUMNS (tax double);")
    save(tmp_path / "exports" / "a.csv", "id,name\n1,Ann\n")


def runnable(code):
    return [line for line in lines_of(code) if not re.search(NEEDS_A_SERVER, line)]


@pytest.mark.parametrize(
    "code", [each for each in examples("sh", PAGES_OF_THE_MANUAL) if runnable(*each.values)]
)
def test_commands_run_as_they_are_pasted(code, aws, reader):
    """Those that need a server other than S3 and Glue are only parsed, below."""
    code = code.replace("s3://shop/orders", aws.uri("orders"))
    code = re.sub("glue://(sales|shop)", f"glue://{aws.database}", code)
    for line in runnable(code):
        asks = re.match("recolumn (alter|repair|compact|convert|export|crawl .*--into)", line)
        approved = f'recolumn() {{ "{PROGRAM}" "$@" {"--yes" if asks else ""}; }}; {line}'
        done = subprocess.run(["sh", "-c", approved], capture_output=True, text=True)
        assert done.returncode == 0, f"{line}\n{done.stdout}{done.stderr}"


@pytest.mark.parametrize("code", examples("sh"))
def test_every_command_is_understood(recolumn, code, tmp_path):
    """An unknown option is reported before the wrong --threads is, which ends the command."""
    for words in commands_in(code):
        said = recolumn.run(*words, "--threads=0", status=2, cwd=tmp_path).stderr
        assert "--threads takes a number" in said


def test_the_finding_on_show_is_what_check_prints(recolumn, tmp_path):
    (tmp_path / "orders.sql").write_text(blocks(CHECKOUT / "docs/crawl.md", "sql")[0])
    for day, scale in enumerate([2, 3, 3], 1):
        prices = pa.array([Decimal("1.25")], pa.decimal128(10, scale))
        write(tmp_path / f"orders/day=2024-03-0{day}/part-0.parquet", {"id": [1], "price": prices})
    printed = recolumn.run("check", "orders.sql", status=1, cwd=tmp_path).stdout
    (shown,) = blocks(CHECKOUT / "docs/check.md", "text")
    varying = r"written .*|\([\d.]+ K?i?B\)"
    assert re.sub(varying, "", shown) in re.sub(varying, "", printed)


def test_the_manual_names_every_option_and_no_other(recolumn):
    listing = recolumn.run("--help").stdout
    commands = re.findall(r"^  (\w+)  ", listing.partition("Examples")[0], re.M)
    helps = [listing, *(recolumn.run(command, "--help").stdout for command in commands)]
    option = r"(?<![\w-])--[a-z][a-z-]*"
    offered = set(re.findall(option, "".join(helps)))
    named = set(re.findall(option, "".join(page.read_text() for page in PAGES_OF_THE_MANUAL)))
    of_other_programs = {"--additional-python-modules", "--details", "--list", "--part", "--target"}
    assert named - of_other_programs == offered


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
