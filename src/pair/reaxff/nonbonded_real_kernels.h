/* Into and out of the loops over ReaxFF's pairs, and the self energy. */
#pragma once

#include "accel/kernel.h"
#include "pair/reaxff/model.h"
#include "pair/reaxff/nonbonded_loop.h"
#include "pair/reaxff/terms.h"

typedef struct {
    const double *values;
    const double *type_scales; /* NULL: all 1 */
    const scalar_int *types;
    scalar *charges;
} SiteChargeArgs;

PHYSICS void set_site_charge(const SiteChargeArgs *a, int i) {
    a->charges[i] = (scalar)(a->values[i] * (a->type_scales ? a->type_scales[a->types[i]] : 1));
}
KERNEL(set_site_charge, SiteChargeArgs)

typedef struct {
    const scalar *parts;
    double *product;
    scalar *sums;
} FoldPartsArgs;

PHYSICS void take_tile_product(const FoldPartsArgs *a, int i) {
    a->product[i] = a->parts[3 * (size_t)i];
}
KERNEL(take_tile_product, FoldPartsArgs)

PHYSICS double fold_parts(const scalar *parts, size_t stride) {
    double total = 0;
    for (size_t part = 0; part < ROW_PARTS; part++)
        total += parts[part * stride];
    return total;
}

PHYSICS void fold_row_product(const FoldPartsArgs *a, int i) {
    a->product[i] = fold_parts(a->parts + (size_t)i * ROW_PARTS, 1);
}
KERNEL(fold_row_product, FoldPartsArgs)

/* An item is one of an atom's three values. */
PHYSICS void fold_row_sum(const FoldPartsArgs *a, int item) {
    a->sums[item] = (scalar)fold_parts(a->parts + (size_t)(item / 3) * 3 * ROW_PARTS + item % 3, 3);
}
KERNEL(fold_row_sum, FoldPartsArgs)

typedef struct {
    const double *charge;
    const int *type;
    const ReaxType *types;
    double *atom_energy; /* or NULL */
} SelfEnergyArgs;

PHYSICS void sum_self_energy(const SelfEnergyArgs *a, int i, double *total) {
    const ReaxType *type = &a->types[a->type[i] - 1];
    double energy = self_energy(a->charge[i], type->chi, type->eta);
    *total += energy;
    if (a->atom_energy)
        a->atom_energy[i] += energy;
}
SUM_KERNEL(sum_self_energy, SelfEnergyArgs, 1)

typedef struct {
    const double *pairs;
    const double *self_energy; /* NULL if energies are not wanted */
    double *tally;
} AddNonbondedTallyArgs;

PHYSICS void add_nonbonded_tally(const AddNonbondedTallyArgs *a, int i) {
    (void)i;
    for (int k = VIRIAL; k < VIRIAL + TENSOR_SIZE; k++)
        a->tally[k] += a->pairs[k] * (QUANTUM * QUANTUM);
    if (!a->self_energy)
        return;
    a->tally[ENERGY_VDW] += a->pairs[ENERGY_VDW];
    a->tally[ENERGY_COULOMB] += a->pairs[ENERGY_COULOMB] + *a->self_energy;
    a->tally[PAIR_TERMS + REAX_VDW] += a->pairs[ENERGY_VDW];
    a->tally[PAIR_TERMS + REAX_COULOMB] += a->pairs[ENERGY_COULOMB];
    a->tally[PAIR_TERMS + REAX_SELF] += *a->self_energy;
}
KERNEL(add_nonbonded_tally, AddNonbondedTallyArgs)
