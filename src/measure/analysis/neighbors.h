/* The neighbour search of the computes: a cell list on the host's threads, made anew each time.
 * As LAMMPS's lists do, it leaves out the pairs of `neigh_modify exclude`. */
#pragma once

#include "measure/analysis/surroundings.h"
#include "measure/compute.h"

typedef struct {
    vec3 apart; /* from the central atom */
    double squared;
    const AtomCopy *atom;
} Neighbor;

/* An owned atom and all that is within the cutoff, in no order. */
typedef struct {
    int index;
    const AtomCopy *atom;
    Neighbor *neighbors; /* the visitor may reorder them */
    int count;
} NeighborShell;

/* Threads call it at the same time. */
typedef void ShellVisitor(const void *context, NeighborShell shell);

typedef struct {
    GroupMask group; /* of the central atoms; their neighbours are of any group */
    double cutoff;
    bool keeps_specials; /* even the special pairs whose two factors are 0 */
} NeighborQuery;

/* Visits each owned atom of the group. Collective. */
bool neighbors_visit(Simulation *simulation, NeighborQuery query, ShellVisitor *visitor,
                     const void *context);

/* What a visitor that gives values for each atom gets as its context. */
typedef struct {
    const Compute *compute;
    double *values; /* on the host; they start as zeros */
} ShellValues;

/* As in LAMMPS, it keeps the special pairs if the Coulomb term is damped. */
bool neighbors_measure(Compute *compute, Gauge *gauge, double cutoff, ShellVisitor *visitor);

/* For a compute that looks as far as the forces reach. It fails if there are none. */
bool neighbors_pair_cutoff(const Compute *compute, const Gauge *gauge, double *cutoff);
