/* Measuring a mesh's force error on the atoms as they are. The estimates are for charges placed at
 * random, and can be several times too low for a crystal, or for atoms that crowd together. */
#pragma once

#include "accel/variant.h"
#include "kspace/frame.h"
#include "kspace/pppm_choice.h"

/* The RMS force that comes from aliases. It is found on the host, in two solves. Collective. */
typedef double AliasingMeasure(const KspaceRun *run, const Reducer *reducer,
                               const PppmChoice *choice);
DECLARE_PER_PRECISION(AliasingMeasure, aliasing_measure);
