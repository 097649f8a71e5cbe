/* A splitting of 1 / r whose smooth part has no waves beyond a band's edge, for the pair style and
 * the mesh to share. In place of Ewald's Gaussian, the wave k has the factor
 *
 *     S = (I0(shape sqrt(u)) - 1) / (I0(shape) - 1),   u = 1 - (k / edge)^2.
 *
 * Kaiser's window is close to the prolate function, which leaves the least beyond a cutoff for a
 * given edge (the splitting of Liang, Lu, Barnett, Greengard and Jiang, 2025). The 1 is taken off
 * because a step at the edge would be missing from the virial. */
#pragma once

enum { BAND_TERMS = 24, BAND_POTENTIAL_TERMS = 56 };
/* The two series have converged up to this shape, out to a distance of about shape / edge. */
#define BAND_LARGEST_SHAPE 20.0

typedef struct {
    double edge; /* a wave number; 0 stands for Ewald's splitting */
    double shape;
    double tolerance; /* what a fit may drop from the force over r, times the cutoff cubed */
} Band;

/* S is the sum of series[n] u^(n + 1). */
void band_factor_series(const Band *band, double series[BAND_TERMS]);
/* The smooth part of 1 / r is the edge times the sum of series[m] (edge r)^2m. */
void band_potential_series(const Band *band, long double series[BAND_POTENTIAL_TERMS]);

/* Sums a potential series (order 0), or -1 / y times its derivative (order 1), at y = edge r. */
long double band_potential(const long double *series, int order, long double y);
