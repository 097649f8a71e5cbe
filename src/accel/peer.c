#include "accel/peer.h"

#include "base/error.h"

void peer_check(void) {
    int rank = device() && device()->peer ? device()->peer->late_rank() : -1;
    if (rank >= 0)
        error_fatal("the GPU timed out waiting for the halo of rank %d; if that rank is just slow, "
                    "raise --halo-timeout or use --halo staging",
                    rank);
}
