"""Running the scripts of tests/batch in scratch folders, for test_batch.py and test_faults.py."""

import gzip
import re
import shutil
import struct
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

DUOMD, STAND_IN, *MPIEXEC = sys.argv[1:]
TESTS = Path(__file__).resolve().parents[1]
STOPPED = 75
DEVICE = [STAND_IN, "--mode", "homogeneous"]
CPU = [DUOMD, "--mode", "cpu"]


def contents(path: Path) -> str:
    """An output file as text; of a log, the rows of its tables."""
    if path.suffix == ".gz":
        return gzip.decompress(path.read_bytes()).decode()
    if path.suffix == ".dcd":
        data = path.read_bytes()
        return f"{len(data)} {struct.unpack_from('4i', data, 8)}"
    if path.suffix == ".h5":
        if not shutil.which("h5dump"):
            return ""
        return subprocess.check_output(["h5dump", "-y", path.name], cwd=path.parent, text=True)
    if path.suffix == ".lammps":
        rows = re.findall(r"^ +(?:Step|\d+ +-?\d)[-+.\w \[\]]*$", path.read_text(), re.MULTILINE)
        return "\n".join(rows)
    return path.read_text()


class Job:
    def __init__(self, test: unittest.TestCase, script: str = "") -> None:
        """`script` becomes the file `in`."""
        folder = tempfile.TemporaryDirectory()
        test.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        for path in [*(TESTS / "batch").glob("*.in"), TESTS.parent / "inputs" / "water.mol"]:
            shutil.copy(path, self.folder)
        (self.folder / "in").write_text(script)
        self.checkpoint = self.folder / "job.ck"

    def start(self, *words: str, stdin: int = subprocess.DEVNULL) -> subprocess.Popen[str]:
        return subprocess.Popen(
            [*words, "--tune", "off"],
            cwd=self.folder,
            stdin=stdin,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    def run(self, *words: str, status: int = 0) -> str:
        process = self.start(*words)
        screen = process.communicate()[0]
        assert process.returncode == status, f"status {process.returncode}\n{screen}"
        return screen

    def finish(self, *words: str, every: int, status: int = 0) -> str:
        options = ["--checkpoint", "job.ck", "--checkpoint-every", f"{every}steps"]
        return self.run(*words, *options, status=status)

    def go_back(self) -> None:
        """As if the job had been killed just before it was done."""
        (self.folder / "job.ck.previous").replace(self.checkpoint)

    def wait_for(self, pattern: str, process: subprocess.Popen[str]) -> None:
        while not any(self.folder.glob(pattern)) and process.poll() is None:
            time.sleep(0.0005)

    def outputs(self) -> dict[str, str]:
        kinds = {".out", ".gz", ".dcd", ".h5", ".lammps"}
        return {path.name: contents(path) for path in self.folder.iterdir() if path.suffix in kinds}
