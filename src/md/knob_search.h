/* Which knobs to try next, given how the last try went. Each knob is turned in its turn, and only
 * if the measurements so far say that it could pay, since a try takes time. */
#pragma once

#include "md/knobs.h"

/* Seconds for a step, on the slowest rank. */
typedef struct {
    Knobs knobs;
    double step;         /* in all, with the rebuilds' share */
    double rebuild;      /* that share */
    double pair, kspace; /* as far as they are not hidden behind each other */
    double cutoff;       /* the longest of any term */
} Trial;

/* What may be turned. */
typedef struct {
    bool mode, skin, spreading;
    bool is_small;                /* whether the host could keep up with a GPU */
    double largest_coulomb_scale; /* 1 if the cutoff must stay */
    ivec3 mesh;                   /* at a scale of 1 */
} SearchScope;

typedef struct {
    SearchScope scope;
    Trial best;
    int trials;
    /* The rest is private. */
    Knobs latest;
    int knob;
    int tries, misses; /* of the present knob */
    bool has_refined;  /* whether it was tried again after a miss */
} KnobSearch;

/* Takes the latest trial, the first being of the knobs that the run began with. Sets the knobs to
 * try next; or returns false, when `best` is final. */
bool knob_search_next(KnobSearch *search, const Trial *latest, Knobs *next);
