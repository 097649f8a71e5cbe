/* The network of bonds on one rank, as the kernels see it.
 *
 * It holds the bonds of the owned atoms and of the ghosts that those can bond to. A bond is stored
 * once, and each of its atoms has an end of it in its own row. The energy is a sum over owned
 * atoms, each of which notes the slopes of its share at its own ends. Whatever another atom needs
 * of those it gathers, in a fixed order.
 *
 * A GPU is bound by the number of scattered loads here. So a bond's values lie in several arrays of
 * small records, which it reads 16 bytes at a time. */
#pragma once

#include "accel/nested_kernel.h"
#include "neigh/typed_list.h"
#include "pair/reaxff/bonded/angle.h"
#include "pair/reaxff/bonded/bond_order.h"
#include "pair/reaxff/bonded/torsion.h"
#include "pair/reaxff/terms.h"
#include "system/share_pool.h"

typedef struct ALIGNED(8) {
    int atom[2]; /* the lower index first */
} BondAtoms;

typedef struct ALIGNED(16) {
    vec3 direction; /* from atom[0] to atom[1] */
    double length;
} BondShape;

typedef struct ALIGNED(16) {
    Orders order;
} BondOrder;

/* Slopes by a bond's vector, and by its atoms' S'. */
typedef struct {
    vec3 of_energy;    /* with S' held fixed */
    vec3 of_raw_order; /* B' */
    double by_total[2];
} BondGradients;

/* The reverse sweep puts the one in place of the other. */
typedef union ALIGNED(16) {
    OrderCorrection correction;
    BondGradients gradients;
} BondChain;

typedef struct ALIGNED(8) {
    int partner, bond;
} BondEnd;

/* An end that can be in an angle. */
typedef struct ALIGNED(16) {
    BondEnd end;
    double order;
} Arm;

/* An atom's state after the corrections. */
typedef struct ALIGNED(16) {
    Sloped lone_pairs; /* the slope is by S */
    double total;      /* S */
    Span arms;
} Valence;

/* The slopes that an owned atom notes at one of its ends. */
typedef struct ALIGNED(16) {
    double by_order, by_pi_order;
    double by_partner_total;
    vec3 by_arm; /* by the vector to the partner, with all orders held fixed */
} EndSlopes;

/* The slopes of an owned atom's share by sums over its bonds: S, U of angle.h, and W and P of
 * coordination.h. Only the first two are noted bit by bit. */
typedef struct ALIGNED(16) {
    double by_total, by_pi_count;
    double by_strength, by_pi_excess;
    double pi_count_by_total, pi_count_by_eighth_powers;
} AtomSlopes;

typedef struct {
    ReaxModel model;             /* without the nonbonded table */
    const double *reach_squared; /* by pair of types: no bond is longer */
    int owned, all;              /* atoms, without and with the ghosts */
    int first_atom;              /* a per-atom kernel's items count from here */
    const vec3 *position;
    const int *type;
    const int64_t *id;
    TypedRows candidates, acceptors;

    int *partners;  /* at the start of each row of candidates: those that are bonded */
    int *first_end; /* by atom. It goes on with first_bond_of() */
    BondEnd *ends;
    Arm *arms; /* at the start of each row of ends, the strongest first */

    BondAtoms *bond_atoms;
    BondShape *shapes;
    RawOrders *raw_orders;
    BondOrder *orders;
    TorsionWeights *weights; /* only of the bonds that can be in an angle, as is the next */
    double *log_orders;      /* of A */
    BondChain *chains;
    EndSlopes *end_slopes; /* two for each bond that has an owned atom */

    RawTotal *raw_totals;
    Valence *valences;
    AngleCentre *centres; /* by owned atom, as is the next */
    AtomSlopes *atom_slopes;
    double *by_total, *by_raw_total; /* by atom: the slopes of the energy by S and S' */
    vec3 *force;

    bool wants_virial;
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

/* An atom's bonds are those in which it is atom[0]. Their counts follow the ends', so that one scan
 * sums both. */
PHYSICS int first_bond_of(const Network *n, int atom) {
    return n->first_end[n->all + atom] - n->first_end[n->all];
}

/* 0 or 1: the place of an atom in its bond with a partner. */
PHYSICS int place_in_bond(int atom, int partner) {
    return atom > partner;
}

PHYSICS EndSlopes *slopes_at(const Network *n, int bond, int place) {
    return &n->end_slopes[2 * (size_t)bond + place];
}

/* A bond as one of its atoms sees it. */
typedef struct {
    vec3 direction; /* to the partner */
    double length;
    EndSlopes *slopes;
} Spoke;

PHYSICS Spoke spoke_of(const Network *n, int atom, BondEnd end) {
    BondShape shape = n->shapes[end.bond];
    int place = place_in_bond(atom, end.partner);
    Spoke spoke = {vec3_scale(place ? -1 : 1, shape.direction), shape.length,
                   slopes_at(n, end.bond, place)};
    return spoke;
}

/* One of the ordered pairs of an atom's arms. */
PHYSICS void load_arm_pair(const Network *n, int atom, int index, Arm *pair) {
    Span arms = n->valences[atom].arms;
    unsigned count = (unsigned)span_length(arms);
    unsigned first = (unsigned)index % count, second = first + 1 + (unsigned)index / count;
    pair[0] = n->arms[arms.first + (int)first];
    pair[1] = n->arms[arms.first + (int)(second < count ? second : second - count)];
}

PHYSICS int ordered_arm_pairs(const Network *n, int atom) {
    int count = span_length(n->valences[atom].arms);
    return count * (count - 1);
}

/* A, which is positive if the bond can be in an angle. */
PHYSICS double angle_order(const Network *n, double order) {
    return order - n->model.control.angle_least_order;
}

/* The part of `v` that is at right angles to a unit vector. */
PHYSICS vec3 across(vec3 v, vec3 unit) {
    return vec3_add_scaled(v, -vec3_dot(v, unit), unit);
}

/* Whole multiples of this add up without rounding, and so in any order, as far as 131,072. */
PHYSICS double whole_slope(double slope) {
    return round_to_quantum(slope, 0x1p-36);
}

/* Adds to a slope of the item's own. On a GPU, the item's other parts may be doing the same. */
PHYSICS void note_slope(double *sum, double slope) {
#ifdef __CUDA_ARCH__
    if (slope != 0)
        atomic_add(sum, whole_slope(slope));
#else
    *sum += whole_slope(slope);
#endif
}

PHYSICS void note_vector(vec3 *sum, vec3 slope) {
    note_slope(&sum->x, slope.x);
    note_slope(&sum->y, slope.y);
    note_slope(&sum->z, slope.z);
}

PHYSICS void note_turning_slope(const Spoke *spoke, vec3 by_direction) {
    note_vector(&spoke->slopes->by_arm,
                vec3_scale(quick_inverse(spoke->length), across(by_direction, spoke->direction)));
}

PHYSICS void add_energy(const Network *n, int atom, double energy, double *sum) {
    *sum += energy;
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
