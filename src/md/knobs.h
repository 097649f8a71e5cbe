/* The settings that change a run's speed and not its physics. */
#pragma once

#include "kspace/kspace.h"
#include "md/placement.h"

/* Checkpoints hold the bytes of this and of a Workload. So their padding has names, for which an
 * initialiser gives zeros. */
typedef struct {
    Mode mode;
    char padding[4];
    double skin;
    /* The Coulomb cutoff over the script's, at least 1. The mesh is coarser by as much. */
    double coulomb_scale;
    Spreading spreading;
    char end_padding[4];
} Knobs;

/* What a choice of knobs was made for. It stands as long as these do. */
typedef struct {
    double atoms, volume, cutoff, coulomb_cutoff, skin, timestep;
    bool rebuild_times_matter, can_coarsen;
    char padding[6];
} Workload;

/* What the tuner keeps from run to run. */
typedef struct {
    bool eager; /* whether to tune even a run that is too short to gain */
    bool settled;
    Knobs knobs;
    Workload workload;
} Tuning;
