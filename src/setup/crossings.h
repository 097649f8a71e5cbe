/* Bonds that cross the faces along which a system is about to be repeated. A bond is taken to join
 * the nearest images of its atoms. */
#pragma once

#include "setup/bonding.h"

/* A system's terms, and where their atoms are. It outlasts changes to the system. */
typedef struct {
    ivec3 copies; /* along each edge */
    /* The rest is private. */
    Box box;
    Bonding bonding;
    struct Whereabouts *atoms; /* by atom of the roster */
} Crossings;

/* Fails if a term has lost an atom. There is then nothing to release. Collective. */
bool crossings_open(Crossings *crossings, System *system, const Comm *comm, ivec3 copies);
void crossings_release(Crossings *crossings);

/* Whether the image flags put the atoms of some bond in different boxes. Collective. */
bool crossings_tear_bonds(const Crossings *crossings);
/* Changes image flags so that molecules unwrap whole, but for bonds that close a loop through the
 * box, as in a crystal. Returns the number of atoms whose flags changed. Collective. */
int64_t crossings_repair_images(Crossings *crossings, System *system);

/* Adds the terms that this rank lists, as they are in the copy `at`, to `bonding`. The IDs of each
 * copy are `id_stride` above those of the one before it, with x changing fastest.
 */
void crossings_copy_terms(const Crossings *crossings, ivec3 at, int64_t id_stride,
                          Bonding *bonding);
