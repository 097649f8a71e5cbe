/* Making the embedded-atom force term in one precision. */
#pragma once

#include "accel/variant.h"
#include "pair/eam/model.h"
#include "pair/term.h"

/* element_of[t] is the element of the atom type t + 1, or NO_ELEMENT. The term keeps neither it nor
 * the model. */
typedef ForceTerm *EamTermMaker(const EamModel *model, const int *element_of, const PairRun *run);
DECLARE_PER_PRECISION(EamTermMaker, make_eam_term);
