"""The checks of docs/validation.md. Each runs duomd, and yields what it found."""

import math
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from statistics import fmean
from typing import NamedTuple

import measurements
from engine import Engine, sampling, system
from estimates import Estimate, Series, estimate, log_ratio_slope, skewness, slope, width

# In standard errors. With errors from 20 blocks, chance fails one comparison in 1,300.
MOST_DEVIATION = 4
REPULSION_ONLY = 2 ** (1 / 6)  # the cutoff at which the Lennard-Jones force is zero
BOLTZMANN = 0.0019872067  # kcal/mol/K


class Finding(NamedTuple):
    name: str
    measured: str
    expected: str
    holds: bool
    deviation: str = ""


Findings = Iterator[Finding]
Check = Callable[[Engine], Findings]


def agreement(name: str, measured: Estimate, expected: Estimate) -> Finding:
    deviation = measured.errors_from(expected)
    holds = abs(deviation) <= MOST_DEVIATION
    return Finding(name, str(measured), str(expected), holds, f"{deviation:+.1f} σ")


def bounded(name: str, measured: float, low: float, high: float) -> Finding:
    return Finding(name, f"{measured:.3g}", f"{low:.3g} to {high:.3g}", low <= measured <= high)


# Temperature, density, energy and pressure, from the Monte Carlo table of the NIST Standard
# Reference Simulation Website. The errors are those of the first state; we have no others.
NIST_STATES = [
    (0.85, 0.776, -5.5121, 0.0067714),
    (0.85, 0.86, -6.0305, 1.2660),
    (0.9, 0.82, -5.7456, 0.82386),
]
NIST_ENERGY_ERROR, NIST_PRESSURE_ERROR = 4.55e-4, 1.77e-3


def equation_of_state(state: tuple[float, float, float, float], engine: Engine) -> Findings:
    temperature, density, energy, pressure = state
    # Monte Carlo has the ideal gas's pressure for all N atoms, and no centre of mass at rest.
    pressures = f"c_virial+{density * temperature}"
    series = engine.run(f"""{system("fluid", cells=5, density=density, cutoff=3, T=4)}
        pair_modify tail yes
        fix move all nvt temp 2 2 0.2
        run 1000
        fix move all nvt temp {temperature} {temperature} 0.2
        run 4000
        compute virial all pressure NULL virial
        {sampling(20, "pe/atoms", pressures)}
        run 100000""").series
    name = f"T {temperature}, density {density}"
    energy_found, pressure_found = (estimate(fmean, samples) for samples in series)
    yield agreement(f"{name}: energy", energy_found, Estimate(energy, NIST_ENERGY_ERROR))
    yield agreement(f"{name}: pressure", pressure_found, Estimate(pressure, NIST_PRESSURE_ERROR))


def liquid_water(engine: Engine) -> Findings:
    for name, measured in measurements.liquid_water(engine).items():
        yield agreement(name, measured, measurements.recorded(name))


def settled_fluid(cells: int, cutoff: float) -> str:
    return f"""{system("fluid", cells=cells, density=0.8, cutoff=cutoff, T=3)}
        pair_modify shift yes
        fix move all nvt temp 1 1 0.2
        run 2000
        unfix move"""


def settled_water(cells: int, accuracy: float, constraint: str, steps: int) -> str:
    """It leaves `fix move` as nve, ahead of the constraints."""
    return f"""{system("water", cells=cells, accuracy=accuracy)}
        pair_modify shift yes
        fix move all nve
        fix bath all temp/berendsen 300 300 20
        fix rigid all {constraint} 1e-8 100 0 b 1 a 1
        velocity all create 300 2718
        run {steps}
        unfix bath"""


def second_order(name: str, start: str, longest: float, engine: Engine) -> Findings:
    """Over the same stretch of time from the same start, with the step halved twice."""
    # Each run settles anew, and reaches the same start only if no timing has a say in its bits.
    engine = engine.with_flags("--tune", "off")
    widths = []
    for parts in (1, 2, 4):
        output = engine.run(f"""{start}
            timestep {longest / parts}
            reset_timestep 0
            {sampling(parts, "econserve")}
            run {200 * parts}""")
        widths.append(width(output.series[0]))
    yield bounded(name, math.log(widths[0] / widths[2], 4), 1.8, 2.2)


def gamma_distribution(name: str, samples: Series, shape: float, scale: float) -> Findings:
    """Compares with p(x) ~ x^(shape - 1) exp(-x / scale)."""
    mean, spread = shape * scale, math.sqrt(shape) * scale
    yield agreement(f"{name}: mean", estimate(fmean, samples), Estimate(mean))
    yield agreement(f"{name}: width", estimate(width, samples), Estimate(spread))
    yield agreement(f"{name}: skewness", estimate(skewness, samples), Estimate(2 / shape**0.5))


FEW_ATOMS = 32  # so that one degree of freedom is 1% of all


