/* One step of a trace, flattened so that each lane does one thing at a time. */
#pragma once

#include "accel/trace.h"
#include "md/fix.h"

enum { BAR_NAME_SIZE = 64 };

typedef struct {
    char name[BAR_NAME_SIZE];
    Lane lane;
    ActivityKind kind;
    Phase phase;       /* that launched it */
    double start, end; /* seconds from the start of the step */
    size_t bytes;
} TimelineBar;

/* All zero is none. */
typedef struct {
    int64_t step;
    double seconds;
    TimelineBar *bars; /* owned */
    int count;
} Timeline;

/* The step of median length in the clock's latest run. A step lasts until the next begins on the
 * side where the atoms live, and holds whatever ran meanwhile, whichever step launched it. */
Timeline timeline_of_typical_step(const Trace *trace, const Clock *clock, Side atom_side);
