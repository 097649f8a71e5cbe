/* Handing atoms to the ranks whose bricks they are in. */
#pragma once

#include "comm/decomposition.h"
#include "comm/routes.h"
#include "system/system.h"

/* Moves wrapped atoms, with all their columns, any distance. Drops those past a fixed face, and
 * leaves atoms.total to the caller. It does not keep their order. Collective. */
void migrate_atoms(System *system, const Decomposition *decomposition, Routes *routes, Side side);