def small_fluid(engine: Engine, fixes: str, formula: str) -> Series:
    return engine.run(f"""{system("fluid", cells=2, density=0.5, cutoff=REPULSION_ONLY, T=1)}
        {fixes}
        timestep 0.005
        run 5000
        {sampling(25, formula)}
        run 250000""").series[0]


def kinetic_energy(name: str, fixes: str, freedom: int, engine: Engine) -> Findings:
    yield from gamma_distribution(name, small_fluid(engine, fixes, "ke"), freedom / 2, 1)


def weak_coupling_is_told_apart(engine: Engine) -> Findings:
    samples = small_fluid(engine, f"{NVE}fix bath all temp/berendsen 1 1 0.2", "ke")
    canonical = Estimate(math.sqrt((3 * FEW_ATOMS - 3) / 2))
    finding = agreement("temp/berendsen, a control: width", estimate(width, samples), canonical)
    yield finding._replace(expected=f"not {canonical}", holds=not finding.holds)


def npt(pressure: float, axes: str = "iso") -> str:
    return f"fix move all npt temp 1 1 0.2 {axes} {pressure} {pressure} 1"


def ideal_gas_volume(engine: Engine) -> Findings:
    """With the centre of mass at rest, p(V) ~ V^(N - 1) exp(-P V / kT)."""
    gas = f"pair_style zero 1\npair_coeff * *\n{npt(0.5)}"
    yield from gamma_distribution("ideal gas", small_fluid(engine, gas, "vol"), FEW_ATOMS, 1 / 0.5)


def volumes_at_two_pressures(engine: Engine) -> Findings:
    """For any fluid, ln(p(V | P2) / p(V | P1)) falls with the slope (P2 - P1) / kT."""
    low, high = 1.7, 2.1
    with ThreadPoolExecutor() as pool:
        volumes = list(pool.map(lambda p: small_fluid(engine, npt(p), "vol"), (low, high)))
    name = f"fluid at P {low} and {high}: slope"
    yield agreement(name, estimate(log_ratio_slope, *volumes), Estimate(low - high))


def fluid_drift(precision: str, engine: Engine) -> Findings:
    """In kT per degree of freedom and unit of time."""
    output = engine.with_flags("--precision", precision).run(f"""{settled_fluid(6, 2.5)}
        {NVE}
        {sampling(25, "etotal/(3*atoms)")}
        run 25000""")
    drift = slope(output.series[0]) / (25 * 0.004)
    yield bounded(f"Lennard-Jones, {precision}, per τ", drift, -1e-5, 1e-5)


def water_drift(precision: str, engine: Engine) -> Findings:
    """In kT per degree of freedom and picosecond."""
    start = settled_water(8, 1e-5, "shake", steps=1000)
    output = engine.with_flags("--precision", precision).run(f"""{start}
        {sampling(10, f"etotal/(2*atoms*{BOLTZMANN * 300})")}
        run 10000""")
    yield bounded(f"water, {precision}, per ps", slope(output.series[0]) / 0.02, -1e-5, 1e-5)


def pppm_accuracy(name: str, engine: Engine) -> Findings:
    for case, error in measurements.pppm_errors(engine, engine, name).items():
        # Where the meshes are the same, the two errors differ only by rounding, either way.
        yield bounded(case, error.value, 0, max(1, 1.01 * measurements.recorded(case).value))


NVE = "fix move all nve\n"
AT_REST = 3 * FEW_ATOMS - 3
SMOOTH_FLUID = settled_fluid(4, REPULSION_ONLY) + "\n"

# The longest runs come first, so that the cores finish together.
SECTIONS: dict[str, list[Check]] = {
    "Water": [liquid_water],
    "Drift": [
        partial(drift, precision)
        for drift in (water_drift, fluid_drift)
        for precision in ("double", "mixed")
    ],
    "Equation of state": [partial(equation_of_state, state) for state in NIST_STATES],
    "Volume": [volumes_at_two_pressures, ideal_gas_volume],
    "Kinetic energy": [
        partial(kinetic_energy, "nvt", "fix move all nvt temp 1 1 0.2", AT_REST),
        partial(kinetic_energy, "npt", npt(2), AT_REST),
        partial(kinetic_energy, "temp/csvr", f"{NVE}fix bath all temp/csvr 1 1 0.2 577", AT_REST),
        partial(kinetic_energy, "langevin", f"{NVE}fix bath all langevin 1 1 0.5 577", AT_REST + 3),
        weak_coupling_is_told_apart,
    ],
    "Time step": [
        partial(second_order, "nve", SMOOTH_FLUID + NVE, 0.004),
        partial(second_order, "nvt", SMOOTH_FLUID + "fix move all nvt temp 1 1 0.2", 0.004),
        # Under `iso`, econserve is LAMMPS's, which is not the conserved quantity.
        partial(second_order, "npt", SMOOTH_FLUID + npt(6, "aniso"), 0.004),
        partial(second_order, "water, rattle", settled_water(6, 1e-6, "rattle", steps=300), 4),
    ],
    "PPPM": [partial(pppm_accuracy, name) for name in measurements.CHARGED_SYSTEMS],
}
