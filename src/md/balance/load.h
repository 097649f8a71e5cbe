/* How the atoms, each with a weight, are spread over the box; what a set of cuts would give each
 * rank; and the cuts that share the weight out. Any rank may hold any atom, but the atoms must have
 * been wrapped. The work is done on the host, and all of it is collective. */
#pragma once

#include "comm/comm.h"
#include "comm/decomposition.h"
#include "system/system.h"

/* This rank's atoms in their order along an axis. */
typedef struct {
    Array keys;    /* uint32_t: fractional coordinates in fixed point, ascending */
    double *below; /* the weight of the atoms before each, and then of all; NULL until needed */
} Lineup;

typedef struct {
    const Comm *comm;
    System *system;
    const double *weights; /* borrowed, one for each atom; NULL if all are 1 */
    double total;          /* over all ranks */
    Lineup lineups[3];     /* private */
} Load;

/* Atoms must not move until it is released. */
Load load_of(System *system, const Comm *comm, const double *weights);
void load_release(Load *load);

/* The most weight that any rank holds now. It needs no position, and so copies none from a GPU. */
double load_most_held(const Load *load);
/* The most weight in any brick. */
double load_most_in_brick(const Load *load, const Decomposition *decomposition);
/* `most` over the mean of the ranks: 1 is perfect. */
double load_imbalance(const Load *load, double most);

/* Gives each layer along the axis the same weight, as nearly as atoms in one plane allow. */
void load_shift_cuts(Load *load, Decomposition *decomposition, int axis);
/* The thickness that the atoms fill along an axis, without gaps that are wider than `resolution`.
 */
double load_extent(Load *load, int axis, double resolution);
