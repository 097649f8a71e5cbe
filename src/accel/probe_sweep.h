/* The arithmetic behind a ProbeStream, for the files that are compiled for each precision. */
#pragma once

#include "accel/probe.h"
#include "accel/variant.h"

typedef struct {
    void *items;
    int multiply_adds;
    double factor, addend;
} SweepArgs;

/* Sweeps this many blocks of each part from the stream's position. They do not pass its end. */
typedef void StreamSweep(const ProbeStream *stream, int blocks);
/* One host thread's share of that. */
typedef void VectorSweep(const SweepArgs *arguments, int blocks);
