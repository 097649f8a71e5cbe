/* Sums over the whole simulation, from which thermo quantities are made. Within a run each is taken
 * at most once a step, where the atoms live. Every function that returns a sum is collective. */
#pragma once

#include "md/simulation.h"
#include "md/thermometer.h"

#define THERMO_TEMPERATURE "thermo_temp"
#define THERMO_PRESSURE "thermo_press"

typedef struct {
    double largest_component, norm;
} ForceSize;

/* How far a run has come. Seconds are rank 0's, and count from the run's start. */
typedef struct {
    double steps, wall_seconds, cpu_seconds;
} Progress;

typedef struct Gauge {
    Simulation *simulation;
    struct Compute *computes; /* owned */
    bool running;
    bool per_atom; /* whether extensive quantities are divided by the number of atoms */
    /* The IDs of the computes behind the thermo keywords; owned. */
    char *temperature, *pressure;
    /* What they read when a keyword last asked: see measure/compute_pressure.h. */
    ThermometerReading thermal;
    double pressures[TENSOR_SIZE + 1];
    int64_t final_revision; /* the simulation's, when the latest run ended */
    /* The rest is private. Each *_step is the revision at which its sum was taken, or -1. */
    double cpu_origin;
    int64_t force_step, mass_step, progress_step;
    ForceSize force;
    double mass;
    Progress progress, earlier_progress;
} Gauge;

/* Defines the computes thermo_temp, thermo_press and thermo_pe. */
void gauge_init(Gauge *gauge, Simulation *simulation);
void gauge_release(Gauge *gauge);
/* Has the thermo keywords use these computes. NULL keeps the present one. */
void gauge_choose_computes(Gauge *gauge, const char *temperature, const char *pressure);
/* Also prepares the computes. */
bool gauge_begin_run(Gauge *gauge, bool per_atom);
void gauge_end_run(Gauge *gauge);

/* Whether any compute asks for each atom's energy or virial. */
bool gauge_needs_per_atom(Gauge *gauge);
/* Fails, naming `what` needs it, unless the current step has met the demand. */
bool gauge_check_demand(const Gauge *gauge, Demand demand, const char *what);
/* An extensive quantity as thermo shows it. */
double gauge_normalize(const Gauge *gauge, double extensive);

ForceSize gauge_force_size(Gauge *gauge);
double gauge_mass(Gauge *gauge);

/* Only within a run: since its start, and since the latest earlier step on which it was asked. */
Progress gauge_progress(Gauge *gauge);
Progress gauge_recent_progress(Gauge *gauge);
