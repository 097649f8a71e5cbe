/* Two real lines a and b, transformed as the one complex line a + ib. FFTW's complex transforms are
 * vectorised and its estimated real ones are not, so this takes half the time. */
#pragma once

#include "kspace/reduced.h"

PHYSICS void pair_join_lines(const scalar *a, const scalar *b, int length, Complex *pair) {
#pragma omp simd
    for (int z = 0; z < length; z++) {
        pair[z].re = a[z];
        pair[z].im = b[z];
    }
}

/* Mode k of a is (P[k] + conj P[-k]) / 2, and of b it is (P[k] - conj P[-k]) / 2i. Sets the first
 * `count` of each. `mirror` is scratch. */
PHYSICS void pair_split_modes(const Complex *pair, int length, int count, Complex *mirror,
                              Complex *a, Complex *b) {
    mirror[0] = pair[0];
    UNROLL(4)
    for (int k = 1; k < count; k++)
        mirror[k] = pair[length - k];
#pragma omp simd
    for (int k = 0; k < count; k++) {
        a[k].re = (pair[k].re + mirror[k].re) / 2;
        a[k].im = (pair[k].im - mirror[k].im) / 2;
        b[k].re = (pair[k].im + mirror[k].im) / 2;
        b[k].im = (mirror[k].re - pair[k].re) / 2;
    }
}

/* The inverse. It leaves the modes from `count` to -count alone. */
PHYSICS void pair_join_modes(const Complex *a, const Complex *b, int length, int count,
                             Complex *mirror, Complex *pair) {
#pragma omp simd
    for (int k = 0; k < count; k++) {
        pair[k].re = a[k].re - b[k].im;
        pair[k].im = b[k].re + a[k].im;
        mirror[k].re = a[k].re + b[k].im;
        mirror[k].im = b[k].re - a[k].im;
    }
    UNROLL(4)
    for (int k = 1; k < count; k++)
        pair[length - k] = mirror[k];
    /* A mode that is its own opposite is real. */
    pair[0] = complex_of(a[0].re, b[0].re);
    if (2 * (count - 1) == length)
        pair[count - 1] = complex_of(a[count - 1].re, b[count - 1].re);
}

/* Splits the pairs of several fields, `pitch` apart, into two lines of the form [z][field]. */
PHYSICS void pair_split_lines(const Complex *pairs, int fields, int pitch, int length, scalar *a,
                              scalar *b) {
#pragma omp simd
    for (int z = 0; z < length; z++) {
        UNROLL(3)
        for (int field = 0; field < fields; field++) {
            a[fields * z + field] = pairs[field * pitch + z].re;
            b[fields * z + field] = pairs[field * pitch + z].im;
        }
    }
}
