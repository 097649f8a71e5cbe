/* What fixes and computes remember across a restart: a thermostat's chain, say, or where each atom
 * began. Once read, a memory waits for a fix or compute with the same ID and style. Every function
 * is collective. */
#pragma once

#include "io/restart/archive.h"
#include "measure/compute.h"

/* All zero is empty. */
typedef struct {
    struct Memory *first;
    Atoms *atoms;
} Memories;

bool memories_put(Archive *archive, Gauge *gauge);
bool memories_get(Memories *memories, Archive *archive, Atoms *atoms);

/* These hand over the memory that is theirs, if there is one. */
bool memories_remind_fix(Memories *memories, Fix *fix, const FixStep *step);
bool memories_remind_compute(Memories *memories, Compute *compute, Log *log);
/* Names in the log, which may be NULL, those that nothing has claimed. */
void memories_discard(Memories *memories, Log *log);
