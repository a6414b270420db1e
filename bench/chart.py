"""Draws recolumn beside `cp` and the fastest peer."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

from bench.timing import Contender

BARS = {"recolumn": "#0072b2", "cp": "#b0b0b0", "the fastest peer": "#e69f00"}
THICKNESS = 0.27


def draw(groups: Mapping[str, Sequence[Contender]], path: Path) -> None:
    """A group has a contender for each of BARS."""
    figure = Figure(figsize=(8, 0.62 * len(groups) + 0.9), layout="constrained")
    axes = figure.subplots()
    for index, (label, colour) in enumerate(BARS.items()):
        contenders = [group[index] for group in groups.values()]
        places = [place + (index - 1) * THICKNESS for place in range(len(groups))]
        seconds = [each.median for each in contenders]
        bars = axes.barh(places, seconds, THICKNESS, color=colour, label=label)
        texts = [f"{each.median:.2f} {each.name}".removesuffix(label) for each in contenders]
        axes.bar_label(bars, texts, padding=3, fontsize=8)
    axes.set_yticks(range(len(groups)), list(groups))
    axes.set_ylim(len(groups) - 0.5, -0.5)
    axes.margins(x=0.15)
    axes.set_xlabel("Seconds until the new table is on disk")
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside upper center", ncols=len(BARS), frameon=False)
    # Text stays text, and equal figures give equal bytes.
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": ""}):
        figure.savefig(path, metadata={"Date": None, "Creator": None})
