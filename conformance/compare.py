"""Compares what `recolumn check` predicts with the recordings: python -m conformance.compare"""

import argparse
import json
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from conformance import recordings
from conformance.drawn import drawn_trials
from conformance.engine import PACKAGE, Table
from conformance.lines import line_cases
from conformance.matrix import DECLARED, matrix_trials
from conformance.samples import Sample, Trial
from conformance.scenarios import scenarios
from conformance.spellings import text_trials
from conformance.statements import column_list, storage_clauses, string_literal
from conformance.values import worst

PROGRAM = PACKAGE.parent / "build" / "bin" / "recolumn"


@dataclass(frozen=True)
class Case:
    engine: str
    label: str
    recorded: str
    predicted: str

    @property
    def agrees(self) -> bool:
        return self.recorded == self.predicted

    @property
    def is_missed(self) -> bool:
        """A bad read for which `check` reports no error."""
        harmless = ("ok", "rounded")
        is_hidden = self.predicted in harmless and self.recorded not in harmless
        return is_hidden or (self.predicted, self.recorded) == ("ok", "rounded")


def definition(table: Table) -> str:
    own = f"USING {table.format} LOCATION {string_literal(table.folder)}"
    clauses = own if table.provider else storage_clauses(table)
    return f"CREATE TABLE t ({column_list(table.columns)}) {clauses}"


def predict(
    table: Table, engines: Sequence[str] = recordings.ENGINES, *, scan: bool = True
) -> dict[tuple[str, str], str]:
    """The worst outcome by engine and file name."""
    sql = table.folder.with_suffix(".sql")
    sql.write_text(definition(table))
    command = [str(PROGRAM), "check", str(sql), "--json", f"--engine={','.join(engines)}"]
    result = subprocess.run(command + ["--scan"] * scan, capture_output=True, text=True)
    if result.returncode > 1 or result.returncode < 0:
        raise RuntimeError(f"check failed on {definition(table)}\n{result.stdout}{result.stderr}")
    outcomes: dict[tuple[str, str], str] = defaultdict(lambda: "ok")
    for finding in json.loads(result.stdout)["findings"]:
        for file in finding["files"]:
            for engine, outcome in finding["outcomes"].items():
                key = engine, Path(file).name
                outcomes[key] = worst([outcomes[key], outcome])
    return outcomes


def _trial_cases(part: str, trials: Sequence[Trial], scratch: Path, scan: bool) -> Iterator[Case]:
    recorded = {engine: recordings.load(engine, part) for engine in recordings.ENGINES}
    folders: dict[tuple[Sample, ...], Path] = {}
    for trial in trials:
        folder = folders.setdefault(trial.samples, scratch / str(len(folders)))
        if not folder.exists():
            for sample in trial.samples:
                sample.write(folder)
        table = Table(folder, {"id": "int", "c": trial.declared}, trial.format)
        predicted = predict(table, scan=scan)
        column = DECLARED.split().index(trial.declared) if part == "matrix" else 0
        for sample in trial.samples:
            label = f"{sample.label} as {trial.declared}"
            for engine, rows in recorded.items():
                if outcome := rows[sample.label if part == "matrix" else label][column]:
                    yield Case(engine, label, outcome, predicted[engine, sample.file_name])


def _scenario_cases(scratch: Path, scan: bool) -> Iterator[Case]:
    recorded = {engine: recordings.load(engine, "scenarios") for engine in recordings.ENGINES}
    for number, scenario in enumerate(scenarios()):
        if scenario.partition_columns:
            continue  # An SQL file cannot give a partition columns of its own.
        predicted = predict(scenario.write(scratch / str(number)), scan=scan)
        for engine, rows in recorded.items():
            [outcome] = rows[scenario.label]
            assert outcome
            yield Case(engine, scenario.label, outcome, predicted[engine, f"a.{scenario.format}"])


def _line_cases(scratch: Path, scan: bool) -> Iterator[Case]:
    recorded = {engine: recordings.load(engine, "lines") for engine in recordings.ENGINES}
    for number, case in enumerate(line_cases()):
        predicted = predict(case.write(scratch / str(number)), scan=scan)
        for engine, rows in recorded.items():
            [outcome] = rows[case.label]
            assert outcome
            yield Case(engine, case.label, outcome, predicted[engine, case.file_name])


def compare(part: str, *, scan: bool = True) -> list[Case]:
    with tempfile.TemporaryDirectory(prefix="recolumn-compare-") as scratch:
        if part == "scenarios":
            return list(_scenario_cases(Path(scratch), scan))
        if part == "lines":
            return list(_line_cases(Path(scratch), scan))
        trials = {"matrix": matrix_trials, "drawn": drawn_trials, "spellings": text_trials}[part]()
        return list(_trial_cases(part, trials, Path(scratch), scan))


def agreement_row(part: str, cases: Sequence[Case]) -> str:
    """A row of the table in docs/engines.md."""
    cells = [part]
    for engine in recordings.ENGINES:
        own = [case for case in cases if case.engine == engine]
        agreeing = sum(case.agrees for case in own)
        cells.append(f"{agreeing:,} of {len(own):,} ({agreeing / len(own):.1%})")
    return f"| {' | '.join(cells)} | {sum(case.is_missed for case in cases)} |"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m conformance.compare", description=__doc__)
    parser.add_argument("--part", action="append", choices=recordings.PARTS)
    parser.add_argument("--list", action="store_true", help="show each disagreement")
    arguments = parser.parse_args()
    for part in arguments.part or recordings.PARTS:
        cases = compare(part)
        for case in cases:
            if arguments.list and not case.agrees:
                print(f"{case.engine} {case.label}: {case.recorded}, predicted {case.predicted}")
        print(agreement_row(part, cases))


if __name__ == "__main__":
    main()
