cmake_minimum_required(VERSION 3.22)
project(duomd VERSION 0.1.0 LANGUAGES C
  DESCRIPTION "molecular dynamics on CPUs and GPUs from LAMMPS input scripts")

option(DUOMD_CUDA "Build the GPU code if nvcc is found" ON)
option(DUOMD_WERROR "Treat compiler warnings as errors" OFF)
option(DUOMD_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(DUOMD_FUZZ "Build the fuzzers, with the sanitizers; needs clang" OFF)
option(DUOMD_TESTS "Build the tests" ON)
set(DUOMD_MPI mpich CACHE STRING "Which MPI to take where several are installed: mpich or openmpi")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_FLAGS_RELEASE "-O2")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(cmake/Dependencies.cmake)
include(cmake/Library.cmake)

add_executable(duomd src/cli/main.c)
target_link_libraries(duomd PRIVATE duomd_core)

# The public functions draw in from duomd_core whatever they need, and none of src/cli.
add_library(duomd_library SHARED src/api/duomd.c)
target_include_directories(duomd_library
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
target_link_libraries(duomd_library PUBLIC MPI::MPI_C PRIVATE duomd_core)
target_link_options(duomd_library PRIVATE
  LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map)
set_target_properties(duomd_library PROPERTIES OUTPUT_NAME duomd EXPORT_NAME duomd
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})

if(DUOMD_SANITIZE)
  set_target_properties(duomd_library PROPERTIES EXCLUDE_FROM_ALL ON)
else()
  include(cmake/Install.cmake)
endif()
add_subdirectory(bench)

if(DUOMD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
