/* What the build of patches is given, and what it reports. */
#pragma once

#include "accel/variant.h"
#include "neigh/patches.h"

enum { MOST_PATCH_ATOMS = 1024, MOST_SEARCHED_COLUMNS = 256 };

/* What a build would have needed. It stores only what fits. */
enum { NEEDED_GROUPS, NEEDED_ROWS, NEEDED_PATCH_GROUPS, NEEDED_NEAR, NEEDED_ROOM, NEED_COUNT };

typedef struct {
    GridView grid;
    PatchView view;
    ivec3 cuts;     /* how many patches lie along each axis */
    int group_room; /* of `staged` */
    int near_room;  /* for the groups that come near one row */
    RulesView rules;
    const int *first_special; /* NULL if there are no special pairs */
    const SpecialPair *special_pairs;
    const int *type, *light_types; /* NULL if no type is light */
    int *needs;                    /* NEED_COUNT zeros, which are left so */
    double *report;                /* gets the needs */
} PatchBuildArgs;

/* How many blocks of a loop over patches run at once, if shared memory allows. */
DECLARE_CUDA_LAUNCH(count_patch_slots, int *slots)
DECLARE_CUDA_LAUNCH(build_patches, const PatchBuildArgs *arguments)
/* Sets the most groups that a patch can have, for the build and for a loop with `staged_bytes`. */
DECLARE_CUDA_LAUNCH(limit_patch_groups, int staged_bytes, int *groups)
