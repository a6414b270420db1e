"""Recordings on disk: a line for each input, with a letter for each way that it was read."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from conformance.engine import PACKAGE
from conformance.observe import Observation, general_error

FOLDER = PACKAGE / "recordings"
ENGINES = ("spark-3.3", "spark-3.5", "spark-4.1", "trino-434", "hive-3.1", "hive-4")
PARTS = ("matrix", "scenarios", "drawn", "spellings", "lines")
UNRECORDED = "-"
OUTCOME_OF = {".": "ok", "r": "rounded", "n": "null", "W": "wrong", "E": "error"}
LEGEND = ". ok, r rounded, n null, W wrong, E error, w and e only with a filter, - not recorded"


def letter(seen: Observation | None) -> str:
    if seen is None:
        return UNRECORDED
    found = next(key for key, outcome in OUTCOME_OF.items() if outcome == seen.outcome)
    return found.lower() if seen.by_filter else found


def save(
    folder: Path, part: str, heading: str, rows: Mapping[str, Iterable[Observation | None]]
) -> None:
    """Writes PART.txt, and the distinct error texts as PART-errors.txt."""
    lines = [f"# {heading}", f"# {LEGEND}"]
    errors = set()
    for label, row in rows.items():
        observations = list(row)
        lines.append(f"{''.join(map(letter, observations))} {label}")
        errors |= {general_error(o.detail) for o in observations if o and o.outcome == "error"}
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"{part}.txt").write_text("".join(f"{line}\n" for line in lines))
    (folder / f"{part}-errors.txt").write_text("".join(f"{text}\n" for text in sorted(errors)))


def load(engine: str, part: str) -> dict[str, list[str | None]]:
    """Each input's outcomes by its label, with None where nothing was recorded."""
    outcomes = OUTCOME_OF | {key.lower(): outcome for key, outcome in OUTCOME_OF.items()}
    rows: dict[str, list[str | None]] = {}
    for line in (FOLDER / engine / f"{part}.txt").read_text().splitlines():
        letters, _, label = line.partition(" ")
        if letters != "#":
            rows[label] = [None if key == UNRECORDED else outcomes[key] for key in letters]
    return rows
