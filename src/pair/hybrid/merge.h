/* Folding the models of two sub-styles into one, so that one loop computes both. */
#pragma once

#include "pair/model.h"

/* Adds `other` to `model` if one style's loops can do the work of both, and says whether it did. */
bool model_merge(PairModel *model, const PairModel *other, const PairRun *run);
