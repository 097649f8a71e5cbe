"""Commands that no rank can do alone write the same files on three ranks as on one.

Usage: test_spread.py DUOMD MPIEXEC RANKS_FLAG
"""

import gzip
import random
import subprocess
import sys
import tempfile
import unittest
from itertools import pairwise
from pathlib import Path
from typing import Any

try:
    import h5py
except ImportError:
    h5py = None

DUOMD, *MPIEXEC = sys.argv[1:]
SIDE = 12
FAR_IDS = 2**33
PART_ATOMS = 2**16

MOLECULAR = """
atom_style molecular
special_bonds lj 0 0.3 0.7 angle yes dihedral yes
"""

# The energy depends on every special pair.
ENERGY = """
pair_style lj/cut 3
pair_coeff * * 1 0.01
pair_coeff 1 1 1e-3 0.5
bond_style zero
bond_coeff *
angle_style zero
angle_coeff *
dihedral_style zero
dihedral_coeff *
comm_modify cutoff 5
run 0 post no
print "$(evdwl:%.9g)" append energy.out
"""


def chains(first_id: int, has_network: bool) -> str:
    """A data file of coiled chains with shuffled ids and no image flags. A network is a chain that
    closes through the box."""
    chance = random.Random(1)
    positions: list[list[float]] = []
    paths = []
    for length in [1, 2, 3, 5, 8, 40, 300] * 3:
        point = [chance.uniform(0, SIDE) for _ in range(3)]
        paths.append(list(range(len(positions), len(positions) + length)))
        for _ in range(length):
            point = [(x + chance.uniform(-0.7, 0.7)) % SIDE for x in point]
            positions.append(point)
    if has_network:
        ring = list(range(len(positions), len(positions) + SIDE))
        positions += [[k + 0.5, 1, 1] for k in range(SIDE)]
        paths.append(ring + ring[:1])
    ids = chance.sample(range(first_id, first_id + 4 * len(positions)), len(positions))
    bonds = [list(pair) for path in paths for pair in pairwise(path)]
    terms = {
        "bond": [pair[:: chance.choice([1, -1])] for pair in bonds],
        "angle": [path[k : k + 3] for path in paths for k in range(0, len(path) - 2, 2)],
        "dihedral": [path[k : k + 4] for path in paths for k in range(0, len(path) - 3, 3)],
    }
    lines = ["chains", f"{len(ids)} atoms", "2 atom types"]
    for kind, listed in terms.items():
        lines += [f"{len(listed)} {kind}s", f"2 {kind} types"]
    lines += [f"0 {SIDE} {axis}lo {axis}hi" for axis in "xyz"]
    lines += ["Masses", "1 1", "2 2", "Atoms"]
    for atom, (x, y, z) in enumerate(positions):
        lines.append(f"{ids[atom]} {atom // 7} {1 + atom % 2} {x} {y} {z}")
    for kind, listed in terms.items():
        chance.shuffle(listed)
        lines.append(f"{kind.title()}s")
        lines += [f"1 1 {' '.join(str(ids[atom]) for atom in term)}" for term in listed]
    return "\n".join(lines) + "\n"


def contents(path: Path) -> Any:
    """What a file says, however it is packed. Without h5py, an H5MD file says nothing."""
    if path.suffix == ".gz":
        return gzip.decompress(path.read_bytes())
    if path.suffix != ".h5md":
        return path.read_bytes()
    if not h5py:
        return None
    with h5py.File(path) as file:
        names: list[str] = []
        file.visit(names.append)
        return {n: file[n][()].tobytes() for n in names if isinstance(file[n], h5py.Dataset)}


