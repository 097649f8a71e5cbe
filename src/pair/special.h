/* The interactions of special pairs, which the lists leave out: the model's, scaled by the factors
 * of `special_bonds`. They are computed where the atoms live, in double. */
#pragma once

#include "pair/model.h"

/* NULL if the term would add nothing. It keeps no pointer to the model. */
ForceTerm *special_term_new(const PairModel *model, const PairRun *run);
