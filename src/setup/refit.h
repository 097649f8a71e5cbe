/* Making atoms and box agree again after either has been edited. */
#pragma once

#include "comm/comm.h"
#include "system/system.h"

/* Gives the group's atoms the fractional coordinates in `to` that they have in `from`. */
void refit_remap(Atoms *atoms, GroupMask group, const Box *from, const Box *to);
/* Sets the image flags along axes that are not periodic to 0, and tells whether any was not.
 * Collective. */
bool refit_clear_images(System *system, const Comm *comm);
/* Wraps atoms from any sane distance, and fits shrink-wrapped faces to them. Atoms beyond a fixed
 * face stay there. Collective. */
bool refit_box(System *system, const Comm *comm);
/* The same, for atoms that a command has moved. In a tilted box it takes them to fractional
 * coordinates and back once more, which rounds them as LAMMPS does (see setup/cell.h). */
bool refit_moved_atoms(System *system, const Comm *comm);
/* Likewise, for molecules that were wrapped as they were made. Collective. */
bool refit_new_molecules(System *system, const Comm *comm);
