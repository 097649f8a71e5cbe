#!/usr/bin/env python3
"""Draws what scaling.py has measured: a panel for each study, and a line for each case."""

import argparse
import json
from pathlib import Path
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

Point = dict[str, Any]
MILLION = 1e6


def draw_splits(axes: Axes, label: str, points: list[Point]) -> None:
    best = max(point["rate"] for point in points)
    ranks = [point["ranks"] for point in points]
    shares = [100 * point["rate"] / best for point in points]
    axes.plot(ranks, shares, "o-", label=f"{label}, best {best / MILLION:.3g} M atom-steps/s")
    axes.set(title="Ranks against threads", ylabel="% of the best split")


def draw_strong(axes: Axes, label: str, points: list[Point]) -> None:
    ranks = [point["ranks"] for point in points]
    rates = [point["rate"] / MILLION for point in points]
    (line,) = axes.plot(ranks, rates, "o-", label=label)
    axes.plot(ranks, [rates[0] * count / ranks[0] for count in ranks], ":", color=line.get_color())
    axes.set(title="Strong scaling (dotted: ideal)", ylabel="M atom-steps/s", yscale="log")


def draw_weak(axes: Axes, label: str, points: list[Point]) -> None:
    def curve(chosen: list[Point]) -> tuple[list[int], list[float]]:
        counts = [point["ranks"] * point["copies"] for point in chosen]
        ideal = points[0]["rate"] / points[0]["ranks"]
        return counts, [100 * p["rate"] / n / ideal for p, n in zip(chosen, counts, strict=True)]

    (line,) = axes.plot(*curve([p for p in points if p["copies"] == 1]), "o-", label=label)
    axes.plot(*curve([p for p in points if p["copies"] > 1]), "x", color=line.get_color())
    axes.set(title="Weak scaling (x: independent copies)", ylabel="% efficiency")


DRAWERS = {"splits": draw_splits, "strong": draw_strong, "weak": draw_weak}


def draw_study(axes: Axes, study: str, points: list[Point]) -> None:
    """Of the points that were measured more than once, it draws the latest."""
    curves: dict[str, dict[tuple[int, int], Point]] = {}
    for point in points:
        threads = "" if study == "splits" else f", {point['threads']} thread(s)"
        label = f"{point['case']}, {point['run']['mode']}{threads}"
        curves.setdefault(label, {})[point["copies"], point["ranks"]] = point
    for label, curve in curves.items():
        DRAWERS[study](axes, label, [curve[key] for key in sorted(curve)])
    ranks = sorted({point["ranks"] for point in points})
    axes.set(xscale="log", xlabel="ranks")
    axes.set_xticks(ranks, [str(count) for count in ranks])
    axes.set_xticks([], minor=True)
    if axes.get_yscale() == "linear":
        axes.set_ylim(bottom=0)
    axes.grid(alpha=0.3)
    axes.legend()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measurements", type=Path, help="the JSON file")
    parser.add_argument("picture", type=Path, help="a PNG, SVG or PDF file")
    options = parser.parse_args()
    points = json.loads(options.measurements.read_text())
    studies = [study for study in DRAWERS if any(point["study"] == study for point in points)]
    figure = Figure(figsize=(5 * len(studies), 4), layout="constrained")
    for panel, study in enumerate(studies, start=1):
        axes = figure.add_subplot(1, len(studies), panel)
        draw_study(axes, study, [point for point in points if point["study"] == study])
    figure.savefig(options.picture)


if __name__ == "__main__":
    main()
