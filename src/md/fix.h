/* A fix acts on a group of atoms at set points of the step, on the side where the atoms live. */
#pragma once

#include "base/log.h"
#include "base/words.h"
#include "bonded/bonded.h"
#include "comm/halo.h"
#include "comm/locator.h"
#include "system/force_term.h"

typedef struct {
    int64_t step;
    int64_t first_step, last_step; /* of the current or latest run; ramps go between them */
    double timestep;
    /* The time was `time_origin` at `origin_step`, when the timestep or the step was last set. */
    double time_origin;
    int64_t origin_step;
} Clock;

typedef struct {
    System *system;
    const Comm *comm;
    Log *log;
    const Bonded *bonded;
    const Clock *clock; /* `step` is the one being taken */
    Side side;
    /* The latest forces' tally, summed over all ranks. A fix with `needs_virial` has a current
     * virial in `setup`, `begin_step` and `end_step`. */
    Array *tally;
    /* The rest is set only during a run. */
    TallyLevel level; /* what this step tallies; TALLY_ENERGY in `setup` */
    /* The halo's functions work even where there are no ghosts. After the forces, the ghosts' items
     * of atoms.force have been returned, but not cleared. */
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
    FIX_AFTER_FORCES, /* may change the forces */
    FIX_END_STEP,     /* second kick */
    FIX_STAGE_COUNT
} FixStage;

/* Any method but `destroy` may be NULL. All are collective, and fail on all ranks together. */
typedef struct {
    /* When the fix is defined, and before all else in each run. Any rank may hold any atom. */
    bool (*survey)(Fix *fix, const FixStep *step);
    /* At the start of each run, once the forces are known. Fixes go in the script's order. */
    bool (*setup)(Fix *fix, const FixStep *step);
    void (*stage[FIX_STAGE_COUNT])(Fix *fix, const FixStep *step);
    /* Just before atoms are wrapped for a rebuild: the place to flip a tilted box. */
    void (*before_rebuild)(Fix *fix, const FixStep *step);
    /* Once atoms have new indices and ghosts, and before their forces are computed: after each
     * rebuild, before `setup`, and when the tuner has remade the lists, perhaps on another side. */
    bool (*after_rebuild)(Fix *fix, const FixStep *step);
    /* Before output and at the end of a run: fails if a stage has recorded a fault. */
    bool (*check)(Fix *fix, const FixStep *step);
    /* The energy given to the fix's reservoirs so far, for `ecouple`. */
    double (*reservoir_energy)(Fix *fix, const FixStep *step);
    void (*destroy)(Fix *fix); /* frees the fix, but not its id */
} FixMethods;

/* A style's own struct begins with this one. */
struct Fix {
    const FixMethods *methods;
    const char *style;
    char *id;
    GroupMask group;
    bool integrates, needs_virial, changes_box;
    struct Qeq *qeq; /* for the pair style, if this fix equilibrates charges; the fix owns it */
    struct Observer *observer; /* if this fix writes output; it is a part of the fix */
    Array *ties;               /* if this fix constrains bonds: its column of bonded/ties.h */
    Fix *next;
};

/* Makes a fix from the words of the `fix` command, from the style's name on. */
bool fix_new(const char *id, GroupMask group, Words *words, System *system, Fix **fix);
/* Completes a fix that a constructor made. `style` is borrowed. */
void fix_identify(Fix *fix, const char *id, GroupMask group, const char *style);
void fix_free(Fix *fix);

/* Appends a fix to a list. One with the same id and style is replaced where it stands; with another
 * style the call fails and frees the new fix. */
bool fix_list_add(Fix **list, Fix *fix);
bool fix_list_remove(Fix **list, const char *id);
