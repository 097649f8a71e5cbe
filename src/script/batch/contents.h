/* The state of a script, apart from its variables and from what a restart file holds. */
#pragma once

#include "script/script.h"

/* A load needs the same fixes, computes and dumps to be defined. */
void contents_carry(Script *script, Carrier *carrier);
