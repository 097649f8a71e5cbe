/* The settings that change a run's speed and not its physics. */
#pragma once

#include "kspace/kspace.h"
#include "md/placement.h"

typedef struct {
    Mode mode;
    double skin;
    /* The Coulomb cutoff over the script's, at least 1. The mesh is coarser by as much. */
    double coulomb_scale;
    Spreading spreading;
} Knobs;

/* What a choice of knobs was made for. It stands as long as these do. */
typedef struct {
    double atoms, volume, cutoff, coulomb_cutoff, skin, timestep;
    bool rebuild_times_matter, can_coarsen;
} Workload;

/* What the tuner keeps from run to run. */
typedef struct {
    bool eager; /* whether to tune even a run that is too short to gain */
    bool settled;
    Knobs knobs;
    Workload workload;
} Tuning;
