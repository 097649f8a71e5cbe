/* What the fixes that change forces have in common: parameters, a region, and sums.
 *
 * The kernel that changes the forces also sums the fix's outputs, into an array that stays where
 * the atoms live. Only when f_ID is asked for is that copied, and summed over the ranks. */
#pragma once

#include "md/driving/exertion.h"
#include "md/driving/parameters.h"
#include "md/fix.h"

/* A style's own struct begins with this one. */
typedef struct {
    Fix fix;
    Parameters parameters;
    char *region_id; /* or NULL */
    Array sums;      /* SUM_COUNT doubles, of this rank */
    Array virial;
} Forcing;

/* Sets *fix to a zeroed struct of `size` bytes that begins with `flags`, and returns it. Its
 * outputs are extensive, and it acts in minimisations. */
void *forcing_new(size_t size, Fix flags, Fix **fix);

/* Fails if the fix names a region that does not exist. */
bool forcing_check_region(const Forcing *forcing, const FixStep *step);
/* Brings the variables and the region up to date, and says which atoms the fix acts on. */
bool forcing_update(Forcing *forcing, const FixStep *step, AtomSet *set);
/* The fix's group, with no region. */
AtomSet fix_atoms(const Fix *fix, const FixStep *step);

Exertion forcing_exertion(const Forcing *forcing, const FixStep *step);
/* Where a kernel stores its sums, from `slot` on. */
double *forcing_sums(Forcing *forcing, const FixStep *step, int slot);
/* Some of the sums on the host, over all ranks. Collective. */
void forcing_collect(Forcing *forcing, const FixStep *step, int slot, int count, double *values);
bool forcing_wants_virial(const Forcing *forcing, const FixStep *step);
/* Adds the virial in the sums to the tally, if it is wanted. Collective. */
void forcing_add_virial(Forcing *forcing, const FixStep *step);

/* For FixMethods. */
Demand forcing_demand(Fix *fix, const FixStep *step);
double forcing_scalar(Fix *fix, const FixStep *step);
void forcing_vector(Fix *fix, const FixStep *step, double *values);
void forcing_carry(Fix *fix, const FixStep *step, Carrier *carrier);
void forcing_destroy(Fix *fix);

/* The methods of a fix whose `act` follows every evaluation of the forces. */
#define FORCING_METHODS(act)                                                                       \
    .setup = (act), .stage = {[FIX_AFTER_FORCES] = (act)}, .demand = forcing_demand,               \
    .carry = forcing_carry
