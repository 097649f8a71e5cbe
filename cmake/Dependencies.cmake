# Finds MPI, OpenMP, FFTW, Random123 and, if it is there, CUDA.

# Debian installs each MPI's wrappers under a suffix; elsewhere the plain names are taken.
find_program(MPI_C_COMPILER NAMES mpicc.${DUOMD_MPI} mpicc)
find_program(MPIEXEC_EXECUTABLE NAMES mpiexec.${DUOMD_MPI} mpiexec)
find_package(MPI REQUIRED COMPONENTS C)
find_package(OpenMP REQUIRED COMPONENTS C)
find_package(PkgConfig REQUIRED)
pkg_check_modules(FFTW REQUIRED IMPORTED_TARGET fftw3 fftw3f)
find_path(RANDOM123_INCLUDE_DIR Random123/philox.h REQUIRED)

if(DUOMD_CUDA)
  include(CheckLanguage)
  check_language(CUDA)
endif()
if(DUOMD_CUDA AND CMAKE_CUDA_COMPILER)
  set(DUOMD_HAS_CUDA ON)
  # Machine code for Hopper, and PTX that the driver compiles for anything from Turing on.
  set(CMAKE_CUDA_ARCHITECTURES 75-virtual 90-real CACHE STRING "GPU architectures")
  set(CMAKE_CUDA_STANDARD 20)
  set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
  enable_language(CUDA)
  find_package(CUDAToolkit REQUIRED)
endif()
