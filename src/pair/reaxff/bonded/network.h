/* The network of bonds on one rank, as the kernels see it.
 *
 * It holds the bonds of the owned atoms and of the ghosts that those can bond to. A bond is stored
 * once, and each of its atoms has an end of it in its own row. The energy is a sum over owned
 * atoms, each of which notes the slopes of its share at its own ends. Whatever another atom needs
 * of those it gathers, so no two items ever write to one place, and every sum has a fixed order. */
#pragma once

#include "accel/kernel.h"
#include "neigh/typed_list.h"
#include "pair/reaxff/bonded/bond_order.h"
#include "pair/reaxff/bonded/torsion.h"
#include "pair/reaxff/terms.h"
#include "system/share_pool.h"

typedef struct {
    int atom[2], end[2]; /* atom[0] < atom[1] */
    vec3 direction;      /* from atom[0] to atom[1] */
    double length;
    Orders order;
    TorsionWeights weights; /* only if the bond can be in an angle */
    RawOrders raw;
    union {
        OrderCorrection correction;
        RawSlopes slopes; /* which take its place in the reverse sweep */
    };
} Bond;

typedef struct {
    int partner, bond;
} BondEnd;

/* The slopes of an owned atom's share of the energy, at one of its ends. */
typedef struct {
    Orders by_order;
    double by_partner_total;
    vec3 by_arm; /* by the vector to the partner, with all orders held fixed */
} EndSlopes;

/* An atom's state after the corrections. */
typedef struct {
    double total;      /* S */
    Sloped lone_pairs; /* the slope is by S */
    int arm_count;
} Valence;

/* What a summing kernel adds up: the virial, and then the energies of terms.h up to REAX_VDW. */
enum { BONDED_ENERGIES = TENSOR_SIZE, BONDED_SUM_COUNT = BONDED_ENERGIES + (int)REAX_VDW };

typedef struct {
    ReaxModel model;             /* without the nonbonded table */
    const double *reach_squared; /* by pair of types: no bond is longer */
    int owned, first_atom;       /* a per-atom kernel's items count from first_atom */
    const vec3 *position;
    const int *type;
    const int64_t *id;
    TypedRows candidates, hydrogen_candidates;

    int *first_end, *first_bond; /* by atom; its bonds are those in which it is atom[0] */
    BondEnd *ends;
    int *arms; /* at the start of each row: its ends that can be in an angle, strongest first */
    Bond *bonds;
    RawTotal *raw_totals;
    Valence *valences;
    bool *has_donor; /* by owned atom: it is a hydrogen that can make hydrogen bonds */

    EndSlopes *end_slopes;           /* for the owned atoms' ends */
    double *by_total, *by_raw_total; /* by atom: the slopes of the energy by S and S' */
    vec3 *force;

    SharePool shares;
    vec3 *raw_total_moment; /* for the shares; see share_kernels.h */
} Network;

PHYSICS int type_index(const Network *n, int atom) {
    return n->type[atom] - 1;
}

PHYSICS const ReaxType *type_of(const Network *n, int atom) {
    return &n->model.types[type_index(n, atom)];
}

PHYSICS int pair_index_of(const Network *n, int i, int j) {
    return reax_pair_index(n->model.type_count, type_index(n, i), type_index(n, j));
}

PHYSICS const ReaxBond *bond_type_of(const Network *n, int i, int j) {
    return &n->model.bonds[pair_index_of(n, i, j)];
}

PHYSICS Span ends_of(const Network *n, int atom) {
    Span ends = {n->first_end[atom], n->first_end[atom + 1]};
    return ends;
}

PHYSICS Span arms_of(const Network *n, int atom) {
    Span arms = {n->first_end[atom], n->first_end[atom] + n->valences[atom].arm_count};
    return arms;
}

PHYSICS const Bond *bond_at(const Network *n, int end) {
    return &n->bonds[n->ends[end].bond];
}

PHYSICS double order_of_arm(const Network *n, int arm) {
    return bond_at(n, n->arms[arm])->order.whole;
}

/* 0 or 1: the place of this end, and of its atom, in the bond. */
PHYSICS int place_in_bond(const Bond *bond, int end) {
    return bond->end[1] == end;
}

PHYSICS int other_end(const Bond *bond, int end) {
    return bond->end[0] + bond->end[1] - end;
}

/* The unit vector from this end's atom to its partner. */
PHYSICS vec3 direction_from(const Bond *bond, int end) {
    return vec3_scale(place_in_bond(bond, end) ? -1 : 1, bond->direction);
}

/* A, which is positive if the bond can be in an angle. */
PHYSICS double angle_order(const Network *n, const Bond *bond) {
    return bond->order.whole - n->model.control.angle_least_order;
}

/* The part of `v` that is at right angles to a unit vector. */
PHYSICS vec3 across(vec3 v, vec3 unit) {
    return vec3_add_scaled(v, -vec3_dot(v, unit), unit);
}

/* Notes a slope by the direction of an end's arm. */
PHYSICS void add_turning_slope(const Network *n, int end, vec3 by_direction) {
    const Bond *bond = bond_at(n, end);
    vec3 *by_arm = &n->end_slopes[end].by_arm;
    *by_arm = vec3_add_scaled(*by_arm, 1 / bond->length, across(by_direction, bond->direction));
}

PHYSICS void add_energy(const Network *n, int atom, int term, double energy, double *sums) {
    sums[BONDED_ENERGIES + term] += energy;
    if (n->shares.energy)
        share_pool_add_energy(&n->shares, atom, energy);
}

/* Adds the virial of a slope of the energy by the vector between two atoms. */
PHYSICS void add_virial(double *virial, vec3 arm, vec3 by_arm) {
    virial[XX] -= arm.x * by_arm.x;
    virial[YY] -= arm.y * by_arm.y;
    virial[ZZ] -= arm.z * by_arm.z;
    virial[XY] -= arm.x * by_arm.y;
    virial[XZ] -= arm.x * by_arm.z;
    virial[YZ] -= arm.y * by_arm.z;
}
