/* The forces of the listed terms, and adding them to the atoms. */
#pragma once

#include "accel/kernel.h"
#include "bonded/listed_term.h"
#include "bonded/one_four.h"
#include "bonded/styles.h"
#include "system/force_term.h"
#include "system/share_pool.h"

/* What the terms of one kind sum, after the TENSOR_SIZE components of the virial. */
enum { SUM_ENERGY = TENSOR_SIZE, SUM_VDW, SUM_COULOMB, BONDED_SUM_SIZE };

/* For one kind. */
typedef struct {
    const ListedTerm *terms;
    const TypeRow *rows;
    const Box *box;
    const vec3 *position;
    vec3 *slots;
    int *bond_in_state; /* for each BondState, one more than the index of a bond that reached it */
    struct {
        const OneFourRow *rows; /* for types i and j, at i * stride + j */
        const int *type;
        const double *charge;
        int stride;
        double coulomb_constant;
    } one_four;
    SharePool shares, one_four_shares;
} TermForcesArgs;

PHYSICS Body body_of(const TermForcesArgs *a, int kind, const ListedTerm *term) {
    vec3 origin = a->position[term->atom[term_holder(kind)]];
    Body body;
    UNROLL(4)
    for (int k = 0; k < MOST_TERM_ATOMS; k++) {
        body.at[k] = body.force[k] = vec3_of(0, 0, 0);
        if (k < term_atom_count(kind) && k != term_holder(kind))
            body.at[k] = box_nearest_image(a->box, vec3_sub(a->position[term->atom[k]], origin));
    }
    return body;
}

/* Adds the body's virial to the totals. Its atoms share that and the energy equally. */
PHYSICS void tally_body(SharePool shares, const Body *body, const int *atoms, int count,
                        double energy, double *totals) {
    double virial[TENSOR_SIZE] = {0};
    UNROLL(4)
    for (int k = 0; k < count; k++)
        tensor_add_outer(virial, body->at[k], body->force[k]);
    UNROLL(6)
    for (int c = 0; c < TENSOR_SIZE; c++)
        totals[c] += virial[c];
    for (int k = 0; shares.energy && k < count; k++) {
        share_pool_add_energy(&shares, atoms[k], energy / count);
        share_pool_add_virial(&shares, atoms[k], 1.0 / count, virial);
    }
}

PHYSICS void add_one_four(const TermForcesArgs *a, const ListedTerm *term, Body *body,
                          double *totals) {
    const TypeRow *row = &a->rows[term->type];
    int ends[2] = {term->atom[0], term->atom[3]};
    Body pair = {.at = {body->at[0], body->at[3]}};
    Stretch span = stretch_of(&pair, 0, 1);
    int types = a->one_four.type[ends[0]] * a->one_four.stride + a->one_four.type[ends[1]];
    double charges = a->one_four.charge[ends[0]] * a->one_four.charge[ends[1]];
    OneFourTerm full = one_four_term(&a->one_four.rows[types], row->shifts_one_four,
                                     a->one_four.coulomb_constant * charges, span.inverse);
    stretch_push(&pair, &span, row->one_four_weight * full.slope);
    body_push(body, 0, 3, pair.force[0]);
    if (totals) {
        totals[SUM_VDW] += row->one_four_weight * full.vdw;
        totals[SUM_COULOMB] += row->one_four_weight * full.coulomb;
        tally_body(a->one_four_shares, &pair, ends, 2,
                   row->one_four_weight * (full.vdw + full.coulomb), totals);
    }
}

/* Stores the term's forces. `totals` is NULL on a step that tallies nothing. */
PHYSICS void finish_term(const TermForcesArgs *a, int kind, int i, Body *body, double energy,
                         double *totals) {
    const ListedTerm *term = &a->terms[i];
    if (totals) {
        totals[SUM_ENERGY] += energy;
        tally_body(a->shares, body, term->atom, term_atom_count(kind), energy, totals);
    }
    if (kind == DIHEDRALS && a->rows[term->type].one_four_weight > 0)
        add_one_four(a, term, body, totals);
    UNROLL(4)
    for (int k = 0; k < term_atom_count(kind); k++)
        a->slots[i * term_atom_count(kind) + k] = body->force[k];
}

