/* Particle-particle particle-mesh (Hockney and Eastwood, Computer Simulation Using Particles): what
 * its host and device solvers share. For the files that are compiled for each precision. */
#pragma once

#include "kspace/influence.h"
#include "kspace/solver.h"
#include "kspace/stencil.h"

typedef struct {
    Solver solver;
    KspaceRun run;
    PppmChoice choice;
    Mesh mesh;
    bool is_split; /* among several ranks */
    int fields;    /* that atoms gather from */
    Stencil stencil;
    Array axis_tables;
    Modes modes; /* but for its tables */
    double stretch;
    Solver *sharer; /* see pppm_share; NULL until it is needed */
} Pppm;

#define pppm_release WITH_PRECISION(pppm_release)
#define pppm_share WITH_PRECISION(pppm_share)
#define pppm_modes WITH_PRECISION(pppm_modes)
#define pppm_fit_brick WITH_PRECISION(pppm_fit_brick)
#define pppm_gather_arguments WITH_PRECISION(pppm_gather_arguments)
#define pppm_fill_spline WITH_PRECISION(pppm_fill_spline)
#define pppm_describe_modes WITH_PRECISION(pppm_describe_modes)
#define pppm_fill_axis_tables WITH_PRECISION(pppm_fill_axis_tables)

/* Each makes a solver that begins with a copy of `pppm`, and owns it. */
typedef Solver *PppmSideNew(const Pppm *pppm);
DECLARE_PER_ISA(PppmSideNew, pppm_host_new);
PppmSideNew WITH_PRECISION(pppm_device_new);
void pppm_release(Pppm *pppm);

/* A Solver's `share`. It needs three fields at a time, which the device's solver has under ik. So
 * any other solver leaves the work to a second one of that kind, on the same side. */
void pppm_share(Solver *solver, SolverData *data);

Modes pppm_modes(Pppm *pppm);
/* On several ranks, makes the brick just large enough for the stencils of this step, wherever the
 * atoms have gone. Collective. */
void pppm_fit_brick(Pppm *pppm, SolverData *data);
/* For ad, it first completes the self energy in data->sums. Collective. */
StencilArgs pppm_gather_arguments(Pppm *pppm, SolverData *data, const scalar *fields,
                                  Array *results);

void pppm_fill_spline(Stencil *stencil, const Window *window);
/* All but its tables. */
Modes pppm_describe_modes(const PppmChoice *choice, int pitch);
/* Fills AXIS_TABLES zeroed tables. Only half of the modes exist along the last axis. */
void pppm_fill_axis_tables(scalar *tables, int pitch, const PppmChoice *choice, int axis);
