/* The atoms that a rank knows by id: its own, and after them guests, which it has only heard of, as
 * through a bond. It can ask a guest's home rank about it, wherever in the box that atom is. So a
 * roster does for commands between runs what the halo and the locator do during one. */
#pragma once

#include "comm/id_table.h"
#include "comm/post.h"

typedef struct {
    const Comm *comm;
    IdTable atoms; /* id_table_enter makes a guest of an id that is new */
    int owned;
    /* As of the latest roster_find_guests: */
    int *home;   /* by guest: the rank that owns it, or NO_RANK if none does */
    Post asking; /* from guests to their homes */
    int *asked;  /* for each question that arrives, the owned atom that it is about */
} Roster;

Roster roster_of(const Comm *comm, const int64_t *id, int count);
void roster_release(Roster *roster);

/* Finds the homes of the guests so far, which the functions below need. Collective. */
void roster_find_guests(Roster *roster);
/* The rank that owns an atom of the roster, or NO_RANK. */
int roster_home(const Roster *roster, int atom);
/* Takes an item for each owned atom, and returns one for each atom of the roster; zeros for a guest
 * without a home. The caller frees them. Collective. */
void *roster_fetch(const Roster *roster, const void *items, size_t item_size);
