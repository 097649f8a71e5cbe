/* ReaxFF's energies between all pairs of atoms, bonded or not, as functions of their distance: van
 * Duin et al., J. Phys. Chem. A 105, 9396 (2001). Lengths are in angstroms. */
#pragma once

#include "pair/potential.h"

/* The constants that force fields were fitted with. They do not quite agree with each other. */
#define REAX_COULOMB_CONSTANT 332.06371 /* kcal/mol angstrom */
#define QEQ_COULOMB_CONSTANT 14.4       /* eV angstrom */
#define REAX_KCAL_PER_EV 23.02

PHYSICS Distance distance_from(real squared) {
    real inverse = real_inverse_sqrt(squared);
    Distance distance = {squared * inverse, squared, inverse, inverse * inverse};
    return distance;
}

/* A function of r, and its derivative. */
typedef struct {
    real value, slope;
} Curve;

PHYSICS Curve curve_add(Curve a, Curve b) {
    Curve sum = {a.value + b.value, a.slope + b.slope};
    return sum;
}

PHYSICS Curve curve_multiply(Curve a, Curve b) {
    Curve product = {a.value * b.value, a.slope * b.value + a.value * b.slope};
    return product;
}

typedef struct {
    scalar start, inverse_width, end_squared;
} Taper;

PHYSICS Taper taper_between(double start, double end) {
    Taper taper = {(scalar)start, (scalar)(1 / (end - start)), (scalar)(end * end)};
    return taper;
}

/* 1 - 35 u^4 + 84 u^5 - 70 u^6 + 20 u^7, factored so that no digits cancel near its end. */
PHYSICS Curve taper_at(const Taper *taper, real r) {
    real u = (r - taper->start) * taper->inverse_width, v = R(1) - u, uv = u * v;
    Curve curve = {(v * v) * (v * v) * (R(1) + u * (R(4) + u * (R(10) + u * R(20)))),
                   (R(-140) * taper->inverse_width) * uv * uv * uv};
    return curve;
}

/* charges / (r^3 + shield)^(1/3) */
PHYSICS Curve shielded_coulomb(Distance distance, real charges, real shield) {
    real inverse = real_inverse_cbrt(distance.r * distance.squared + shield);
    real energy = charges * inverse;
    Curve curve = {energy, -(energy * distance.squared) * (inverse * inverse * inverse)};
    return curve;
}

/* H_ij of pair/reaxff/qeq.h, in eV. */
PHYSICS real qeq_element(const Taper *taper, Mask listed, real squared, real shield) {
    Distance distance = distance_from(squared);
    real coulomb = shielded_coulomb(distance, real_of(R(QEQ_COULOMB_CONSTANT)), shield).value;
    return real_keep(mask_below(listed, squared, real_of(taper->end_squared)),
                     taper_at(taper, distance.r).value * coulomb);
}

/* The shielded distance is (r^p + shield)^(1/p). Its two powers are long chains of dependent
 * operations, so they are steps of their own, which a loop can take for many pairs in turn. */
typedef struct {
    real power; /* r^p */
    real root;  /* the shielded distance */
} Shielding;

PHYSICS real shielding_power(real squared, scalar p) {
    return real_power(squared, R(0.5) * p);
}

PHYSICS real shielding_root(real power, real shield, scalar inverse_p) {
    return real_power(power + shield, inverse_p);
}

PHYSICS Curve shielded_distance(Distance distance, Shielding s, real shield) {
    Curve curve = {s.root, s.root * (s.power * real_inverse(s.power + shield) * distance.inverse)};
    return curve;
}

/* depth (e^2 - 2 e), where e = exp(offset - decay f) */
PHYSICS Curve morse(Curve f, real depth, real offset, real decay) {
    real e = real_exp(offset - decay * f.value);
    Curve curve = {depth * e * (e - R(2)), (R(2) * decay * f.slope) * (depth * e) * (R(1) - e)};
    return curve;
}

/* height exp(offset - decay r) */
PHYSICS Curve inner_wall(Distance distance, real height, real offset, real decay) {
    real energy = height * real_exp(offset - decay * distance.r);
    Curve curve = {energy, -decay * energy};
    return curve;
}

/* -strength / (r^6 + shield): Liu et al., J. Phys. Chem. A 115, 11016 (2011). */
PHYSICS Curve low_gradient(Distance distance, real strength, real shield) {
    real r5 = distance.squared * distance.squared * distance.r;
    real inverse = real_inverse(r5 * distance.r + shield);
    Curve curve = {-strength * inverse, R(6) * strength * (r5 * inverse) * inverse};
    return curve;
}

/* In kcal/mol, for chi and eta in eV. */
PHYSICS double self_energy(double charge, double chi, double eta) {
    return REAX_KCAL_PER_EV * charge * (chi + eta * charge);
}
