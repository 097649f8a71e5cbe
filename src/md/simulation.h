/* Everything that a script sets up, and running it. */
#pragma once

#include "bonded/bonded.h"
#include "comm/decomposition.h"
#include "kspace/kspace.h"
#include "md/fix.h"
#include "md/knobs.h"
#include "neigh/exclusion_rules.h"
#include "pair/pair.h"

typedef struct {
    double skin;
    int every, delay;
    bool check;
    double ghost_cutoff; /* of `comm_modify`: bonded atoms may be this far apart, at least */
    ExclusionRules exclusions;
} NeighborSettings;

/* What becomes of an atom that leaves through a fixed face. */
typedef enum { LOST_ERROR, LOST_WARN, LOST_IGNORE } LostPolicy;

/* Figures of the current or latest run, on this rank. */
typedef struct {
    double started; /* wall_seconds() at the first step */
    double loop_seconds, cpu_seconds;
    int64_t earlier_steps; /* of the run, before the job went on from a checkpoint */
    Timer timer;
    int64_t builds;
    int64_t dangerous_builds; /* under `check no`, those that came too late to be sure of */
    int64_t copies, bytes_copied;
    int ghost_count;
    double host_kspace_seconds; /* all of it, whether or not the device was busy meanwhile */
    /* What the run ended with, which is what the tuner chose if it ran. */
    Mode mode;
    double coulomb_cutoff, skin, list_cutoff;
    ivec3 mesh; /* 0 without PPPM */
    Spreading spreading;
    int trials; /* how many sets of knobs were timed */
    /* The steps after the tuner had finished; all of them if it did not run. */
    int64_t steady_steps;
    double steady_seconds;
    const char *list_kind;
    const struct MinimizeResult *minimization; /* NULL after dynamics; borrowed */
} RunStatistics;

typedef struct {
    const Comm *comm;
    Log *log;
    Placement placement;
    Scope scope;

    System system;
    Clock clock;
    ivec3 processors;          /* 0 leaves an axis free */
    Decomposition script_cuts; /* of `balance` and `fix balance`; its grid is 0 without them */
    NeighborSettings neighbor;
    LostPolicy lost;
    Pair *pair;     /* owned; may be NULL */
    Kspace *kspace; /* owned; may be NULL */
    /* Whether a compute has been defined that counts one part of the Coulomb sum alone. */
    bool measures_splitting;
    Bonded *bonded; /* owned */
    Fix *fixes;     /* owned */

    Decomposition decomposition; /* of the current or latest run */
    /* TALLY_SIZE doubles, summed over all ranks. They hold `tally_level` as of `tally_step`, which
     * is -1 before the first run. */
    Array tally;
    TallyLevel tally_level;
    int64_t tally_step;
    AtomShares shares;
    bool tallied_per_atom; /* whether `shares` are those of `tally_step` */
    double pair_cutoff;    /* the longest of the current or latest run; 0 if there is none */
    /* Rises whenever a run may have changed atoms or box, so that what was measured is stale. */
    uint64_t revision;
    /* Whether the forces and the fixes are as the latest run of dynamics left them. Whoever changes
     * anything that they depend on clears it. */
    bool is_as_run_ended;
    ForceTerms terms; /* during a run */
    /* Has the next step make its lists and terms anew, so that it depends on nothing but what a
     * checkpoint holds. */
    bool starts_afresh;
    Tuning tuning;
    RunStatistics statistics;
} Simulation;

/* Output, as the step loop sees it. All ranks must answer alike, and fail together. */
typedef struct Observer Observer;

struct Observer {
    /* At the start of a run, once forces, energies and the virial are known. */
    bool (*begin)(Observer *observer, Simulation *simulation);
    /* Asked once a step, before the step `clock.step` is taken: whether to be called after it. */
    bool (*is_due)(Observer *observer, const Simulation *simulation);
    bool (*observe)(Observer *observer, Simulation *simulation);
    Demand needs; /* of a step that is due; `begin` may set it */
};

/* `simulation` must not move afterwards. The placement is open; it, `comm` and `log` outlive it. */
void simulation_init(Simulation *simulation, const Comm *comm, Log *log, Placement placement);
void simulation_release(Simulation *simulation);

typedef struct {
    int64_t steps;
    int64_t ramp_start, ramp_stop; /* if both are 0, ramps span the run */
    Observer *const *observers;
    int observer_count;
    /* Whether the first and last steps tally each atom's share; they always tally energies. */
    bool per_atom_at_ends;
    double deadline;       /* by wall_seconds(); 0 for none */
    int deadline_interval; /* steps between looks at the clock */
} RunPlan;

/* A run that a fix or the deadline ends early has its `last_step` brought forward. Collective; all
 * ranks fail together. */
bool simulation_run(Simulation *simulation, const RunPlan *plan);

/* Wraps atoms into the box and refits its shrink-wrapped faces, as a run does first. Collective. */
bool simulation_wrap_atoms(Simulation *simulation);

/* What a fix's methods are called with. */
FixStep simulation_fix_step(Simulation *simulation);
/* Calls the fix's `survey`, if it has one. */
bool simulation_survey(Simulation *simulation, Fix *fix);
/* The potential energy of the fixes that count theirs. Collective. */
double simulation_fix_energy(Simulation *simulation);
PairContext simulation_pair_context(Simulation *simulation);
double simulation_time(const Simulation *simulation);