def run(script: str, data: str, launcher: list[str]) -> dict[str, Any]:
    """The files with .out in their names that a script writes."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "script").write_text(script)
        (folder / "data").write_text(data)
        options = ["-in", "script", "--mode", "cpu", "--precision", "double", "--tune", "off"]
        done = subprocess.run(
            [*launcher, DUOMD, *options], cwd=folder, capture_output=True, text=True, check=False
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return {path.name: contents(path) for path in folder.glob("*.out*")}


class Spread(unittest.TestCase):
    def compare(self, script: str, data: str = "") -> dict[str, Any]:
        alone, spread = (run(script, data, launcher) for launcher in ([], [*MPIEXEC, "3"]))
        self.assertEqual(alone.keys(), spread.keys())
        self.assertEqual([name for name in sorted(alone) if alone[name] != spread[name]], [])
        return alone

    def test_ids_beyond_32_bits_pass_through_every_kind_of_file(self) -> None:
        data = chains(FAR_IDS, has_network=True)
        files = self.compare(
            f"""{MOLECULAR}
            read_data data
            write_data read.out nocoeff
            write_dump all custom dump.out id modify sort id header no
            {ENERGY}
            write_restart restart
            clear
            read_restart restart
            write_data restarted.out nocoeff
            {ENERGY}
            """,
            data,
        )
        atoms = data.split("Atoms\n")[1].split("Bonds")[0].splitlines()
        ids = sorted(int(row.split()[0]) for row in atoms)
        self.assertEqual([int(word) for word in files["dump.out"].split()], ids)
        self.assertEqual(files["read.out"], files["restarted.out"])
        self.assertEqual(*files["energy.out"].split())

    def test_molecules_are_edited_alike(self) -> None:
        self.compare(
            f"""{MOLECULAR}
            read_data data
            replicate 2 1 1
            write_data whole.out nocoeff
            region left block 0 9 INF INF INF INF
            group left region left
            set region left bond 2 dihedral 2
            reset_atoms mol left
            reset_atoms image all
            write_data reset.out nocoeff
            delete_atoms overlap 0.4 left all bond yes
            delete_atoms random fraction 0.02 no all NULL 7 bond yes mol yes
            displace_atoms all move 0.2 0.2 0.2
            read_data data add append
            write_data deleted.out nocoeff
            reset_atoms id
            reset_atoms mol all compress no single yes
            write_data renumbered.out nocoeff
            {ENERGY}
            """,
            chains(1, has_network=False),
        )

    def test_a_network_is_replicated_alike(self) -> None:
        self.compare(
            f"{MOLECULAR}read_data data\nreplicate 3 1 2\nwrite_data data.out nocoeff\n{ENERGY}",
            chains(1, has_network=True),
        )

    def test_files_that_are_written_in_parts_are_alike(self) -> None:
        files = self.compare(
            f"""{MOLECULAR}
            read_data data
            replicate 4 4 4
            write_data data.out nocoeff
            write_dump all custom ties.out id type mol modify sort -2
            write_dump all cfg cfg*.out mass type xs ys zs
            dump 1 all dcd 1 dcd.out
            dump 2 all xyz 1 xyz*.out
            dump 3 all atom 1 atom.out.gz
            dump 4 all h5md 1 frames.out.h5md position image species
            bond_style zero
            bond_coeff *
            angle_style zero
            angle_coeff *
            dihedral_style zero
            dihedral_coeff *
            comm_modify cutoff 5
            run 1
            """,
            chains(1, has_network=False),
        )
        self.assertGreater(int(files["xyz1.out"].split()[0]), PART_ATOMS)

    def test_pictures_are_alike(self) -> None:
        """The last two are drawn in parts. Seen from above, copies of an atom tie in depth."""
        files = self.compare(
            f"""{MOLECULAR}
            read_data data
            region left block 0 5 INF INF INF INF
            group left region left
            group nobody id 0
            write_dump left image left.out x type size 200 200 bond atom atom fsaa yes
            write_dump nobody image empty.out x type size 200 200
            replicate 4 4 4
            write_dump all image sticks.out id type size 200 200 zoom 4 atom no bond type 0.3
            write_dump all image balls.out id type size 200 200 view 0 0 adiam 13 bond none none
            """,
            chains(1, has_network=True),
        )
        self.assertEqual(len(set(files.values())), 4)

    def test_reaxff_reports_are_alike(self) -> None:
        """Carbon chains run through all bricks, among enough hydrogen for reports in parts."""
        files = self.compare(
            """
            units real
            atom_style charge
            lattice custom 1 a1 1.3 0 0 a2 0 130 0 a3 0 0 130 basis 0 0.05 0.05 spacing 1.3 1 1
            region box block 0 330 0 429 0 429
            create_box 2 box
            mass 1 12
            mass 2 1
            create_atoms 1 box
            lattice custom 13 basis 0.98 0 0 basis 0.035 0 0
            create_atoms 2 box
            group most id 200:1000000
            pair_style reaxff NULL checkqeq no
            pair_coeff * * ffield.reax.cho C H
            neighbor 0.1 bin
            fix bonds all reaxff/bonds 1 bonds.out
            fix species most reaxff/species 1 1 1 species.out position 1 positions.out
            run 0
            """
        )
        heading, counts = (line.split() for line in files["species.out"].splitlines())
        self.assertEqual(heading[4:], [b"C131", b"C330", b"H2"])
        self.assertEqual([int(count) for count in counts[3:]], [1, 15, 33**3])
        self.assertGreater(files["bonds.out"].count(b"\n"), PART_ATOMS)

    def test_molecules_are_packed_alike(self) -> None:
        """There are several batches of tries, and some molecules find no place."""
        files = self.compare(
            """
            atom_style molecular
            region box prism 0 20 0 20 0 20 3 0 0
            create_box 1 box bond/types 1 extra/bond/per/atom 1 extra/special/per/atom 1
            mass * 1
            molecule pair data
            create_atoms 1 random 100 4 NULL
            create_atoms 0 random 3000 5 NULL mol pair 6 overlap 1 maxtry 3
            write_data packed.out nocoeff
            """,
            "pair\n2 atoms\n1 bonds\n\nCoords\n\n1 0 0 0\n2 1 0 0\n\n"
            "Types\n\n1 1\n2 1\n\nBonds\n\n1 1 1 2\n",
        )
        bonds = next(line for line in files["packed.out"].splitlines() if line.endswith(b" bonds"))
        self.assertTrue(1000 < int(bonds.split()[0]) < 3000)

    def test_overlaps_in_a_long_box_are_deleted_alike(self) -> None:
        """Each rank judges several slabs."""
        for boundary in "pf":
            files = self.compare(
                f"""
                boundary p p {boundary}
                region box block 0 3 0 3 0 150
                create_box 1 box
                mass 1 1
                create_atoms 1 random 3000 5 NULL
                delete_atoms overlap 0.6 all all compress no
                write_dump all custom left.out id modify sort id header no
                """
            )
            self.assertTrue(1000 < len(files["left.out"].split()) < 2000)

    def test_atoms_are_created_and_deleted_alike(self) -> None:
        self.compare(
            """
            lattice fcc 1
            region box prism 0 1 0 1 0 1 0.5 0 0
            create_box 2 box
            mass * 1
            create_atoms 1 box
            replicate 7 6 5
            create_atoms 2 random 300 5 NULL overlap 0.6 maxtry 4
            variable x internal 0
            variable near equal v_x<3
            create_atoms 2 random 50 6 NULL overlap 0.5 var near set x x
            create_atoms 2 box var near set x x
            group two type 2
            delete_atoms random fraction 0.2 no all NULL 7 compress no
            delete_atoms overlap 0.7 all two compress no
            delete_atoms random fraction 0.1 no all NULL 8
            velocity two create 1 9 mom no
            write_dump all custom deleted.out id type x y z vx modify sort id
            reset_atoms id sort yes
            write_dump all custom sorted.out id type x y z modify sort -3
            """
        )


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
