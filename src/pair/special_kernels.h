/* An item sums what one atom feels from its special partners, so no two add to the same force. */
#pragma once

#include "accel/kernel.h"
#include "neigh/exclusions.h"
#include "pair/styles.h"
#include "system/force_term.h"

enum { SPECIAL_TALLY_SIZE = ENERGY_COULOMB + 1 };

typedef struct {
    /* The model, as in PairModel. */
    PairStyle style;
    CoulombKind coulomb;
    int type_count, row_size, shift_index, coulomb_index;
    double per_length, energy_unit, charge_scale_squared;
    const double *rows, *splines;
    EwaldFit ewald;
    SpecialBonds factors;
    /* Most special pairs have no factor at all. Within these squares they feel only the smooth part
     * of Coulomb's law, whatever their types, and that needs no root. */
    double smooth_within[SPECIAL_LEVELS];

    const int *first;
    const SpecialPair *pairs;
    const Box *box;
    const vec3 *position;
    const int *type;
    const double *charge;
    vec3 *force;
    bool forces_unset;
    double *atom_energy, *atom_virial; /* NULL unless they are wanted */
} SpecialArgs;

PHYSICS PairTerm scaled_term(double factor, PairTerm term) {
    PairTerm scaled = {factor * term.energy, factor * term.force_over_r};
    return scaled;
}

PHYSICS PairTerm special_vdw(const SpecialArgs *a, Distance d, const double *row, double factor) {
    PairTerm term = {0, 0};
    if (factor == 0 || d.squared >= row[ROW_VDW_CUTOFF])
        return term;
    term = style_potential(a->style, d, row + ROW_PARAMETERS, a->splines);
    term.energy += row[a->shift_index];
    return scaled_term(factor, term);
}

PHYSICS PairTerm special_coulomb(const SpecialArgs *a, Distance d, const double *row,
                                 double charges, double factor) {
    PairTerm term = {0, 0};
    if (charges == 0 || d.squared >= row[ROW_COULOMB_CUTOFF])
        return term;
    if (factor == 0 && !coulomb_is_damped(a->coulomb))
        return term;
    term = coulomb_term(a->coulomb, d, charges, row + a->coulomb_index, &a->ewald, a->ewald.terms);
    if (!coulomb_is_damped(a->coulomb))
        return scaled_term(factor, term);
    PairTerm removed = coulomb_cut(d, (1 - factor) * charges);
    term.energy -= removed.energy;
    term.force_over_r -= removed.force_over_r;
    return term;
}

typedef struct {
    PairTerm vdw, coulomb;
} SpecialTerms;

PHYSICS SpecialTerms special_terms(const SpecialArgs *a, int i, SpecialPair pair, double squared) {
    int j = pair.partner;
    SpecialTerms terms = {{0, 0}, {0, 0}};
    if (squared < a->smooth_within[pair.level]) {
        Distance far = {0, squared, 0, 0};
        terms.coulomb = coulomb_long(far, a->charge_scale_squared * a->charge[i] * a->charge[j],
                                     &a->ewald, a->ewald.terms);
        return terms;
    }
    double inverse = real_inverse_sqrt(squared);
    Distance d = {squared * inverse, squared, inverse, inverse * inverse};
    const double *row =
        a->rows + (size_t)((a->type[i] - 1) * a->type_count + a->type[j] - 1) * a->row_size;
    double charges = a->charge ? a->charge_scale_squared * a->charge[i] * a->charge[j] : 0;
    terms.vdw = special_vdw(a, d, row, a->factors.lj[pair.level]);
    terms.coulomb = special_coulomb(a, d, row, charges, a->factors.coul[pair.level]);
    return terms;
}

/* Returns the force on atom i. `tally` may be NULL, and gets half of the pair's share. */
PHYSICS vec3 special_force(const SpecialArgs *a, int i, SpecialPair pair, double *tally) {
    int j = pair.partner;
    vec3 apart = vec3_scale(a->per_length,
                            box_nearest_image(a->box, vec3_sub(a->position[i], a->position[j])));
    SpecialTerms terms = special_terms(a, i, pair, vec3_dot(apart, apart));
    PairTerm vdw = terms.vdw, coulomb = terms.coulomb;
    vec3 force = vec3_scale(a->energy_unit * (vdw.force_over_r + coulomb.force_over_r), apart);
    if (tally) {
        tally[ENERGY_VDW] += a->energy_unit / 2 * vdw.energy;
        tally[ENERGY_COULOMB] += a->energy_unit / 2 * coulomb.energy;
        for (int axis = 0; axis < 3; axis++)
            tally[VIRIAL + XX + axis] += apart.at[axis] * force.at[axis] / 2;
        tally[VIRIAL + XY] += apart.x * force.y / 2;
        tally[VIRIAL + XZ] += apart.x * force.z / 2;
        tally[VIRIAL + YZ] += apart.y * force.z / 2;
    }
    return vec3_scale(a->per_length, force);
}

PHYSICS void sum_special_forces(const SpecialArgs *a, int i, double *tally) {
    vec3 force = a->forces_unset ? vec3_of(0, 0, 0) : a->force[i];
    for (int k = a->first[i]; k < a->first[i + 1]; k++)
        if (a->pairs[k].partner != NO_ATOM)
            force = vec3_add(force, special_force(a, i, a->pairs[k], tally));
    a->force[i] = force;
}

PHYSICS void tally_special_forces(const SpecialArgs *a, int i, double *totals) {
    double own[SPECIAL_TALLY_SIZE] = {0};
    sum_special_forces(a, i, own);
    for (int k = 0; k < SPECIAL_TALLY_SIZE; k++)
        totals[k] += own[k];
    if (!a->atom_energy)
        return;
    a->atom_energy[i] += own[ENERGY_VDW] + own[ENERGY_COULOMB];
    for (int k = 0; k < TENSOR_SIZE; k++)
        a->atom_virial[(size_t)i * TENSOR_SIZE + k] += own[VIRIAL + k];
}
SUM_KERNEL(tally_special_forces, SpecialArgs, SPECIAL_TALLY_SIZE)

PHYSICS void add_special_forces(const SpecialArgs *a, int i) {
    sum_special_forces(a, i, NULL);
}
KERNEL(add_special_forces, SpecialArgs)
