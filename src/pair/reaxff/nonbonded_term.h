/* Making the nonbonded term in one precision, for a run that has been checked. */
#pragma once

#include "accel/variant.h"
#include "pair/reaxff/run.h"

typedef ForceTerm *NonbondedTermMaker(const ReaxRun *run);
DECLARE_PER_PRECISION(NonbondedTermMaker, make_nonbonded_term);
