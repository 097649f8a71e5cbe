/* Filling the locator. Whatever order the items run in, `locate` gives the same answers. */
#pragma once

#include "accel/atomic.h"
#include "accel/kernel.h"
#include "comm/locator.h"

typedef struct {
    LocatorView view;
    int *slots, *next_copy; /* the view's */
    int owned;
} FillLocatorArgs;

PHYSICS void clear_slot(const FillLocatorArgs *a, int slot) {
    a->slots[slot] = NO_ATOM;
}
KERNEL(clear_slot, FillLocatorArgs)

/* Of the copies of an atom, the one with the lowest index keeps the slot. */
PHYSICS void claim_slot(const FillLocatorArgs *a, int i) {
    int64_t id = a->view.id[i];
    uint32_t slot = (uint32_t)id & a->view.mask;
    a->next_copy[i] = NO_ATOM;
    for (int expected = NO_ATOM;;) {
        int holder = atomic_replace(&a->slots[slot], expected, i);
        if (holder == expected)
            return;
        if (a->view.id[holder] != id)
            slot = locator_next_slot(slot, id, a->view.mask);
        else if (holder < i)
            return;
        else
            expected = holder;
    }
}
KERNEL(claim_slot, FillLocatorArgs)

PHYSICS void chain_ghost(const FillLocatorArgs *a, int ghost) {
    int i = a->owned + ghost, first = locate(&a->view, a->view.id[i]);
    if (first != i)
        a->next_copy[i] = atomic_swap(&a->next_copy[first], i);
}
KERNEL(chain_ghost, FillLocatorArgs)
