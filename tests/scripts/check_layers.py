"""Check that includes point only to earlier folders, and that MPI and CUDA stay in their places."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

LAYERS = (
    "base accel system comm neigh pair bonded kspace md measure setup io script api cli".split()
)
SOURCES = Path(__file__).resolve().parents[2] / "src"

# What only one folder may use. The public interface takes an MPI_Comm, which it hands to comm.
CONFINED = {
    "comm": re.compile(r"\bMPI_(?!Comm\b)[A-Z]\w*|<mpi\.h>"),
    "accel": re.compile(r"\b(?:cuda|cufft)[A-Z]\w*\s*\(|<cuda_runtime\.h>|<cufft\.h>"),
}


def violations(path: Path) -> Iterator[str]:
    layer = path.relative_to(SOURCES).parts[0]
    if layer not in LAYERS:
        yield f"the folder {layer} has no place in the order"
        return
    code = re.sub(r"/\*.*?\*/", "", path.read_text(), flags=re.DOTALL)
    allowed = LAYERS[: LAYERS.index(layer) + 1]
    for header in re.findall(r'^#\s*include "(.*)"', code, re.MULTILINE):
        if header.split("/")[0] not in allowed:
            yield f"{layer} may not include {header}"
    for owner, pattern in CONFINED.items():
        if layer != owner:
            for use in pattern.findall(code):
                yield f"only {owner} may use {use}"


def main() -> int:
    paths = sorted(
        path for path in SOURCES.rglob("*") if path.suffix in {".c", ".h", ".cu", ".cuh"}
    )
    found = [f"{path}: {violation}" for path in paths for violation in violations(path)]
    print(*found, f"{len(paths)} files, {len(found)} violations", sep="\n")
    return 1 if found or not paths else 0


if __name__ == "__main__":
    sys.exit(main())
