# The tests that run whole programs on input scripts. docs/testing.md describes them.
find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)

set(python ${Python3_EXECUTABLE} -B)
set(cases ${CMAKE_CURRENT_SOURCE_DIR}/cases)
set(duomd $<TARGET_FILE:duomd>)
set(stand_in $<TARGET_FILE:duomd_stand_in>)
set(mpiexec ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG})
# Open MPI refuses root, and more ranks than cores, unless it is told. Other MPIs ignore these.
set(open_mpi_consent OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
  OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe)

# duomd_add_cases(NAME CASES folder... [OPTIONS for run_cases.py] [THREADS n] [ENVIRONMENT A=b...]
#                 COMMAND program argument...)
function(duomd_add_cases name)
  cmake_parse_arguments(PARSE_ARGV 1 test "" THREADS "CASES;OPTIONS;ENVIRONMENT;COMMAND")
  if(NOT test_THREADS)
    set(test_THREADS 1)
  endif()
  list(TRANSFORM test_CASES PREPEND ${cases}/)
  add_test(NAME ${name} COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/scripts/run_cases.py
    ${test_CASES} --serial ${duomd} ${test_OPTIONS} -- ${test_COMMAND})
  set(environment OMP_NUM_THREADS=${test_THREADS} OMP_WAIT_POLICY=passive ${open_mpi_consent}
    ${test_ENVIRONMENT})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" SKIP_RETURN_CODE 77)
  # Ranks spin while they wait, so they get the cores to themselves.
  if(MPIEXEC_EXECUTABLE IN_LIST test_COMMAND)
    set_tests_properties(${name} PROPERTIES PROCESSORS 2)
  endif()
endfunction()

set(all lammps invariant)
# Between them these use every kind of force kernel, list, halo and integrator.
set(few invariant lammps/lj-melt lammps/buckingham-oxide lammps/triclinic-npt lammps/thin-box
  lammps/shrink-wrap lammps/two-dimensions lammps/tip4p-water)

foreach(precision double mixed)
  set(in_precision OPTIONS --precision ${precision})
  duomd_add_cases(cpu/${precision} CASES ${all} ${in_precision} COMMAND ${duomd} --mode cpu)
  foreach(isa baseline avx2 avx512)
    duomd_add_cases(isa/${isa}/${precision} CASES ${few} ${in_precision}
      ENVIRONMENT DUOMD_ISA=${isa} COMMAND ${duomd} --mode cpu)
  endforeach()
endforeach()

duomd_add_cases(threads/3 CASES ${all} THREADS 3 COMMAND ${duomd} --mode cpu)
foreach(ranks 2 3)
  duomd_add_cases(ranks/${ranks} CASES ${all} OPTIONS --says "on ${ranks} procs"
    COMMAND ${mpiexec} ${ranks} ${duomd} --mode cpu)
endforeach()
# Some of its meshes have fewer planes, and some of its systems fewer atoms, than there are ranks.
add_test(NAME ranks/kspace COMMAND ${mpiexec} 3 $<TARGET_FILE:test_kspace_placements>)
add_test(NAME ranks/exchange COMMAND ${mpiexec} 3 $<TARGET_FILE:test_comm_exchange>)
add_test(NAME ranks/migrate COMMAND ${mpiexec} 3 $<TARGET_FILE:test_comm_migrate>)
add_test(NAME ranks/loans COMMAND ${mpiexec} 3 $<TARGET_FILE:test_comm_loans>)
add_test(NAME ranks/library COMMAND ${mpiexec} 2 $<TARGET_FILE:test_api_duomd>)
set_tests_properties(ranks/kspace ranks/exchange ranks/migrate ranks/loans ranks/library PROPERTIES
  ENVIRONMENT "OMP_NUM_THREADS=1;OMP_WAIT_POLICY=passive;${open_mpi_consent}")

