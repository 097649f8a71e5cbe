/* The atoms that a measurement looks at: those of a group, perhaps only inside a named region. */
#pragma once

#include "md/atom_set.h"
#include "measure/reference.h"

/* What an extreme is when there is nothing to take it of, as in LAMMPS. */
#define EXTREME_OF_NOTHING 1e20

/* Takes the ID of a region that exists. The caller frees *region_id. */
bool selector_read_region(Words *words, Gauge *gauge, char **region_id);
/* `region_id` may be NULL. The region is looked up, and brought up to date. Collective. */
bool selector_view(Gauge *gauge, GroupMask group, const char *region_id, AtomView *view);

/* reference_per_atom, as a kernel sees it where the atoms live. Collective. */
bool selector_read_atoms(Gauge *gauge, const char *name, GroupMask group, Array *storage,
                         AtomReader *reader);
/* The same for one of the atoms' own properties, which they must have. */
AtomReader selector_property(Gauge *gauge, const char *name);
/* The same for a column of an array of doubles with an item for each atom. */
AtomReader selector_column(Gauge *gauge, Array *array, int column);
