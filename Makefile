# The front door to CMake and CTest.
#
#   make            build build/duomd
#   make run        install missing packages, build, run an example, and compare the modes on it
#   make test       install missing packages, build, and run every test
#   make validate   install missing packages, build, and check the physics; MODE=homogeneous on a GPU
#   make install    install missing packages, build, and install under PREFIX (/usr/local)
#   make package    install missing packages, build, and make build/duomd_*.deb
#   make bench      build build/duomd_kernels, the kernel benchmarks
#   make fuzz       install clang, build the fuzzers, and run each for FUZZ_SECONDS
#   make lint       check the format, and run the linters
#   make reference  write docs/reference.md from the command tables
#   make format     format the sources
#   make clean      remove the build
#
# MPI=openmpi takes Open MPI instead of MPICH. CMAKE_FLAGS passes options such as -DDUOMD_CUDA=OFF.
# TESTS picks tests by a regular expression, and FUZZERS picks fuzzers by name.

# Ubuntu 24.04's MPICH starts every rank as a job of its own (Launchpad bug 2072338).
MPI ?= $(if $(shell grep -sx UBUNTU_CODENAME=noble /etc/os-release),openmpi,mpich)
BUILD ?= build
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
CMAKE_FLAGS ?=
TESTS ?= .
MODE ?= cpu
PRECISION ?= mixed
PREFIX ?= /usr/local
FUZZERS ?=
FUZZ_SECONDS ?= 600

MPI_PACKAGES_mpich := mpich libmpich-dev
MPI_PACKAGES_openmpi := openmpi-bin libopenmpi-dev
PACKAGES := build-essential cmake pkg-config $(MPI_PACKAGES_$(MPI)) libfftw3-dev librandom123-dev \
	libhdf5-dev zlib1g-dev libpng-dev libjpeg-dev libcmocka-dev python3 lammps-data
ifndef MPI_PACKAGES_$(MPI)
$(error MPI must be mpich or openmpi, not '$(MPI)')
endif

FORMATTED = $(shell find include src inputs tests bench -name '*.[ch]' -o -name '*.cu' -o -name '*.cuh')
TIDIED = $(shell find src inputs tests bench -name '*.c')

MAKEFLAGS += --no-print-directory
.NOTPARALLEL:
.PHONY: all packages configure run test validate installable install package bench fuzz reference \
	lint format clean

all: configure
	cmake --build $(BUILD) --parallel $(JOBS) --target duomd

packages:
	@tools/install-packages $(PACKAGES)

# CMake remembers the MPI that it found, so a change of MPI starts its cache afresh.
configure:
	@grep -qsx 'DUOMD_MPI:STRING=$(MPI)' $(BUILD)/CMakeCache.txt || rm -f $(BUILD)/CMakeCache.txt
	cmake -S . -B $(BUILD) -DDUOMD_MPI=$(MPI) $(CMAKE_FLAGS)

run: packages all
	$(BUILD)/duomd -in inputs/molten-salt.in -log $(BUILD)/molten-salt.log
	$(BUILD)/duomd compare -in inputs/molten-salt.in --steps 100

test: packages configure
	cmake --build $(BUILD) --parallel $(JOBS)
	ctest --test-dir $(BUILD) --parallel $(JOBS) --output-on-failure --no-tests=error -R '$(TESTS)'

validate: packages all
	python3 -B validate/validate.py $(BUILD)/duomd --mode $(MODE) --precision $(PRECISION) --jobs $(JOBS)

installable: packages configure
	cmake --build $(BUILD) --parallel $(JOBS) --target duomd duomd_library

install: installable
	cmake --install $(BUILD) --prefix '$(abspath $(PREFIX))'

package: installable
	@tools/install-packages file
	cd $(BUILD) && cpack

bench: configure
	cmake --build $(BUILD) --parallel $(JOBS) --target duomd_kernels

fuzz: packages
	@tools/install-packages clang libclang-rt-dev libomp-dev llvm
	cmake -S . -B $(BUILD)/fuzz -DDUOMD_MPI=$(MPI) -DDUOMD_FUZZ=ON -DDUOMD_CUDA=OFF \
		-DCMAKE_C_COMPILER=clang $(CMAKE_FLAGS)
	cmake --build $(BUILD)/fuzz --parallel $(JOBS) --target duomd_fuzzers
	tests/fuzz/run.py $(BUILD)/fuzz $(FUZZ_SECONDS) $(FUZZERS)

reference: all
	$(BUILD)/duomd help --markdown > docs/reference.md

lint: configure
	clang-format --dry-run --Werror $(FORMATTED)
	ruff format --check
	ruff check
	mypy
	tools/tidy.py $(BUILD) $(TIDIED)

format:
	clang-format -i $(FORMATTED)
	ruff format

clean:
	rm -rf $(BUILD)
