/* The reduced problem that a solver sees. Nothing in it has a unit, so float holds it in any style.
 *
 * Positions are fractions s of the periodic cell, charges q are in units of the RMS charge, and a
 * wave vector is kappa = k / 2g. With rho = sum q exp(-ik.r), the reduced energy is
 *
 *     E = 1/2 sum over kappa != 0 of G |rho|^2,   G = exp(-kappa^2) / kappa^2,
 *
 * and a solver returns its slope dE/ds at each atom. */
#pragma once

#include "accel/variant.h"
#include "kspace/frame.h"

/* The slots of a solver's sums over wave vectors. The virial's components come first. */
enum {
    SUM_ENERGY = TENSOR_SIZE,
    SUM_SELF_ENERGY, /* two harmonics for each axis; for PPPM with ad alone */
    SUM_COUNT = SUM_SELF_ENERGY + 6
};

typedef struct {
    scalar x, y, z;
} Triple;

typedef struct ALIGNED(2 * sizeof(scalar)) {
    scalar re, im;
} Complex;

/* In mixed precision a fraction is fixed point, so it is as fine everywhere in the cell. */
#ifdef DUOMD_DOUBLE
typedef double Fraction;
#define SCALAR_PRECISION PRECISION_DOUBLE
#else
typedef uint32_t Fraction;
#define SCALAR_PRECISION PRECISION_MIXED
#define FRACTION_STEPS 0x1p32
#endif

typedef struct ALIGNED(16) {
    Fraction s[3];
    scalar q;
} Charge;

/* Wraps into 0..1. An atom that has flown off to no number, which the run reports, is put at 0. */
PHYSICS Fraction fraction_of(double s) {
    s = fabs(s) < 1e9 ? s : 0;
#ifdef DUOMD_DOUBLE
    return s - floor(s);
#else
    return (Fraction)(int64_t)(s * FRACTION_STEPS);
#endif
}

/* Which of `cells` equal cells a fraction is in, and how far from its middle, from -1/2 to 1/2.
 * Rounding may give cell number `cells`, which is cell 0. */
PHYSICS int fraction_cell(Fraction s, int cells, scalar *offset) {
#ifdef DUOMD_DOUBLE
    int cell = (int)(s * cells);
    *offset = s * cells - cell - 0.5;
    return cell;
#else
    uint64_t scaled = (uint64_t)s * (uint32_t)cells;
    *offset = (scalar)(int32_t)((uint32_t)scaled ^ 0x80000000U) * (scalar)(1 / FRACTION_STEPS);
    return (int)(scaled >> 32);
#endif
}

PHYSICS Triple triple_of(scalar x, scalar y, scalar z) {
    Triple t = {x, y, z};
    return t;
}

PHYSICS Triple triple_scale(scalar factor, Triple t) {
    return triple_of(factor * t.x, factor * t.y, factor * t.z);
}

PHYSICS scalar triple_dot(Triple a, Triple b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

PHYSICS Complex complex_of(scalar re, scalar im) {
    Complex c = {re, im};
    return c;
}

PHYSICS Complex complex_scale(scalar factor, Complex c) {
    return complex_of(factor * c.re, factor * c.im);
}

PHYSICS Complex complex_times(Complex a, Complex b) {
    return complex_of(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re);
}

PHYSICS scalar complex_square_norm(Complex c) {
    return c.re * c.re + c.im * c.im;
}

/* The amplitude of d/ds of a wave that has `cycles` cycles in the cell. */
PHYSICS Complex wave_derivative(scalar cycles, Complex amplitude) {
    return complex_scale((scalar)(2 * M_PI) * cycles, complex_of(-amplitude.im, amplitude.re));
}

/* Frame.wave, in the solver's precision. */
typedef struct {
    scalar ax, ay, az, by, bz, cz;
} Basis;

PHYSICS Basis basis_of(const Frame *frame) {
    const vec3 *wave = frame->wave;
    Basis basis = {(scalar)wave[0].x, (scalar)wave[0].y, (scalar)wave[0].z,
                   (scalar)wave[1].y, (scalar)wave[1].z, (scalar)wave[2].z};
    return basis;
}

PHYSICS Triple wave_vector(const Basis *basis, Triple cycles) {
    return triple_of(cycles.x * basis->ax, cycles.x * basis->ay + cycles.y * basis->by,
                     cycles.x * basis->az + cycles.y * basis->bz + cycles.z * basis->cz);
}

/* Adds one wave's energy, and its virial E (1 - 2 (1 + 1 / kappa^2) kappa (x) kappa), to sums whose
 * slots are `stride` apart. The outer product is that of `a` plus that of `b`. */
PHYSICS void wave_tally(scalar energy, scalar inverse_square, Triple a, Triple b, double *sums,
                        int stride) {
    scalar factor = -2 * energy * (1 + inverse_square);
    sums[SUM_ENERGY * stride] += energy;
    sums[XX * stride] += energy + factor * (a.x * a.x + b.x * b.x);
    sums[YY * stride] += energy + factor * (a.y * a.y + b.y * b.y);
    sums[ZZ * stride] += energy + factor * (a.z * a.z + b.z * b.z);
    sums[XY * stride] += factor * (a.x * a.y + b.x * b.y);
    sums[XZ * stride] += factor * (a.x * a.z + b.x * b.z);
    sums[YZ * stride] += factor * (a.y * a.z + b.y * b.z);
}

/* An atom's share is half its charge times the potential, in which each wave is weighted as in
 * wave_tally (Heyes, Phys. Rev. B 49, 755). It comes as three Triples: the energy and two zeros;
 * xx, yy and zz; xy, xz and yz. */
enum { SHARE_ENERGY, SHARE_NORMAL, SHARE_SHEAR, SHARE_KINDS };

PHYSICS Triple share_of_sums(int kind, const double *sums) {
    if (kind == SHARE_ENERGY)
        return triple_of((scalar)sums[SUM_ENERGY], 0, 0);
    if (kind == SHARE_NORMAL)
        return triple_of((scalar)sums[XX], (scalar)sums[YY], (scalar)sums[ZZ]);
    return triple_of((scalar)sums[XY], (scalar)sums[XZ], (scalar)sums[YZ]);
}
