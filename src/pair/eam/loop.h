/* What the loops over an embedded-atom model's pairs share: their arguments, and what one pair
 * gives. A first pass sums the densities; once each atom and ghost has its slope F', a second sums
 * the forces. Only owned atoms get results, since the halo is a full shell. */
#pragma once

#include "pair/atom_sum.h"
#include "pair/eam/spline.h"
#include "pair/tile_team.h"

typedef struct {
    ListView list; /* its rows are the owned atoms' */
    int owned;
    const void *sites;
    /* For atoms and ghosts, padded. An element is a whole number, and -1 takes no part. */
    const scalar *elements, *slopes;
    Splines density, pair; /* on one grid, and in the order of EamModel */
    scalar densities_per_element;
    scalar cutoff_squared;
    bool is_alloy; /* whether the atom types differ in their elements */
    AtomSum sum;
    TallyLevel level;
    scalar *sums; /* three for each atom; the first pass sets the first to the density */
} EamLoopArgs;

DECLARE_PER_ISA(TileWork, sum_eam_density_tiles);
DECLARE_PER_ISA(TileWork, sum_eam_force_tiles);

/* A value for each atom of a pair. */
typedef struct {
    real own, other;
} Both;

typedef struct {
    Mask near;
    real inverse_distance;
    SplinePlace place;
    Both element; /* 0 where the pair is not near, so that look-ups stay within the tables */
} EamPair;

PHYSICS EamPair eam_pair(const EamLoopArgs *a, Mask listed, RealVector apart, Both element) {
    real squared = length_squared(apart), inverse = real_inverse_sqrt(squared);
    Mask near = mask_below(listed, squared, real_of(a->cutoff_squared));
    near = mask_below(mask_below(near, real_of(-1), element.own), real_of(-1), element.other);
    EamPair pair = {near,
                    inverse,
                    spline_place(&a->density, near, squared * inverse),
                    {real_keep(near, element.own), real_keep(near, element.other)}};
    return pair;
}

/* The density that an atom of the element `from` gives at one of the element `to`. */
PHYSICS SplineValue density_at(const EamLoopArgs *a, const EamPair *pair, real from, real to) {
    real function = a->densities_per_element > 1 ? from * a->densities_per_element + to : from;
    return spline_at(&a->density, function, pair->place);
}

/* The density that each atom gets from the other. */
PHYSICS Both eam_densities(const EamLoopArgs *a, const EamPair *pair) {
    real own = density_at(a, pair, pair->element.other, pair->element.own).value, other = own;
    if (a->is_alloy)
        other = density_at(a, pair, pair->element.own, pair->element.other).value;
    Both densities = {real_keep(pair->near, own), real_keep(pair->near, other)};
    return densities;
}

PHYSICS SplineValue pair_potential_at(const EamLoopArgs *a, const EamPair *pair) {
    real high = real_max(pair->element.own, pair->element.other);
    real low = real_min(pair->element.own, pair->element.other);
    SplineValue r_phi = spline_at(&a->pair, R(0.5) * high * (high + R(1)) + low, pair->place);
    real phi = r_phi.value * pair->inverse_distance;
    SplineValue result = {phi, (r_phi.slope - phi) * pair->inverse_distance};
    return result;
}

/* What atom i gets from atom j, where `apart` is i minus j and
 *
 *     dE/dr = F_i' rho_ji' + F_j' rho_ij' + phi_ij'.
 *
 * Unless `tally` is NULL, the pair adds to it with the given weight. */
PHYSICS RealVector eam_interact(const EamLoopArgs *a, AtomSum sum, const EamPair *pair,
                                RealVector apart, Both slope, real weight, real *tally) {
    real to_own = density_at(a, pair, pair->element.other, pair->element.own).slope;
    real to_other = to_own;
    if (a->is_alloy)
        to_other = density_at(a, pair, pair->element.own, pair->element.other).slope;
    SplineValue phi = pair_potential_at(a, pair);
    real gradient = slope.own * to_own + slope.other * to_other + phi.slope;
    real energy = real_keep(pair->near, phi.value);
    RealVector force =
        real_vector_scale(real_keep(pair->near, -gradient * pair->inverse_distance), apart);
    if (tally) {
        tally[ENERGY_VDW] += weight * energy;
        tally_virial(real_vector_scale(weight, apart), force, tally);
    }
    return sum == SUM_FORCE ? force : half_share(sum, energy, apart, force);
}
