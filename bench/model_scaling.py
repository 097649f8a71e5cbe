#!/usr/bin/env python3
"""Models the time of a step on many GPUs, from one GPU's runs of a script at two sizes.

It reads the last run in each of two files from `duomd --json`, and prints a Markdown table.
docs/scaling.md states the model. Its output is an estimate, and no measurement.
"""

import argparse
import json
import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Run = dict[str, Any]

VECTOR_BYTES = 24  # a ghost's position or force
MESH_POINT_BYTES = 4
FEWEST_POINTS_IN_MESSAGE = 128  # as in src/comm/mesh.c
NEIGHBOURS = 26
# What a rebuild adds, roughly: migration and the ghosts' types and charges; and its collectives.
REBUILD_EXCHANGES, REBUILD_REDUCTIONS = 3, 4
MICRO = 1e-6


@dataclass
class Network:
    latency: float  # seconds, of one message
    gap: float  # seconds, for each further message that is under way
    bandwidth: float  # bytes a second, for each GPU

    def exchange(self, messages: float, size: float) -> float:
        return self.latency + messages * self.gap + size / self.bandwidth

    def reduction(self, ranks: int) -> float:
        return self.latency * math.ceil(math.log2(ranks))


@dataclass
class Measurements:
    small: Run
    large: Run

    def seconds(self, phases: set[str], atoms: float) -> float:
        """A step's time in these phases: on the line through both runs, and no less than at the
        small size, where the launches of kernels set it."""
        low, high = (
            sum(run["phase_seconds"][phase] for phase in phases) / run["steps"]
            for run in (self.small, self.large)
        )
        share = (atoms - self.small["atoms"]) / (self.large["atoms"] - self.small["atoms"])
        return float(low + max(share, 0) * max(high - low, 0))


@dataclass
class Step:
    """Times are in seconds."""

    kernels: float
    halo_bytes: float
    halo: float  # what the interior's pairs do not hide
    mesh: float
    reductions: float

    def total(self) -> float:
        return self.kernels + self.halo + self.mesh + self.reductions


def mesh_times(
    measured: Measurements, network: Network, atoms: float, gpus: int
) -> tuple[float, float]:
    """The kernels' and the messages'. The mesh is cut into slabs, so no more ranks share it than it
    has planes. It moves four times: one field on the way to its transform, and three back.
    Before that the ranks gather each other's bricks."""
    mesh = measured.large["tuning"]["mesh"]
    if not mesh:
        return 0, 0
    points = math.prod(mesh) * atoms / measured.large["atoms"]
    ranks = min(gpus, round(points ** (1 / 3)), int(math.sqrt(points / FEWEST_POINTS_IN_MESSAGE)))
    size = MESH_POINT_BYTES * points / ranks
    messages = 2 * (network.exchange(ranks, size) + network.exchange(ranks, 3 * size))
    return measured.seconds({"kspace"}, atoms / ranks), messages + network.reduction(gpus)


def model_step(measured: Measurements, network: Network, atoms: float, gpus: int) -> Step:
    run = measured.large
    own = atoms / gpus
    returns_forces = "tile" in run["tuning"]["list_layout"]  # and so has half the shell
    shell = 0.5 if returns_forces else 1
    # Lengths are in mean spacings of the atoms. The measured ghosts tell how far the halo reaches.
    edge = own ** (1 / 3)
    reach = ((run["atoms"] + run["ghosts"] / shell) ** (1 / 3) - run["atoms"] ** (1 / 3)) / 2
    halo_bytes = VECTOR_BYTES * shell * ((edge + 2 * reach) ** 3 - own)
    exchange = network.exchange(min(shell * NEIGHBOURS, gpus - 1), halo_bytes)
    interior = measured.seconds({"pair"}, own) * max(1 - 2 * reach / edge, 0) ** 3
    rebuilds = run["builds"] / run["steps"]
    mesh_kernels, mesh_messages = mesh_times(measured, network, atoms, gpus)
    return Step(
        kernels=measured.seconds(set(run["phase_seconds"]) - {"kspace"}, own) + mesh_kernels,
        halo_bytes=halo_bytes,
        halo=(1 - rebuilds) * max(exchange - interior, 0)
        + exchange * (returns_forces + rebuilds * (1 + REBUILD_EXCHANGES)),
        mesh=mesh_messages,
        reductions=network.reduction(gpus) * (1 + rebuilds * REBUILD_REDUCTIONS),
    )


def print_table(measured: Measurements, network: Network, options: argparse.Namespace) -> None:
    print("| GPUs | atoms a GPU | halo kB | kernels | halo | mesh | sums | step | efficiency |")
    print("|--:" * 9 + "|")
    for gpus in options.gpus:
        atoms = options.atoms or measured.large["atoms"] * gpus
        step = model_step(measured, network, atoms, gpus)
        ideal = measured.seconds(set(measured.large["phase_seconds"]), measured.large["atoms"])
        ideal *= atoms / gpus / measured.large["atoms"]
        times = step.kernels, step.halo, step.mesh, step.reductions, step.total()
        cells = [gpus, atoms / gpus, step.halo_bytes / 1000, *(time / MICRO for time in times)]
        print("|", " | ".join(f"{cell:,.0f}" for cell in cells), f"| {ideal / step.total():.0%} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("reports", type=Path, nargs=2)
    add("--atoms", type=float, help="in all; by default each GPU has those of the larger run")
    add("--gpus", type=int, nargs="+", default=[8, 64, 256, 1024])
    add("--latency", type=float, default=10, help="of a message between GPUs, in microseconds")
    add("--gap", type=float, default=1, help="for each further message, in microseconds")
    add("--bandwidth", type=float, default=25, help="of each GPU's link, in GB/s")
    options = parser.parse_args()
    runs = [json.loads(report.read_text())["runs"][-1] for report in options.reports]
    if any(run["ranks"] != 1 for run in runs) or runs[0]["atoms"] == runs[1]["atoms"]:
        parser.error("the runs must be on one rank, and differ in size")
    measured = Measurements(*sorted(runs, key=lambda run: run["atoms"]))
    network = Network(options.latency * MICRO, options.gap * MICRO, options.bandwidth * 1e9)
    for run in measured.small, measured.large:
        time = run["loop_seconds"] / run["steps"] / MICRO
        print(f"Measured: {time:,.0f} us a step, {run['atoms']:,} atoms, {run['device'] or 'CPU'}")
    print("Modelled, in us a step:\n")
    print_table(measured, network, options)


if __name__ == "__main__":
    main()
