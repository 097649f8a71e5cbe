/* What a step must compute besides forces. It has to be known before the step is taken. */
#pragma once

#include <stdbool.h>

/* Each level includes the one before. */
typedef enum { TALLY_FORCES, TALLY_VIRIAL, TALLY_ENERGY } TallyLevel;

typedef struct {
    TallyLevel level;
    bool per_atom; /* energies and virials; only at TALLY_ENERGY */
    /* At TALLY_VIRIAL: only the virial's trace counts. A joint demand is always for the tensor. */
    bool trace_only;
} Demand;

static inline Demand demand_join(Demand a, Demand b) {
    return (Demand){a.level > b.level ? a.level : b.level, a.per_atom || b.per_atom, false};
}
