"""Install a build, move the tree, and use it: test_install.py CMAKE BUILD CC MPIEXEC -n"""

import os
import re
import shlex
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

CMAKE, BUILD, CC, *MPIEXEC = sys.argv[1:]
# Like a C++ project, it does not ask for the language C.
CONSUMER = """cmake_minimum_required(VERSION 3.22)
project(consumer NONE)
find_package(duomd 0.1 REQUIRED)
add_executable(consumer {source})
target_link_libraries(consumer duomd::duomd m)
"""


def output_of(*command: str | Path) -> str:
    result = subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)
    if result.returncode != 0:
        raise AssertionError(f"{command} failed:\n{result.stdout}{result.stderr}")
    return result.stdout


class Installation(unittest.TestCase):
    prefix: Path
    example: Path

    @classmethod
    def setUpClass(cls) -> None:
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        os.chdir(folder.name)
        output_of(CMAKE, "--install", BUILD, "--prefix", Path.cwd() / "first")
        cls.prefix = Path("first").rename(Path.cwd() / "moved")
        cls.example = cls.prefix / "share/duomd/examples/time-reversal.c"

    def find(self, name: str) -> Path:
        return next(self.prefix.rglob(name))

    def test_the_version_names_what_it_was_built_with(self) -> None:
        self.assertRegex(
            output_of(self.prefix / "bin/duomd", "--version"),
            r"^duomd \d.*\nCompiler: \w+ \d.*\nMPI: .*\d.*\nCUDA: (none|\d.* for \w.*)\n$",
        )

    def test_the_man_page_has_every_option(self) -> None:
        listed = re.findall(r"(?m)^  (-[\w-]+)", output_of(self.prefix / "bin/duomd", "--help"))
        page = self.find("duomd.1").read_text().replace("\\-", "-")
        self.assertEqual(re.findall(r"(?m)^\.B (-[\w-]+)", page), listed)

    def test_the_library_exports_the_header_and_nothing_else(self) -> None:
        declared = re.findall(r"(?m)^\w.*\b(duomd_\w+)\(", self.find("duomd.h").read_text())
        symbols = output_of("nm", "--dynamic", "--defined-only", self.find("libduomd.so"))
        self.assertCountEqual([line.split()[-1] for line in symbols.splitlines()], declared)

    def test_the_example_builds_with_pkg_config(self) -> None:
        flags = output_of("pkg-config", "--cflags", "--libs", self.find("duomd.pc"))
        output_of(CC, self.example, *shlex.split(flags), "-lm", "-o", "example")
        self.assertIn("returned to within", output_of(*MPIEXEC, "2", "./example"))

    def test_the_example_builds_with_cmake(self) -> None:
        Path("CMakeLists.txt").write_text(CONSUMER.format(source=self.example))
        found_in = f"-DCMAKE_PREFIX_PATH={self.prefix}"
        output_of(CMAKE, "-S", ".", "-B", "build", found_in, f"-DCMAKE_C_COMPILER={CC}")
        output_of(CMAKE, "--build", "build")
        self.assertIn("returned to within", output_of("build/consumer"))


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
