/* The Ewald sum: phases by atom, structure factors by wave vector, then slopes by atom. */
#pragma once

#ifndef DUOMD_DOUBLE
#define DUOMD_DOUBLE
#endif

#include "accel/kernel.h"
#include "accel/threads.h"
#include "kspace/reduced.h"

typedef struct {
    const Charge *charges;
    const Frame *frame;
    const ivec3 *waves; /* cycles along each edge; x is never negative */
    Complex *phases;    /* exp(2 pi i m s), as [axis][m from 0 to kmax][atom] */
    Complex *parts;     /* sum q exp(ik.r) over each chunk of atoms, as [chunk][wave] */
    Complex *factors;   /* that sum over all atoms, and later times G */
    Triple *slopes, *shares[SHARE_KINDS];
    int atoms, wave_count, chunks, kmax;
    double tally_share; /* every rank has all the factors, so only one tallies them */
} EwaldArgs;

PHYSICS Complex *ewald_phase_row(const EwaldArgs *a, int axis, int cycles) {
    return a->phases + (size_t)(axis * (a->kmax + 1) + (cycles < 0 ? -cycles : cycles)) * a->atoms;
}

PHYSICS void ewald_phases(const EwaldArgs *a, int i) {
    for (int axis = 0; axis < 3; axis++) {
        double angle = 2 * M_PI * a->charges[i].s[axis];
        Complex turn = complex_of(cos(angle), sin(angle)), phase = complex_of(1, 0);
        for (int cycles = 0; cycles <= a->kmax; cycles++) {
            ewald_phase_row(a, axis, cycles)[i] = phase;
            phase = complex_times(phase, turn);
        }
    }
}
KERNEL(ewald_phases, EwaldArgs)

PHYSICS Complex ewald_axis_phase(const EwaldArgs *a, int axis, int cycles, int i) {
    Complex phase = ewald_phase_row(a, axis, cycles)[i];
    return complex_of(phase.re, (cycles < 0 ? -1 : 1) * phase.im);
}

PHYSICS Complex ewald_xy_phase(const EwaldArgs *a, ivec3 wave, int i) {
    return complex_times(ewald_phase_row(a, 0, wave.x)[i], ewald_axis_phase(a, 1, wave.y, i));
}

PHYSICS void ewald_part(const EwaldArgs *a, int item) {
    ivec3 wave = a->waves[item % a->wave_count];
    Span atoms = span_of_part(a->atoms, item / a->wave_count, a->chunks);
    Complex sum = complex_of(0, 0);
    for (int i = atoms.first; i < atoms.end; i++) {
        Complex phase =
            complex_times(ewald_xy_phase(a, wave, i), ewald_axis_phase(a, 2, wave.z, i));
        sum.re += a->charges[i].q * phase.re;
        sum.im += a->charges[i].q * phase.im;
    }
    a->parts[item] = sum;
}
KERNEL(ewald_part, EwaldArgs)

PHYSICS void ewald_join_parts(const EwaldArgs *a, int k) {
    Complex sum = complex_of(0, 0);
    for (int chunk = 0; chunk < a->chunks; chunk++) {
        sum.re += a->parts[chunk * a->wave_count + k].re;
        sum.im += a->parts[chunk * a->wave_count + k].im;
    }
    a->factors[k] = sum;
}
KERNEL(ewald_join_parts, EwaldArgs)

/* Each wave stands for its opposite too, which cancels the 1/2 in the energy. */
PHYSICS void ewald_weigh(const EwaldArgs *a, int k, double *totals) {
    Basis basis = basis_of(a->frame);
    Triple kappa = wave_vector(&basis, triple_of(a->waves[k].x, a->waves[k].y, a->waves[k].z));
    double square = triple_dot(kappa, kappa), influence = exp(-square) / square;
    wave_tally(a->tally_share * influence * complex_square_norm(a->factors[k]), 1 / square, kappa,
               triple_of(0, 0, 0), totals, 1);
    a->factors[k] = complex_scale(influence, a->factors[k]);
}
SUM_KERNEL(ewald_weigh, EwaldArgs, SUM_COUNT)

/* Waves come in runs that differ only in z. */
PHYSICS void ewald_slope(const EwaldArgs *a, int i) {
    vec3 sum = vec3_of(0, 0, 0);
    for (int k = 0; k < a->wave_count;) {
        ivec3 first = a->waves[k];
        Complex xy = ewald_xy_phase(a, first, i);
        double run = 0;
        for (; k < a->wave_count && a->waves[k].y == first.y && a->waves[k].x == first.x; k++) {
            Complex phase = complex_times(xy, ewald_axis_phase(a, 2, a->waves[k].z, i));
            double term = a->factors[k].im * phase.re - a->factors[k].re * phase.im;
            run += term;
            sum.z += a->waves[k].z * term;
        }
        sum.x += first.x * run;
        sum.y += first.y * run;
    }
    sum = vec3_scale(4 * M_PI * a->charges[i].q, sum);
    a->slopes[i] = triple_of(sum.x, sum.y, sum.z);
}
KERNEL(ewald_slope, EwaldArgs)

PHYSICS void ewald_share(const EwaldArgs *a, int i) {
    Basis basis = basis_of(a->frame);
    double sums[SUM_ENERGY + 1] = {0};
    for (int k = 0; k < a->wave_count; k++) {
        ivec3 wave = a->waves[k];
        Complex phase =
            complex_times(ewald_xy_phase(a, wave, i), ewald_axis_phase(a, 2, wave.z, i));
        double potential = a->factors[k].re * phase.re + a->factors[k].im * phase.im;
        Triple kappa = wave_vector(&basis, triple_of(wave.x, wave.y, wave.z));
        wave_tally(a->charges[i].q * potential, 1 / triple_dot(kappa, kappa), kappa,
                   triple_of(0, 0, 0), sums, 1);
    }
    UNROLL(3)
    for (int kind = 0; kind < SHARE_KINDS; kind++)
        a->shares[kind][i] = share_of_sums(kind, sums);
}
KERNEL(ewald_share, EwaldArgs)
