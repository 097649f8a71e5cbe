/* `compute pair`. */
#pragma once

#include "measure/compute.h"

ComputeConstructor compute_pair_new;
