/* What the build of fans works on. */
#pragma once

#include "accel/variant.h"
#include "neigh/exclusions.h"
#include "neigh/fans.h"

#include <stdatomic.h>

enum { FAN_PADDING = 16 }; /* the lanes of the longest vector */

typedef struct FanBuildArgs {
    GridView grid;
    /* The spots again, axis by axis, and then the tags as ints. Each is padded to `pitch`. */
    const float *columns;
    size_t pitch;
    FanShells shells;
    bool has_shells, has_light_atoms, keeps_light_atoms, is_split;
    RulesView rules;
    const int *first_special; /* NULL if there are no special pairs */
    const SpecialPair *special_pairs;
    /* Results. */
    Fan *fans;
    uint32_t *places;
    uint16_t *tags;
    size_t room; /* for entries */
} FanBuildArgs;

/* Builds some rows, whose entries go from *claimed on, and raises that to the room that is needed.
 * If that is more than there is, the fans are not usable. */
typedef void FanBuild(const FanBuildArgs *arguments, Span rows, atomic_size_t *claimed);
FanBuild fans_build_rows;
DECLARE_PER_ISA(FanBuild, build_fans);
