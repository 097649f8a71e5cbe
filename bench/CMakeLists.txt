# The kernel benchmarks. Their counting is a library of its own, so that it can be tested.
add_library(duomd_kernel_models STATIC kernels/inventory.c kernels/models.c)
target_include_directories(duomd_kernel_models PUBLIC .)
target_link_libraries(duomd_kernel_models PUBLIC duomd_core)

add_executable(duomd_kernels kernels/main.c)
target_link_libraries(duomd_kernels PRIVATE duomd_kernel_models)
set_target_properties(duomd_kernels PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
