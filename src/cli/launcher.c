#include "cli/launcher.h"

#include "base/log.h"
#include "base/memory.h"
#include "base/words.h"

#include <inttypes.h>

/* Where the launchers of Open MPI and of MPICH put the number of ranks. */
static const char *const size_variables[] = {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE"};

static int64_t launched_ranks(void) {
    for (int k = 0; k < COUNT_OF(size_variables); k++) {
        const char *text = getenv(size_variables[k]);
        int64_t ranks = 0;
        if (text && text_to_int64(text, &ranks))
            return ranks;
    }
    return 1;
}

void launcher_check(const Comm *comm) {
    int64_t ranks = launched_ranks();
    if (comm->size == 1 && ranks > 1)
        log_warn(&(Log){.screen = stderr},
                 "the launcher started %" PRId64 " ranks, but each is running alone; for one job, "
                 "use the mpiexec of the MPI that 'duomd --version' names",
                 ranks);
}
