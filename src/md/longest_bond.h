/* The length of the longest bond. */
#pragma once

#include "md/fix.h"

/* During a run; 0 if there are no bonds. Collective. */
double longest_bond(const FixStep *step);
