#include "measure/compute.h"

#include "measure/compute_pair.h"

const ComputeStyle thermo_computes[] = {
    {"pair", compute_pair_new, "STYLE [epair|evdwl|ecoul]",
     "The energy of the pair style or a sub-style, and its terms."},
    {0}};
