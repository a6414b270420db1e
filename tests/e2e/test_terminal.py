"""What a person sees and answers."""

import json
import os
import pty
import re
import shlex
import subprocess

import pytest
from conftest import PROGRAM
from tables import read, write


def at_a_terminal(arguments, answer, **variables):
    ours, theirs = pty.openpty()
    environment = {name: value for name, value in os.environ.items() if name != "NO_COLOR"}
    process = subprocess.Popen(
        [PROGRAM, *arguments],
        stdin=theirs,
        stdout=theirs,
        stderr=theirs,
        env=environment | {"TERM": "xterm"} | variables,
    )
    os.close(theirs)
    os.write(ours, answer)
    shown = b""
    with open(ours, "rb", buffering=0) as screen, pytest.raises(OSError):
        while True:
            shown += screen.read(4096)
    return process.wait(), shown.decode()


@pytest.mark.parametrize(("answer", "status", "value"), [(b"y\n", 0, 1), (b"\n", 2, "1")])
def test_the_plan_is_shown_and_a_question_asked(table, answer, status, value):
    path = write(table / "a", {"n": ["1"]})
    result, shown = at_a_terminal(["alter", table, "ALTER COLUMN n TYPE int"], answer)
    assert (result, read(path)["n"].to_pylist()) == (status, [value])
    plan = shown.partition("Go ahead?")[0]
    assert all(part in plan for part in ("string -> int", "1 of 1 file", "encoded", "needed"))
    assert (f"recolumn rollback {table}" in shown) == (status == 0)


def test_no_color(table):
    write(table / "a", {"n": ["1"]})
    arguments = ["alter", table, "ALTER COLUMN n TYPE int", "--dry-run"]
    colour = re.compile("\x1b\\[[0-9;]*m")
    assert colour.search(at_a_terminal(arguments, b"")[1])
    assert not colour.search(at_a_terminal(arguments, b"", NO_COLOR="1")[1])


def test_every_command_has_examples_that_parse(recolumn, tmp_path):
    listing = recolumn.run("--help").stdout.partition("SUBCOMMANDS:")[2].partition("\n\n")[0]
    commands = re.findall(r"^  (\w+) ", listing, re.MULTILINE)
    assert len(commands) >= 10
    for command in commands:
        examples = recolumn.run(command, "--help").stdout.partition("Examples:")[2].strip()
        assert examples
        for example in examples.splitlines():
            words = shlex.split(example.partition(" > ")[0], comments=True)[1:]
            if not any("://" in word for word in words):
                assert "--help" not in recolumn.run(*words, status=None, cwd=tmp_path).stderr


@pytest.mark.parametrize(
    "arguments", [["altar"], ["alter"], ["alter", "missing", "DROP COLUMN a"], ["history", "-x"]]
)
def test_json_is_one_object_whatever_the_status(recolumn, tmp_path, arguments):
    result = recolumn.run(*arguments, "--json", status=2, cwd=tmp_path)
    assert json.loads(result.stdout)["error"]["next"]


def test_slips_of_a_new_user_get_the_hint_that_fits(recolumn, table, tmp_path):
    write(table / "a.parquet", {"id": [1, 2]})
    assert recolumn.run("help", "alter").stdout == recolumn.run("alter", "--help").stdout
    unquoted = recolumn.run("alter", table, "ALTER", "COLUMN", "id", "TYPE", "int", status=2)
    assert "one quoted argument" in unquoted.stderr
    (tmp_path / "a.csv").write_text("id\n1\n")
    advice = recolumn.run("inspect", tmp_path / "a.csv", status=2).stderr
    assert "recolumn crawl" in advice
    assert "remove" not in advice
    assert "1 of 1 file, 2 rows" in recolumn.run("convert", table, "--to=orc", "--dry-run").stdout
