# Every tests/FOLDER/test_NAME.c is a cmocka program, named FOLDER/NAME in CTest.
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(duomd_test_support STATIC ${support_sources})
target_include_directories(duomd_test_support PUBLIC .)
target_link_libraries(duomd_test_support PUBLIC duomd_core PkgConfig::CMOCKA)

file(GLOB unit_tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */test_*.c)
foreach(source ${unit_tests})
  string(REGEX REPLACE "test_(.*)\\.c$" "\\1" name ${source})
  string(REPLACE "/" "_" program test_${name})
  add_executable(${program} ${source})
  target_link_libraries(${program} PRIVATE duomd_test_support)
  add_test(NAME ${name} COMMAND ${program})
  # Tests run side by side, so threads that spin while they wait would starve each other.
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 ENVIRONMENT OMP_WAIT_POLICY=passive)
endforeach()
target_compile_definitions(test_io_restart PRIVATE TEST_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(test_bench_inventory PRIVATE duomd_kernel_models)
target_link_libraries(test_api_duomd PRIVATE MPI::MPI_C)

add_executable(duomd_stand_in stand_in_main.c)
target_link_libraries(duomd_stand_in PRIVATE duomd_test_support)

add_test(NAME reference COMMAND sh -c "\"$0\" help --markdown | diff \"$1\" -" $<TARGET_FILE:duomd>
  ${PROJECT_SOURCE_DIR}/docs/reference.md)

add_subdirectory(fuzz)
include(Scripted.cmake)
