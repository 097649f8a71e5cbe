/* Choosing PPPM's mesh and splitting parameter, to the same values as LAMMPS. */
#pragma once

#include "kspace/estimates.h"
#include "kspace/window.h"

enum { MOST_MESH_POINTS_ON_AXIS = 16384, MOST_MESH_POINTS_PER_RANK = 1 << 28 };

typedef struct {
    double g_ewald;
    Band band; /* if it has an edge, g only sets the scale of wave vectors and the self energy */
    ivec3 points;
    int order;
    Window window;
    Differentiation diff;
    ivec3 aliases; /* the influence function sums this many on each side of a wave vector */
    double error;  /* estimated, with the real-space sum's */
} PppmChoice;

bool pppm_mesh_fits(vec3 points, int ranks);
/* The next product of 2, 3 and 5. */
int pppm_round_up_points(int points);

bool pppm_choose(const Kspace *settings, const Problem *problem, int ranks, PppmChoice *choice);
/* Makes a choice fit a cutoff that is `scale` times the problem's. */
void pppm_coarsen(const Problem *problem, double scale, PppmChoice *choice);
