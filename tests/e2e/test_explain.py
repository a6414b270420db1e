"""The catalogue of findings, at the terminal and in the docs."""

import pytest

from tools import findings_page


def test_the_page_of_findings_is_current():
    assert findings_page.PAGE.read_text() == findings_page.page(), "run tools/findings_page.py"
    assert findings_page.ERRORS_PAGE.read_text() == findings_page.errors_page()


def test_a_code_gives_cause_effect_cure_and_error_texts(recolumn):
    entry = recolumn.json("explain", "s103")
    assert list(entry) == ["code", "title", "cause", "effect", "cure", "errors"]
    text = " ".join(recolumn.run("explain", "S103").stdout.split())
    for part in ("title", "cause", "effect", "cure"):
        assert entry[part] in text
    assert "Parquet column cannot be converted" in text
    assert "HIVE_BAD_DATA" in text


@pytest.mark.parametrize(
    ("words", "code"),
    [
        (["Parquet", "column", "cannot", "be", "converted"], "S103"),
        (["HIVE_BAD_DATA"], "S103"),
        (['Found duplicate\n   field(s) "c": [c, C] in case-insensitive mode.'], "N205"),
        (["buckets"], "L308"),
    ],
)
def test_words_of_an_error_lead_to_its_finding(recolumn, words, code):
    matches = recolumn.json("explain", *words)["matches"]
    assert code in [entry["code"] for entry in matches]
    assert len(matches) < 10


@pytest.mark.parametrize("query", ["S999", "giraffe", ""])
def test_no_match_points_to_the_list(recolumn, query):
    assert "explain all" in recolumn.run("explain", query, status=2).stderr