# The GPU modes, on `program`. Further arguments are options for run_cases.py.
function(duomd_add_modes prefix program)
  foreach(mode offload reverse-offload homogeneous)
    set(name ${prefix}/${mode})
    set(command ${program} --mode ${mode})
    duomd_add_cases(${name}/double CASES ${all} OPTIONS ${ARGN} COMMAND ${command})
    duomd_add_cases(${name}/mixed CASES ${few} OPTIONS --precision mixed ${ARGN} COMMAND ${command})
    duomd_add_cases(${name}/no-overlap CASES invariant OPTIONS ${ARGN}
      COMMAND ${command} --overlap off)
    duomd_add_cases(${name}/ranks CASES ${few} OPTIONS ${ARGN}
      COMMAND ${mpiexec} 2 ${command} --halo staging)
  endforeach()
  duomd_add_cases(${prefix}/put CASES lammps/lj-melt lammps/triclinic-npt
    OPTIONS --says ": put" ${ARGN} COMMAND ${mpiexec} 2 ${program} --mode homogeneous --halo put)
  duomd_add_cases(${prefix}/steady-step CASES resident OPTIONS ${ARGN}
    COMMAND ${program} --mode homogeneous)
endfunction()

duomd_add_modes(stand-in ${stand_in})
duomd_add_cases(stand-in/auto-halo CASES lammps/tip4p-water OPTIONS --says ": put"
  COMMAND ${mpiexec} 2 ${stand_in} --mode homogeneous)
duomd_add_modes(gpu ${duomd} --needs-gpu)

foreach(ranks 1 2)
  duomd_add_cases(faults/${ranks} CASES faults ENVIRONMENT CUDA_VISIBLE_DEVICES=-1
    COMMAND ${mpiexec} ${ranks} ${duomd})
endforeach()

