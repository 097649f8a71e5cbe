/* What a script has given names to, for the fixes and computes that refer to it. All is borrowed.
 * A name may be deleted or defined anew between runs, so each run looks it up again. */
#pragma once

#include "system/groups.h"
#include "system/lattice.h"
#include "system/region.h"
#include "system/variable_source.h"

typedef struct {
    VariableSource variables;
    const Groups *groups;
    Region *const *regions; /* the head of their list */
    const Lattice *lattice;
    /* For the fixes of the folders that know these. */
    struct Gauge *gauge;
    struct Script *script;
} Scope;
