/* The Ewald sum over wave vectors. It is always in double, as it serves as the reference. */
#pragma once

#include "kspace/solver.h"

enum { MOST_WAVE_VECTORS = 20000000 };

typedef struct {
    double g_ewald;
    ivec3 kmax;  /* the most cycles along each edge */
    int vectors; /* one for each pair k and -k */
    double error;
} EwaldChoice;

/* Chooses the parameters as LAMMPS does. If the box changes, the solver chooses its wave vectors
 * anew at each rebuild. */
bool ewald_new(const Kspace *settings, const Problem *problem, const KspaceRun *run,
               EwaldChoice *choice, Solver **solver);
