#include "cli/version.h"

#include "comm/comm.h"

#include <duomd.h>
#include <stdlib.h>

/* cmake/Library.cmake defines DUOMD_COMPILER and DUOMD_CUDA for this file alone. */
void version_print(Log *log) {
    char *mpi = comm_library_name();
    log_printf(log, "duomd %s\nCompiler: %s\nMPI: %s\nCUDA: %s\n", duomd_version(), DUOMD_COMPILER,
               mpi, DUOMD_CUDA);
    free(mpi);
}
