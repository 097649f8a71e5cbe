/* What the build of fans works on. */
#pragma once

#include "accel/variant.h"
#include "neigh/exclusions.h"
#include "neigh/fans.h"

enum { FAN_PADDING = 16 }; /* the lanes of the longest vector */

typedef struct {
    GridView grid;
    /* The spots again, and the tags, as one padded array for each. */
    const float *spots[3];
    const int *atom_tags;
    FanShells shells;
    bool has_shells, has_light_atoms, keeps_light_atoms;
    RulesView rules;
    const int *first_special; /* NULL if there are no special pairs */
    const SpecialPair *special_pairs;
    /* Results. */
    Fan *fans;
    uint32_t *places;
    uint16_t *tags;
    size_t room; /* for entries */
} FanBuildArgs;

/* Returns the room that is needed. If that is more than there is, the fans are not usable. */
typedef size_t FanBuild(const FanBuildArgs *arguments);
DECLARE_PER_ISA(FanBuild, build_fans);
