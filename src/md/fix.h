/* A fix acts on a group of atoms at set points of the step, on the side where the atoms live. */
#pragma once

#include "base/log.h"
#include "base/words.h"
#include "bonded/bonded.h"
#include "comm/carrier.h"
#include "comm/halo.h"
#include "comm/locator.h"
#include "md/scope.h"
#include "system/force_term.h"

typedef struct {
    int64_t step;
    int64_t first_step, last_step; /* of the current or latest run */
    int64_t ramp_start, ramp_stop; /* the same, unless `run` was given `start` and `stop` */
    bool continues;                /* during a run with `pre no`, whose set-up is silent */
    double timestep;
    /* The time was `time_origin` at `origin_step`, when the timestep or the step was last set. */
    double time_origin;
    int64_t origin_step;
} Clock;

/* How far ramps have come, from 0 at `ramp_start` to 1 at `ramp_stop`. */
double clock_progress(const Clock *clock);

typedef struct {
    System *system;
    const Comm *comm;
    Log *log;
    const Bonded *bonded;
    const Scope *scope;
    const Clock *clock; /* `step` is the one being taken */
    Side side;
    /* The latest forces' tally, summed over all ranks. A fix with `needs_virial` has a current
     * virial in `setup`, `begin_step` and `end_step`. */
    Array *tally;
    /* Each atom's share of it, to which a fix with a virial adds if they are wanted. */
    struct AtomShares *shares;
    /* The rest is set only during a run. */
    bool minimizing;
    /* In `setup`: the run goes on from the last one's forces, and fixes from their state. */
    bool goes_on;
    /* Whether only one fix ends this step and begins the next, and nothing reads the atoms in
     * between. It may then leave its FIX_END_STEP to its next FIX_BEGIN_STEP. */
    bool joins_next_step;
    TallyLevel level; /* what this step tallies; TALLY_ENERGY in `setup` */
    /* The halo's functions work even where there are no ghosts. A fix that needs the ghosts'
     * positions forwards them. Their items of atoms.force are undefined. */
    Halo *halo;
    Locator *locator; /* NULL unless the system has bonds, angles or other terms */
} FixStep;

/* For a fix that changes the forces, on a step whose level is above TALLY_FORCES: sums `virial`,
 * this rank's TENSOR_SIZE doubles, over all ranks, and adds it to the tally. Collective. */
void fix_add_virial(const FixStep *step, Array *virial);

typedef struct Fix Fix;

/* The points of a step, in order: */
typedef enum {
    FIX_BEGIN_STEP,   /* first kick and drift */
    FIX_AFTER_DRIFT,  /* may move atoms before the lists are checked */
    FIX_AFTER_FORCES, /* may change the forces */
    FIX_END_STEP,     /* second kick */
    FIX_AFTER_STEP,   /* may scale velocities, change the box, or take a sample */
    FIX_STAGE_COUNT
} FixStage;

