/* Estimates of the RMS error in the force on an atom, for charges placed at random. */
#pragma once

#include "system/box.h"

/* What the error depends on, besides the parameters of the method. */
typedef struct {
    Box box;
    double stretch; /* of z, for a slab */
    double cutoff;
    double atoms;
    double strength; /* the Coulomb constant times the sum of squared charges */
    double accuracy; /* the error asked for */
} Problem;

/* Of the periodic cell, which for a slab is taller than the box. */
vec3 problem_lengths(const Problem *problem);

/* Of the same cell's edges, which may be slanted. */
vec3 cell_edge_lengths(const Box *box, double stretch);

/* Of cutting the real-space sum off (Kolafa and Perram, Mol. Simul. 9, 351). */
double estimate_real_space(const Problem *problem, double g);
/* The splitting parameter for which that error is the one asked for. */
double estimate_g_ewald(const Problem *problem);
/* Of ending the Ewald sum at wave number `kmax` on one axis (Petersen, J. Chem. Phys. 103, 3668).
 */
double estimate_ewald_axis(const Problem *problem, double g, int axis, int kmax);
/* Of the mesh spacing on one axis, with ik (Deserno and Holm, J. Chem. Phys. 109, 7694). */
double estimate_ik_axis(const Problem *problem, double g, int order, int axis, double spacing);
/* Of a mesh, with analytic differentiation (Hockney and Eastwood's Q). */
double estimate_ad(const Problem *problem, double g, int order, ivec3 points);
/* Combines the errors of the three axes. */
double estimate_of_axes(vec3 errors);

/* Scales counts along the lengths of a tilted box up to what its slanted edges need. */
vec3 counts_along_edges(const Box *box, ivec3 counts);
/* The Fourier transform of the stencil, at `frequency` cycles per mesh spacing. */
double stencil_transform(int order, double frequency);
