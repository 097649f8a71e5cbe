# Every fuzz_NAME.c is a libFuzzer program. Without DUOMD_FUZZ they are compiled but not linked.
find_file(LANDLOCK_HEADER linux/landlock.h)
if(NOT LANDLOCK_HEADER AND NOT DUOMD_FUZZ)
  return()
endif()
file(GLOB harnesses CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} fuzz_*.c)
add_library(duomd_fuzz_support OBJECT confinement.c harness.c mutator.c rations.c)
target_link_libraries(duomd_fuzz_support PUBLIC duomd_core)
if(NOT DUOMD_FUZZ)
  target_sources(duomd_fuzz_support PRIVATE ${harnesses})
  return()
endif()

# The variants of duomd_core are targets of their own, and stay without coverage.
target_compile_options(duomd_core PRIVATE -fsanitize-coverage=inline-8bit-counters,pc-table
  -fsanitize-coverage-ignorelist=${CMAKE_CURRENT_SOURCE_DIR}/uncovered.txt -fno-builtin-strcmp
  -fno-builtin-strncmp)

# Each line WRAP(function) has the linker send that function's callers to a wrapper.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS rations.c)
file(STRINGS rations.c wrapped REGEX "^WRAP\\(")
list(TRANSFORM wrapped REPLACE "^WRAP\\(([a-z_0-9]+).*" "LINKER:--wrap=\\1")

add_custom_target(duomd_fuzzers)
foreach(source ${harnesses})
  get_filename_component(program ${source} NAME_WE)
  add_executable(${program} ${source})
  target_link_libraries(${program} PRIVATE duomd_fuzz_support)
  target_link_options(${program} PRIVATE -fsanitize=fuzzer ${wrapped})
  add_dependencies(duomd_fuzzers ${program})
endforeach()
