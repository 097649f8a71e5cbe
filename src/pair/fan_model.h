/* What the host's pair loop needs to know of a model, in the including file's precision. */
#pragma once

#include "pair/loops.h"
#include "pair/model.h"

/* The types from 0, the commonest first, since the first four kinds are the cheapest to look up.
 * The caller frees them. Collective. */
int *WITH_PRECISION(fan_model_order_types)(Atoms *atoms, const Comm *comm);

/* Describes the fans, and sets what is fixed for a run in `arguments`, but for its `loop`. Each
 * type has a kind in `kind_of`. */
void WITH_PRECISION(fan_model_init)(FanLoopArgs *arguments, Fans *fans, const PairModel *model,
                                    const PairRun *run, const int *kind_of);
void WITH_PRECISION(fan_model_release)(FanLoopArgs *arguments);
