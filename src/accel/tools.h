/* Outside profilers: Nsight, through NVTX, and the libraries that KOKKOS_TOOLS_LIBS names, through
 * the Kokkos Tools interface (github.com/kokkos/kokkos-tools). */
#pragma once

#include <stdbool.h>

/* Starts the tools that the environment asks for. Call tools_detach after a failure too. */
bool tools_attach(void);
/* Has them write their results. Some use MPI for that, so call it before MPI finishes. */
void tools_detach(void);
