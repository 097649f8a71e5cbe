/* Turning a force field's entries, which go by element, into a model that goes by atom type. */
#pragma once

#include "pair/reaxff/ffield.h"

enum { NULL_ELEMENT = -1 };

/* `element_of` gives each type's element, from 1, or NULL_ELEMENT. The model's control settings and
 * its types' names are left to the caller. After a failure there is nothing to release. */
bool reax_model_mix(ReaxModel *model, const Ffield *ffield, const int *element_of, int type_count,
                    Log *log);
void reax_model_release(ReaxModel *model);
