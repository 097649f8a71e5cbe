/* The stand-in device's windows and flags, over POSIX shared memory.
 *
 * A put runs as early as the rules allow, and its receiver reads it as late, so a buffer that is
 * reused too soon gives wrong numbers. */
#pragma once

#include "accel/peer.h"

const PeerBackend *stand_in_peers(void);
/* Forgets that a wait has given up. */
void stand_in_peers_clear_alarm(void);
