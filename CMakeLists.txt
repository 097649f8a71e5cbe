cmake_minimum_required(VERSION 3.22)
project(duomd VERSION 0.1.0 LANGUAGES C)

option(DUOMD_CUDA "Build the GPU code if nvcc is found" ON)
option(DUOMD_WERROR "Treat compiler warnings as errors" OFF)
option(DUOMD_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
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

add_subdirectory(bench)

if(DUOMD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
