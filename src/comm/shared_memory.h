/* Windows and flags between the hosts of a node, in POSIX shared memory. It has no `await`, since a
 * host waits with comm_await_count(). */
#pragma once

#include "accel/peer.h"

const PeerBackend *shared_memory_peers(void);