/* Any method but `destroy` may be NULL. All are collective, and fail on all ranks together. */
typedef struct {
    /* When the fix is defined, and before all else in each run. Any rank may hold any atom. */
    bool (*survey)(Fix *fix, const FixStep *step);
    /* At the start of each run, once the forces are known. Fixes go in the script's order. */
    bool (*setup)(Fix *fix, const FixStep *step);
    /* Asked before each step is taken: what the fix will need of it. */
    Demand (*demand)(Fix *fix, const FixStep *step);
    bool (*stage[FIX_STAGE_COUNT])(Fix *fix, const FixStep *step);
    /* For a FIX_AFTER_STEP that is to be called on some steps only. */
    bool (*is_due)(const Fix *fix, int64_t step);
    /* Just before atoms are wrapped for a rebuild: the place to flip a tilted box. */
    void (*before_rebuild)(Fix *fix, const FixStep *step);
    /* Between wrapping atoms and handing them to their ranks: may move the cuts between bricks, and
     * change their grid too if the rebuild `is_first` of those that the force terms will see. */
    bool (*place_cuts)(Fix *fix, const FixStep *step, bool is_first);
    /* Once atoms have new indices and ghosts, and before their forces are computed: after each
     * rebuild, before `setup`, and when the tuner has remade the lists, perhaps on another side. */
    bool (*after_rebuild)(Fix *fix, const FixStep *step);
    /* Before output and at the end of a run: fails if a stage has recorded a fault. */
    bool (*check)(Fix *fix, const FixStep *step);
    /* The energy given to the fix's reservoirs so far, for `ecouple`. */
    double (*reservoir_energy)(Fix *fix, const FixStep *step);
    /* f_ID and f_ID[i], summed over all ranks. `vector` sets `vector_size` values. */
    double (*scalar)(Fix *fix, const FixStep *step);
    void (*vector)(Fix *fix, const FixStep *step, double *values);
    /* Takes a keyword of `fix_modify` and its values, or fails. */
    bool (*modify)(Fix *fix, Words *words, const FixStep *step);
    /* The fix's state for a restart file, the same on all ranks, and taking it back before the
     * first run. `save` returns how many numbers there are; it is first called with NULL. */
    int (*save)(Fix *fix, const FixStep *step, double *state);
    bool (*restore)(Fix *fix, const FixStep *step, const double *state, int count);
    /* For a checkpoint: all else that changes after the fix is defined, and that a later step or
     * run depends on. It is loaded before a run is set up, and again after that. */
    void (*carry)(Fix *fix, const FixStep *step, Carrier *carrier);
    void (*destroy)(Fix *fix); /* frees the fix, but not its id */
} FixMethods;

/* A style's own struct begins with this one. */
struct Fix {
    const FixMethods *methods;
    const char *style;
    char *id;
    GroupMask group;
    bool integrates, needs_virial, changes_box;
    bool leaves_atoms_behind; /* as it changes the box */
    bool needs_trace_only;    /* of that virial */
    bool minimizes; /* a minimiser calls its `setup`, FIX_AFTER_FORCES and FIX_AFTER_STEP too */
    bool halts;     /* set in FIX_AFTER_STEP of a step that tallied energies: ends the run there */
    unsigned box_components; /* what of the box it controls: a bit for each of XX..YZ */
    bool needs_rebuild;      /* the lists are rebuilt at the next chance; the fix clears it */
    bool counts_steps;       /* so reset_timestep is refused */
    int vector_size;
    bool scalar_is_extensive, vector_is_extensive;
    /* Whether `scalar` is a potential energy, and whether the fix can add to the virial; and
     * whether `fix_modify` has these counted. */
    bool has_energy, has_virial, counts_energy, counts_virial;
    struct Compute *results; /* in place of `scalar` and `vector`; it is a part of the fix */
    Array *kept;     /* a column of doubles that restart files keep for each atom, or NULL */
    struct Qeq *qeq; /* for the pair style, if this fix equilibrates charges; the fix owns it */
    const struct QeqField *field; /* if this fix is an electric field; it is a part of the fix */
    struct Observer *observer;    /* if this fix writes output; it is a part of the fix */
    Array *ties;                  /* if this fix constrains bonds: its column of bonded/ties.h */
    Fix *next;
};

/* Reads the words after the style's name, and sets *fix to a new fix with its methods and flags.
 * The caller frees *fix if it is set, even after a failure. Collective. */
typedef bool FixConstructor(Words *words, const FixStep *step, Fix **fix);

/* A family of styles is an array of these that ends with one without a name. */
typedef struct {
    const char *name;
    FixConstructor *construct;
    const char *usage;   /* its arguments */
    const char *summary; /* what it does, in one sentence */
} FixStyle;

/* Makes a fix from the words after the style's name. */
bool fix_new(const FixStyle *style, const char *id, GroupMask group, Words *words,
             const FixStep *step, Fix **fix);

/* Appends a fix to a list. One with the same id and style is replaced where it stands; with another
 * style the call fails and frees the new fix. */
bool fix_list_add(Fix **list, Fix *fix);
bool fix_list_remove(Fix **list, const char *id);
bool fix_list_find(Fix *list, const char *id, Fix **fix);
