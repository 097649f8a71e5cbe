# Builds everything under src/ but main.c as the library duomd_core. A file's name says how often it
# is compiled (see accel/variant.h):
#
#   *_real*       once for each precision
#   *_simd.c      once for each instruction set
#   *_kernels.h   as CUDA, as well as by the C files that include it

add_library(duomd_options INTERFACE)
target_include_directories(duomd_options INTERFACE src include)
target_include_directories(duomd_options SYSTEM INTERFACE ${RANDOM123_INCLUDE_DIR})
target_compile_definitions(duomd_options INTERFACE _GNU_SOURCE DUOMD_VERSION="${PROJECT_VERSION}")
# Contraction is off, since `velocity create loop geom` hashes the bits of coordinates. These options
# come before a target's own, so the vector loops can turn it on again.
add_compile_options("$<$<COMPILE_LANGUAGE:C>:-Wall;-Wextra;-ffp-contract=off;-fno-math-errno>")
# The shared headers are C, in which constants of different enums add up without remark.
add_compile_options($<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wno-deprecated-enum-enum-conversion>)
target_link_libraries(duomd_options INTERFACE OpenMP::OpenMP_C PkgConfig::FFTW m ${CMAKE_DL_LIBS})
if(DUOMD_WERROR)
  target_compile_options(duomd_options INTERFACE $<$<COMPILE_LANGUAGE:C>:-Werror>
    $<$<COMPILE_LANGUAGE:CUDA>:-Werror=all-warnings>)
endif()
if(DUOMD_SANITIZE OR DUOMD_FUZZ)
  # Instrumenting the vector loops takes minutes for each instruction set, so only one gets it.
  set(DUOMD_SANITIZED_ISA avx2)
  set(sanitize -fsanitize=address,undefined -fno-sanitize-recover=all)
  set(is_wanted "$<AND:$<COMPILE_LANGUAGE:C>,$<NOT:$<BOOL:$<TARGET_PROPERTY:DUOMD_UNWATCHED>>>>")
  target_compile_options(duomd_options INTERFACE "$<${is_wanted}:${sanitize};-g1>"
    $<$<COMPILE_LANGUAGE:C>:-O1>)
  target_link_options(duomd_options INTERFACE ${sanitize})
endif()
set(instruction_sets baseline avx2 avx512)
if(DUOMD_FUZZ)
  # The vector loops parse nothing, so they are built once, in the quickest way, and answer to the
  # names of the others. UBSAN_OPTIONS decides whether a report ends a fuzzer.
  set(instruction_sets baseline)
  target_compile_definitions(duomd_options INTERFACE _avx2=_baseline _avx512=_baseline)
  target_compile_options(duomd_options INTERFACE $<IF:${is_wanted},-fsanitize-recover=undefined,-O0>)
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c)
list(FILTER sources EXCLUDE REGEX "cli/main\\.c$")
if(DUOMD_HAS_CUDA)
  target_compile_definitions(duomd_options INTERFACE DUOMD_HAS_CUDA)
  file(GLOB_RECURSE cuda_sources CONFIGURE_DEPENDS src/*.cu)
  file(GLOB_RECURSE kernel_headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/src
    src/*_kernels.h)
  # nvcc takes a second to start, so the headers of a folder share a file. Those that are built for
  # each precision take long, and each has its own.
  foreach(header ${kernel_headers})
    if(header MATCHES "_real_")
      string(REGEX REPLACE "\\.h$" ".cu" wrapper ${header})
    else()
      get_filename_component(folder ${header} DIRECTORY)
      set(wrapper ${folder}/kernels.cu)
    endif()
    string(APPEND includes_of_${wrapper} "#include \"${header}\"\n")
    list(APPEND wrappers ${wrapper})
  endforeach()
  list(REMOVE_DUPLICATES wrappers)
  foreach(wrapper ${wrappers})
    file(CONFIGURE OUTPUT kernels/${wrapper} CONTENT "${includes_of_${wrapper}}")
    list(APPEND cuda_sources ${PROJECT_BINARY_DIR}/kernels/${wrapper})
  endforeach()
  list(APPEND sources ${cuda_sources})
endif()

# The same objects go into the program and into the shared library. With their symbols hidden, the
# code is that of a position-independent program.
set(shareable POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden CUDA_VISIBILITY_PRESET hidden)

add_library(duomd_core STATIC)
set_target_properties(duomd_core PROPERTIES ${shareable})
target_link_libraries(duomd_core PUBLIC duomd_options ${hdf5_library} ZLIB::ZLIB PNG::PNG
  PRIVATE MPI::MPI_C Threads::Threads JPEG::JPEG)

set(flags_baseline "")
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(flags_avx2 -mavx2 -mfma)
  set(flags_avx512 ${flags_avx2} -mavx512f -mavx512dq -mavx512vl -mavx512bw)
endif()

# Adds the sources to duomd_core, compiled for one precision and instruction set; either may be "any".
function(duomd_add_variant precision isa)
  if(NOT ARGN)
    return()
  endif()
  set(variant duomd_${precision}_${isa})
  add_library(${variant} OBJECT ${ARGN})
  set_target_properties(${variant} PROPERTIES ${shareable})
  target_link_libraries(${variant} PRIVATE duomd_options)
  if(NOT precision STREQUAL any)
    string(TOUPPER ${precision} name)
    target_compile_definitions(${variant} PRIVATE DUOMD_${name})
  endif()
  if(NOT isa STREQUAL any)
    target_compile_definitions(${variant} PRIVATE DUOMD_ISA=_${isa})
    target_compile_options(${variant} PRIVATE ${flags_${isa}} -ffp-contract=fast -fno-trapping-math
      -Wno-psabi)
    if(NOT isa STREQUAL DUOMD_SANITIZED_ISA)
      set_property(TARGET ${variant} PROPERTY DUOMD_UNWATCHED ON)
    endif()
  endif()
  target_sources(duomd_core PRIVATE $<TARGET_OBJECTS:${variant}>)
endfunction()

foreach(source ${sources})
  get_filename_component(name ${source} NAME)
  set(kind "")
  if(name MATCHES "_real[_.]")
    string(APPEND kind _real)
  endif()
  if(name MATCHES "_simd\\.c$")
    string(APPEND kind _simd)
  endif()
  list(APPEND files${kind} ${source})
endforeach()

target_sources(duomd_core PRIVATE ${files})
set(cuda "none")
if(DUOMD_HAS_CUDA)
  list(JOIN CMAKE_CUDA_ARCHITECTURES " " architectures)
  set(cuda "${CMAKE_CUDA_COMPILER_VERSION} for ${architectures}")
endif()
set_property(SOURCE src/cli/version.c PROPERTY COMPILE_DEFINITIONS DUOMD_CUDA="${cuda}"
  DUOMD_COMPILER="${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}")
foreach(precision mixed double)
  duomd_add_variant(${precision} any ${files_real})
endforeach()
foreach(isa ${instruction_sets})
  duomd_add_variant(any ${isa} ${files_simd})
  duomd_add_variant(mixed ${isa} ${files_real_simd})
  duomd_add_variant(double ${isa} ${files_real_simd})
endforeach()
