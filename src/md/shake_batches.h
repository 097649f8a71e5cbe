/* SHAKE on the host. SETTLE is one long chain of roots and quotients, so it takes a batch of
 * clusters at a time, as vectors. */
#pragma once

#include "accel/variant.h"

/* The `run_range` of a Kernel whose arguments are HoldArgs, without and with the virial. */
typedef void ShakeRange(const void *arguments, int first, int end, double *virial);
DECLARE_PER_ISA(ShakeRange, shake_in_batches);
DECLARE_PER_ISA(ShakeRange, shake_and_tally_in_batches);
