/* Minimising the potential energy: the settings, the outcome, and doing it. */
#pragma once

#include "md/simulation.h"

typedef enum { MINIMIZE_CG, MINIMIZE_SD, MINIMIZE_FIRE, MINIMIZE_QUICKMIN } MinimizeStyle;
extern const char *const minimize_style_names[]; /* ends with NULL */

typedef enum { LINE_BACKTRACK, LINE_QUADRATIC, LINE_FORCE_ZERO } LineMethod;
/* The length of the whole force vector, its largest component, or the largest force on an atom. */
typedef enum { NORM_TWO, NORM_INF, NORM_MAX } ForceNorm;
typedef enum { FIRE_IMPLICIT_EULER, FIRE_VERLET, FIRE_LEAPFROG, FIRE_EXPLICIT_EULER } FireScheme;

typedef struct {
    FireScheme scheme;
    double longest_timestep, shortest_timestep; /* in the script's timesteps */
    double timestep_growth, timestep_cut;
    double first_mixing, mixing_decay; /* the papers' alpha */
    int delay;                         /* downhill steps before the timestep grows */
    int most_uphill_steps;             /* in a row; 0 for no limit */
    bool steps_back, delays_at_first, corrects_bias;
} FireSettings;

typedef struct {
    double energy; /* the change in an iteration, relative */
    double force;
    int64_t evaluations;
} Tolerances;

typedef enum {
    STOP_NOT_YET,
    STOP_ITERATIONS,
    STOP_EVALUATIONS,
    STOP_ENERGY,
    STOP_FORCE,
    STOP_UPHILL,
    STOP_NO_STEP,
    STOP_FLAT,
    STOP_STUCK,
    STOP_HALTED
} Stop;
extern const char *const stop_names[]; /* LAMMPS's words */

/* The objective and its gradient, with the share of fix box/relax. */
typedef struct {
    double energy, two_norm, largest_component;
} Standing;

typedef struct MinimizeResult {
    MinimizeStyle style;
    Stop stop;
    Standing initial, final;
    double previous_energy; /* before the last iteration */
    double alpha;           /* of the last line search: its step over its direction */
    int64_t iterations, evaluations;
} MinimizeResult;

typedef struct MinimizeSettings {
    MinimizeStyle style;
    LineMethod line;
    ForceNorm norm;
    double longest_move; /* of an atom along an axis, in an iteration */
    FireSettings fire;
    /* Of the current or latest minimisation: */
    Tolerances tolerances;
    bool energy_is_per_atom; /* as thermo shows it */
    MinimizeResult result;   /* the simulation's statistics point here */
} MinimizeSettings;

MinimizeSettings minimize_default_settings(void);

/* Takes at most the plan's steps as iterations, in double precision, and sets the settings' result.
 * Collective; all ranks fail together. */
bool simulation_minimize(Simulation *simulation, const RunPlan *plan, MinimizeSettings *settings);
