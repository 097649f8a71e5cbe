# Finds MPI, OpenMP, FFTW, Random123, the libraries of the file formats and, if it is there, CUDA.

# Debian installs each MPI's wrappers under a suffix; elsewhere the plain names are taken.
find_program(MPI_C_COMPILER NAMES mpicc.${DUOMD_MPI} mpicc)
find_program(MPIEXEC_EXECUTABLE NAMES mpiexec.${DUOMD_MPI} mpiexec)
find_package(MPI REQUIRED COMPONENTS C)
find_package(OpenMP REQUIRED COMPONENTS C)
find_package(PkgConfig REQUIRED)
pkg_check_modules(FFTW REQUIRED IMPORTED_TARGET fftw3 fftw3f)
find_path(RANDOM123_INCLUDE_DIR Random123/philox.h REQUIRED)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
find_package(PNG REQUIRED)
find_package(JPEG REQUIRED)

# Only one rank uses HDF5. Debian's serial build is asked for by name, since plain `hdf5` may be a
# parallel one that links another MPI.
pkg_check_modules(SERIAL_HDF5 QUIET IMPORTED_TARGET hdf5-serial)
if(SERIAL_HDF5_FOUND)
  set(hdf5_library PkgConfig::SERIAL_HDF5)
else()
  find_package(HDF5 REQUIRED COMPONENTS C)
  set(hdf5_library HDF5::HDF5)
endif()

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
