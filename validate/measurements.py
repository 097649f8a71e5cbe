"""What is measured alike in duomd and in LAMMPS, whose figures are kept in lammps.json."""

import json
import math
from statistics import fmean

from engine import FOLDER, Engine, Frame, dumping, sampling, system
from estimates import Estimate, estimate

RECORD = FOLDER / "lammps.json"
Figures = dict[str, Estimate]

# The force between two unit charges 1 A apart, in kcal/mol/A. Accuracies are relative to it.
UNIT_FORCE = 332.06371
# With ad, duomd warns that mixed precision cannot reach 1e-6.
ACCURACIES = {"ik": ("1e-3", "1e-4", "1e-5", "1e-6"), "ad": ("1e-3", "1e-4", "1e-5")}
# LAMMPS has no `diff ad` in a tilted box.
CHARGED_SYSTEMS = {
    "water, ik": (system("water", cells=7, accuracy=1e-4), "ik"),
    "ions, ad": (system("ions", tilt=0) + "change_box all ortho\n", "ad"),
    "tilted ions, ik": (system("ions", tilt=8), "ik"),
}


def mean_square_distance(first: Frame, second: Frame) -> float:
    return fmean(math.dist(a, b) ** 2 for a, b in zip(first, second, strict=True))


def liquid_water(engine: Engine) -> Figures:
    """216 molecules at 300 K and 1 atm for 200 ps, with a frame every half picosecond."""
    output = engine.run(f"""{system("water", cells=6, accuracy=1e-4)}
        pair_modify tail yes
        fix rigid all shake 1e-6 50 0 b 1 a 1
        velocity all create 300 2718
        fix move all npt temp 300 300 100 iso 1 1 500
        run 7500
        {sampling(50, "density", "3*pe/atoms")}
        {dumping(250, "oxygen", "xu yu zu")}
        run 100000""")
    frames = output.frames
    # From each frame on, the growth of the mean square displacement between 1 and 4 ps, over 6 t.
    # 1 A^2/ps is 10 in these units.
    diffusion = [
        10 * (mean_square_distance(start, late) - mean_square_distance(start, early)) / (6 * 3)
        for start, early, late in zip(frames, frames[2:], frames[8:], strict=False)
    ]
    density, energy = output.series
    return {
        "density, g/cm³": estimate(fmean, density),
        "energy, kcal/mol": estimate(fmean, energy),
        "diffusion, 1e-5 cm²/s": estimate(fmean, diffusion),
    }


def coulomb_forces(engine: Engine, charges: str, cutoff: float, kspace: str) -> Frame:
    return engine.run(f"""{charges}
        pair_style coul/long {cutoff}
        pair_coeff * *
        pair_modify table 0
        {kspace}
        {dumping(1, "all", "fx fy fz")}
        run 0""").frames[0]


def pppm_errors(engine: Engine, duomd: Engine, name: str) -> Figures:
    """The RMS difference from duomd's converged Ewald sum, over the accuracy asked for."""
    exact_engine = duomd.with_flags("--mode", "cpu", "--precision", "double")
    charges, differentiation = CHARGED_SYSTEMS[name]
    exact = coulomb_forces(exact_engine, charges, 20, "kspace_style ewald 1e-9")
    errors = {}
    for accuracy in ACCURACIES[differentiation]:
        kspace = f"kspace_style pppm {accuracy}\nkspace_modify diff {differentiation}"
        forces = coulomb_forces(engine, charges, 9, kspace)
        error = math.sqrt(mean_square_distance(forces, exact))
        errors[f"{name}, {accuracy}"] = Estimate(error / UNIT_FORCE / float(accuracy))
    return errors


def record(lammps: Engine, duomd: Engine) -> None:
    figures: Figures = {}
    for name in CHARGED_SYSTEMS:
        figures |= pppm_errors(lammps, duomd, name)
    figures |= liquid_water(lammps)
    lines = [
        f'  "{name}": [{figure.value:.6g}, {figure.error:.2g}]' for name, figure in figures.items()
    ]
    RECORD.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


def recorded(name: str) -> Estimate:
    return Estimate(*json.loads(RECORD.read_text(encoding="utf-8"))[name])
