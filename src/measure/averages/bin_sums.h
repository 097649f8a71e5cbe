/* Sums of per-atom terms by bin, taken and kept where the atoms live. There are several copies of
 * each sum: on the host one for each thread, so that the order of additions is fixed, and on a
 * device enough that few atomic adds meet. */
#pragma once

#include "measure/atom_properties.h"
#include "system/members.h"

enum { MOST_FACTORS = 3 };

/* What each atom of a group adds to its bin: a product of values, which is 1 if there are none. */
typedef struct {
    Members members;
    const int *bins; /* by atom, from 1; 0 is in no bin */
    int factor_count;
    AtomReader factors[MOST_FACTORS];
} BinTerm;

typedef struct {
    int bins, columns;
    Array totals; /* doubles: a row of `columns` for each bin, once bin_sums_total has run */
    /* The rest is private. */
    int copies;
    size_t stride;         /* from one copy to the next */
    Array partial;         /* by column, copy and bin */
    Array sample, largest; /* on a device: the ExactSums of one column, and their unit */
} BinSums;

#ifndef __CUDACC__
#include "md/simulation.h"

/* The most sums that may be kept, over all bins and columns. */
enum { MOST_BIN_SUMS = 200000000 };

BinSums bin_sums_new(void);
void bin_sums_release(BinSums *sums);

/* Sets the size, and all sums to 0. */
bool bin_sums_reset(BinSums *sums, const Simulation *simulation, int bins, int columns);
/* Adds the terms of `count` atoms to a column. The term points to memory of `side`. */
void bin_sums_add(BinSums *sums, int column, Side side, int count, const BinTerm *term);
/* Sets `totals`, over all ranks. Collective. On one rank it neither copies nor waits. */
void bin_sums_total(BinSums *sums, const Simulation *simulation);
/* For sums that are being added to. Afterwards the first copy of rank 0 has all there is. */
void bin_sums_carry(BinSums *sums, const Simulation *simulation, Carrier *carrier);
#endif
