/* The energy of an atom at the distance r from a wall, flat or curved. With s = sigma / r:
 *
 *     lj93       epsilon (2/15 s^9 - s^3)
 *     lj126      4 epsilon (s^12 - s^6)
 *     lj1043     2 pi epsilon (2/5 s^10 - s^4 - sqrt(2) / (3 (1/s + 0.61 / sqrt(2))^3))
 *     harmonic   epsilon (cutoff - r)^2
 *     morse      epsilon (e^2 - 2 e),  where e = exp(-alpha (r - sigma))
 *
 * The third is from Magda, Tirrell and Davis, J. Chem. Phys. 83, 1888 (1985). Each is shifted to 0
 * at the cutoff. */
#pragma once

#include "base/portable.h"

typedef enum { WALL_LJ93, WALL_LJ126, WALL_LJ1043, WALL_HARMONIC, WALL_MORSE } WallKind;

typedef struct {
    WallKind kind;
    double epsilon, sigma, alpha, cutoff;
    double energy_at_cutoff;
} WallPotential;

typedef struct {
    double energy;
    double repulsion; /* -dE/dr */
} WallTerm;

PHYSICS WallTerm wall_term_of(double scale, double energy, double repulsion) {
    WallTerm term = {scale * energy, scale * repulsion};
    return term;
}

PHYSICS WallTerm wall_lj1043(double epsilon, double sigma, double r) {
    const double setback = 0.61 / M_SQRT2; /* of the continuum behind the first layer, in sigma */
    double s = sigma / r, s4 = s * s * s * s, s10 = s4 * s4 * s * s;
    double depth = r + setback * sigma, t = sigma / depth, bulk = M_SQRT2 / 3 * t * t * t;
    return wall_term_of(2 * M_PI * epsilon, 2.0 / 5 * s10 - s4 - bulk,
                        4 * (s10 - s4) / r - 3 * bulk / depth);
}

PHYSICS WallTerm wall_unshifted(const WallPotential *wall, double r) {
    double inverse = 1 / r, s = wall->sigma * inverse, s3 = s * s * s, s6 = s3 * s3;
    switch (wall->kind) {
    case WALL_LJ93:
        return wall_term_of(wall->epsilon * s3, 2.0 / 15 * s6 - 1, (6.0 / 5 * s6 - 3) * inverse);
    case WALL_LJ126:
        return wall_term_of(4 * wall->epsilon * s6, s6 - 1, (12 * s6 - 6) * inverse);
    case WALL_LJ1043:
        return wall_lj1043(wall->epsilon, wall->sigma, r);
    case WALL_HARMONIC:
        return wall_term_of(wall->epsilon * (wall->cutoff - r), wall->cutoff - r, 2);
    default: {
        double e = exp(-wall->alpha * (r - wall->sigma));
        return wall_term_of(wall->epsilon * e, e - 2, 2 * wall->alpha * (e - 1));
    }
    }
}

/* For 0 < r < cutoff. */
PHYSICS WallTerm wall_term(const WallPotential *wall, double r) {
    WallTerm term = wall_unshifted(wall, r);
    term.energy -= wall->energy_at_cutoff;
    return term;
}
