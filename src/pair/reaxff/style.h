/* What output may ask of `pair_style reaxff`. */
#pragma once

#include "pair/pair.h"
#include "pair/reaxff/model.h"

/* NULL unless `pair` is that style and has its coefficients. `pair` may be NULL. */
const ReaxModel *reax_model_of(const Pair *pair);

/* The style's places among a run's force terms. */
enum { REAX_BONDED_TERM, REAX_NONBONDED_TERM };
