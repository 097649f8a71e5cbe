/* No van der Waals term, for the styles that are only Coulomb. */
#pragma once

#include "pair/potential.h"

enum { none_parameter_count, none_shared_count = 0, none_needs_root = false };

PHYSICS PairTerm none(Distance d, const real *p) {
    (void)d;
    (void)p;
    PairTerm term = {real_of(0), real_of(0)};
    return term;
}

#ifdef PAIR_SETUP
static const Potential none_potential = {.coefficient_count = 0};
#endif