/* Each form has a branch to itself, from which the compiler drops what that form does not use. */
#define FORM_BRANCH(potential, Kind, kind, afterwards)                                             \
    if (row->form == FORM_##potential) {                                                           \
        Kind##Shape shape = kind##_shape(&body);                                                   \
        Kind##Slopes slopes = potential(&row->as.potential, &shape);                               \
        kind##_push(&body, &shape, &slopes);                                                       \
        energy = slopes.energy;                                                                    \
        afterwards;                                                                                \
    } else

#define BOND_BRANCH(name, potential, Coefficients)                                                 \
    FORM_BRANCH(potential, Bond, bond, if (slopes.state) a->bond_in_state[slopes.state] = i + 1)
#define ANGLE_BRANCH(name, potential, Coefficients) FORM_BRANCH(potential, Angle, angle, )
#define DIHEDRAL_BRANCH(name, potential, Coefficients) FORM_BRANCH(potential, Dihedral, dihedral, )
#define IMPROPER_BRANCH(name, potential, Coefficients) FORM_BRANCH(potential, Improper, improper, )

/* Defines the kernels kind_forces and kind_forces_and_sums. */
#define TERM_KERNELS(kind, KIND)                                                                   \
    PHYSICS void kind##_forces_and_sums(const TermForcesArgs *a, int i, double *totals) {          \
        const TypeRow *row = &a->rows[a->terms[i].type];                                           \
        Body body = body_of(a, KIND##S, &a->terms[i]);                                             \
        double energy;                                                                             \
        KIND##_STYLES(KIND##_BRANCH) energy = 0;                                                   \
        finish_term(a, KIND##S, i, &body, energy, totals);                                         \
    }                                                                                              \
    PHYSICS void kind##_forces(const TermForcesArgs *a, int i) {                                   \
        kind##_forces_and_sums(a, i, NULL);                                                        \
    }                                                                                              \
    SUM_KERNEL(kind##_forces_and_sums, TermForcesArgs, BONDED_SUM_SIZE)                            \
    KERNEL(kind##_forces, TermForcesArgs)

TERM_KERNELS(bond, BOND)
TERM_KERNELS(angle, ANGLE)
TERM_KERNELS(dihedral, DIHEDRAL)
TERM_KERNELS(improper, IMPROPER)

typedef struct {
    const int *atom_starts, *atom_slots;
    const vec3 *slots;
    vec3 *force;
} GatherSlotsArgs;

PHYSICS void gather_bonded_forces(const GatherSlotsArgs *a, int i) {
    int first = a->atom_starts[i], end = a->atom_starts[i + 1];
    if (first == end)
        return;
    vec3 force = a->force[i];
    for (int s = first; s < end; s++)
        force = vec3_add(force, a->slots[a->atom_slots[s]]);
    a->force[i] = force;
}
KERNEL(gather_bonded_forces, GatherSlotsArgs)

typedef struct {
    ListLayout layout;
    const double *sums; /* BONDED_SUM_SIZE for each kind; undefined for one with no terms */
    double *tally;
} AddBondedTallyArgs;

PHYSICS void add_bonded_tally(const AddBondedTallyArgs *a, int only_item) {
    (void)only_item;
    for (int kind = 0; kind < TERM_KINDS; kind++) {
        if (listed_count(&a->layout, kind) == 0)
            continue;
        const double *sums = &a->sums[(size_t)kind * BONDED_SUM_SIZE];
        for (int c = 0; c < TENSOR_SIZE; c++) {
            a->tally[VIRIAL + c] += sums[c];
            a->tally[part_virial_slot(PART_BOND + kind) + c] += sums[c];
        }
        a->tally[ENERGY_BOND + kind] += sums[SUM_ENERGY];
        a->tally[ENERGY_VDW] += sums[SUM_VDW];
        a->tally[ENERGY_COULOMB] += sums[SUM_COULOMB];
    }
}
KERNEL(add_bonded_tally, AddBondedTallyArgs)

typedef struct {
    int *bond_in_state;
    const BondIds *bond_ids;
} TakeBondStatesArgs;

/* Item i gives the ids of a bond that has reached state i since the last call, or leaves zeros. */
PHYSICS void take_bond_states(const TakeBondStatesArgs *a, int i, double *totals) {
    int bond = a->bond_in_state[i] - 1;
    for (int k = 0; bond >= 0 && k < 2; k++)
        totals[2 * i + k] += (double)a->bond_ids[bond].of[k];
    a->bond_in_state[i] = 0;
}
SUM_KERNEL(take_bond_states, TakeBondStatesArgs, 2 * BOND_STATES)
