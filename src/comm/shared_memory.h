/* Windows and flags between the hosts of a node, in POSIX shared memory. Its waits block the
 * caller, and like MPI's have no time-out. */
#pragma once

#include "accel/peer.h"

const PeerBackend *shared_memory_peers(void);
