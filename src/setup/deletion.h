/* Deleting atoms. Every function is collective. */
#pragma once

#include "base/log.h"
#include "setup/overlap.h"
#include "setup/selection.h"

typedef struct {
    Picked picked;
    /* If there is a seed, each picked atom goes only with this probability. */
    int seed;
    double probability;
    Overlap overlap;
    bool whole_molecules;
    bool drops_terms; /* also those that a remaining atom holds */
    enum { KEEP_IDS, NUMBER_BY_ROLL, NUMBER_BY_ID } numbering;
} Deletion;

bool deletion_apply(const Deletion *deletion, System *system, const Comm *comm, Log *log);
