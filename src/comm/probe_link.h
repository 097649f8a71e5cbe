/* Timing messages between two ranks, through the same call that halos use. */
#pragma once

#include "comm/comm.h"

/* On rank 0, fills in half the time of a round trip to `partner` for each size, in bytes. The sizes
 * ascend, and each gets about `seconds`. Collective; the other ranks wait. */
void probe_link(const Comm *comm, int partner, const double *sizes, int count, double seconds,
                double *one_way_seconds);
