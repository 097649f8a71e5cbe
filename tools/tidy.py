#!/usr/bin/env python3
"""Run clang-tidy on C files in parallel: tidy.py BUILD_FOLDER FILE...

Some files are compiled for each precision and instruction set. Each is checked once.
"""

import json
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

DATABASE = "compile_commands.json"
# A third of the analyzer's usual budget for a function, which keeps CI within its time.
BUDGET = ["-Xclang", "-analyzer-config", "-Xclang", "max-nodes=75000"]


def is_clean(database_folder: str, source: str) -> bool:
    command = ["clang-tidy", "--quiet", "-p", database_folder, source]
    command += [f"--extra-arg={word}" for word in BUDGET]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        print(result.stdout + result.stderr, flush=True)
    return result.returncode == 0


def main(build: str, *sources: str) -> int:
    commands = json.loads((Path(build) / DATABASE).read_text())
    first_commands = {command["file"]: command for command in reversed(commands)}
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(os.cpu_count()) as pool:
        (Path(folder) / DATABASE).write_text(json.dumps(list(first_commands.values())))
        clean = list(pool.map(lambda source: is_clean(folder, source), sources))
    print(f"clang-tidy: {sum(clean)} of {len(clean)} files are clean")
    return 0 if all(clean) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
