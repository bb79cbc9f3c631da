"""The three modes on the dev files, and the plot of docs/accuracy.md, which it writes."""

import argparse
from collections.abc import Mapping

from matplotlib import rc_context
from matplotlib.figure import Figure

from bench.accuracy import MODES, table_of
from bench.common import ROOT, Row, conclude, parse_flags


def plot(flags: argparse.Namespace, figures: Mapping[str, Row]) -> None:
    figure = Figure(figsize=(6, 3.4), layout="constrained")
    axes = figure.subplots()
    points = [(each["claims_per_second"], each["mean"]) for each in figures.values()]
    axes.plot(*zip(*points, strict=True), "o-")
    for name, (speed, accuracy) in zip(figures, points, strict=True):
        label = f"{name}: {accuracy}"
        axes.annotate(label, (speed, accuracy), xytext=(7, 5), textcoords="offset points")
    axes.set(xlabel=f"Claims a second, on {flags.threads} cores", ylabel="Mean balanced accuracy")
    axes.margins(0.3)
    axes.set_xlim(left=0)
    axes.spines[["top", "right"]].set_visible(False)
    # The same figures give the same file.
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "assay"}):
        figure.savefig(ROOT / "docs/modes.svg", metadata={"Date": None, "Creator": None})


def main() -> None:
    flags = parse_flags(__doc__, size=50)
    figures = table_of(flags, MODES)
    plot(flags, figures)
    speeds = {name: each["claims_per_second"] for name, each in figures.items()}
    conclude({"fast": speeds["fast"] / speeds["balanced"]}, **figures)


if __name__ == "__main__":
    main()