file(GLOB templates CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/inputs/*.mol)
foreach(template ${templates})
  configure_file(${template} . COPYONLY)
endforeach()
# Only the longest example has a variable `steps`.
file(GLOB examples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/inputs/*.in)
foreach(example ${examples})
  get_filename_component(name ${example} NAME_WE)
  add_test(NAME examples/${name} COMMAND duomd -in ${example} -log none -var steps 4000)
  set_tests_properties(examples/${name} PROPERTIES ENVIRONMENT OMP_NUM_THREADS=1)
endforeach()

set(check_probe ${python} ${CMAKE_CURRENT_SOURCE_DIR}/scripts/check_probe.py)
add_test(NAME probe/alone COMMAND ${check_probe} 1 ${duomd})
add_test(NAME probe/ranks COMMAND ${check_probe} 3 ${mpiexec} 3 ${stand_in})
set_tests_properties(probe/alone probe/ranks PROPERTIES ENVIRONMENT "${open_mpi_consent}")

add_library(logging_tool MODULE tools/logging_tool.c)
target_link_libraries(logging_tool PRIVATE duomd_options)
add_test(NAME profiling COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/scripts/check_profiling.py
  ${stand_in} $<TARGET_FILE:logging_tool> ${mpiexec})
set_tests_properties(profiling PROPERTIES ENVIRONMENT "OMP_NUM_THREADS=1;${open_mpi_consent}")

add_test(NAME compare COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/scripts/test_compare.py
  ${duomd} ${stand_in} ${mpiexec})
set_tests_properties(compare PROPERTIES ENVIRONMENT "OMP_WAIT_POLICY=passive;${open_mpi_consent}")

add_test(NAME batch COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/scripts/test_batch.py
  ${duomd} ${stand_in} ${mpiexec})
add_test(NAME batch/faults COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/scripts/test_faults.py
  ${duomd} ${stand_in} ${mpiexec})
set_tests_properties(batch batch/faults PROPERTIES
  ENVIRONMENT "OMP_NUM_THREADS=1;OMP_WAIT_POLICY=passive;${open_mpi_consent}")

add_test(NAME ranks/spread COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/scripts/test_spread.py
  ${duomd} ${mpiexec})
add_test(NAME ranks/lending COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/scripts/test_lending.py
  ${duomd} ${stand_in} ${mpiexec})
add_test(NAME ranks/cuts COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/scripts/test_cuts.py
  ${duomd} ${stand_in} ${mpiexec})
set_tests_properties(ranks/spread ranks/lending ranks/cuts PROPERTIES PROCESSORS 2
  ENVIRONMENT "OMP_NUM_THREADS=1;${open_mpi_consent}")

add_test(NAME ranks/scaling COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/scripts/test_scaling.py
  ${duomd} ${mpiexec})
set_tests_properties(ranks/scaling PROPERTIES PROCESSORS 2 ENVIRONMENT "${open_mpi_consent}")

add_test(NAME bench/rates COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/scripts/test_rates.py
  ${duomd})
set_tests_properties(bench/rates PROPERTIES ENVIRONMENT "${open_mpi_consent}")

add_test(NAME readers COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/scripts/check_readers.py
  ${mpiexec} 2 ${stand_in} --mode homogeneous)
set_tests_properties(readers PROPERTIES SKIP_RETURN_CODE 77
  ENVIRONMENT "OMP_NUM_THREADS=1;${open_mpi_consent}")

if(NOT DUOMD_SANITIZE)
  # The test builds this itself. The target is here so that the linter knows its flags.
  add_executable(time_reversal ${PROJECT_SOURCE_DIR}/inputs/time-reversal.c)
  target_link_libraries(time_reversal PRIVATE duomd_library m)
  add_test(NAME install COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/scripts/test_install.py
    ${CMAKE_COMMAND} ${PROJECT_BINARY_DIR} ${CMAKE_C_COMPILER} ${mpiexec})
  set_tests_properties(install PROPERTIES ENVIRONMENT "OMP_NUM_THREADS=1;${open_mpi_consent}")
endif()

add_test(NAME validation COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/scripts/test_validation.py ${duomd})
set_tests_properties(validation PROPERTIES
  ENVIRONMENT "PYTHONPATH=${PROJECT_SOURCE_DIR}/validate;${open_mpi_consent}")

add_test(NAME layers COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/scripts/check_layers.py)

if(DUOMD_SANITIZE)
  # The leak check cannot tell our memory from that of plug-ins which MPI has unloaded. Under MPICH
  # only hwloc's PCI plug-in leaks, and it can be left out.
  if(MPI_C_COMPILER MATCHES mpich)
    set(leak_check HWLOC_COMPONENTS=-pci)
  else()
    set(leak_check ASAN_OPTIONS=detect_leaks=0)
  endif()
  get_directory_property(tests TESTS)
  set_property(TEST ${tests} APPEND PROPERTY ENVIRONMENT ${leak_check}
    DUOMD_ISA=${DUOMD_SANITIZED_ISA})
else()
  # Builds everything again with the sanitizers, and runs the unit tests and a cross-section of these.
  cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
  set(left_out
    "^(gpu|batch|bench/rates|examples|validation|isa/(baseline|avx512)|threads|ranks/([23]|scaling)|faults/2|cpu/mixed|stand-in/.*/(double|no-overlap))")
  # These are three tests, since `ctest --build-and-test` builds on one core.
  set(folder ${PROJECT_BINARY_DIR}/sanitized-${DUOMD_MPI})
  add_test(NAME sanitizers/configure COMMAND ${CMAKE_COMMAND} -S ${PROJECT_SOURCE_DIR} -B ${folder}
    -G ${CMAKE_GENERATOR} -DDUOMD_SANITIZE=ON -DDUOMD_CUDA=OFF -DDUOMD_MPI=${DUOMD_MPI}
    -DCMAKE_C_COMPILER=${CMAKE_C_COMPILER} -DPython3_EXECUTABLE=${Python3_EXECUTABLE})
  add_test(NAME sanitizers/build COMMAND ${CMAKE_COMMAND} --build ${folder} --parallel ${cores})
  add_test(NAME sanitizers/run COMMAND ${CMAKE_CTEST_COMMAND} --test-dir ${folder}
    --output-on-failure --no-tests=error --parallel ${cores} -E ${left_out})
  set_tests_properties(sanitizers/configure PROPERTIES FIXTURES_SETUP configured)
  set_tests_properties(sanitizers/build PROPERTIES FIXTURES_REQUIRED configured FIXTURES_SETUP built)
  set_tests_properties(sanitizers/run PROPERTIES FIXTURES_REQUIRED built)
  set_tests_properties(sanitizers/build sanitizers/run PROPERTIES RUN_SERIAL ON TIMEOUT 3000)
endif()
