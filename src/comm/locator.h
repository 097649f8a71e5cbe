/* Finding an atom on this rank by its id. The locator is a hash table on the atoms' side, made anew
 * at each rebuild of a molecular system.
 *
 * Any copy of an atom serves a term that takes differences with box_nearest_image. On several ranks
 * the halo holds a copy of every atom that shares a term or a bond with an owned one, or the
 * rebuild has failed; atoms.force has room for those ghosts, and force terms' shares are returned.
 * On one rank `locate` gives only owned atoms. */
#pragma once

#include "system/system.h"

enum { NO_ATOM = -1 };

typedef struct {
    const int *slots; /* atom indices, or NO_ATOM */
    uint32_t mask;    /* the number of slots, a power of two, less one */
    const int64_t *id;
    const int
        *next_copy; /* from what `locate` gives, through the atom's other ghosts, to NO_ATOM */
} LocatorView;

typedef struct {
    System *system;
    Side side; /* where the atoms live */
    /* The rest is private. */
    Array slots, next_copy;
} Locator;

void locator_init(Locator *locator, System *system, Side side);
void locator_release(Locator *locator);
/* The ghosts must have their ids. */
void locator_build(Locator *locator);
/* On the locator's side. It is good until the next rebuild. */
LocatorView locator_view(Locator *locator);
LocatorView locator_view_on(Locator *locator, Side side);

/* An id first tries the slot of its own number, so the atoms of a molecule are found side by side.
 * It then strides by an odd amount from Knuth's multiplicative hash, so runs do not pile up. */
PHYSICS uint32_t locator_next_slot(uint32_t slot, int64_t id, uint32_t mask) {
    return (slot + ((uint32_t)((uint64_t)id * 0x9e3779b97f4a7c15U >> 32) | 1)) & mask;
}

/* The index of the owned atom with this id, else of its first ghost, else NO_ATOM. */
PHYSICS int locate(const LocatorView *view, int64_t id) {
    uint32_t slot = (uint32_t)id & view->mask;
    while (view->slots[slot] != NO_ATOM && view->id[view->slots[slot]] != id)
        slot = locator_next_slot(slot, id, view->mask);
    return view->slots[slot];
}
