/* Sorting items by the rank they go to, and sending them there. */
#pragma once

#include "comm/comm.h"

/* An item's key: it stays, goes to a rank (ROUTE_TO_RANK + rank), or, with any key above, nowhere.
 */
enum { ROUTE_STAYS, ROUTE_TO_RANK };

typedef struct {
    const Comm *comm;
    Array keys;  /* uint32_t, for the caller to fill */
    Array order; /* int: the items that stay, then those for each rank in turn, then the rest */
    int staying, leaving, arriving;
    Array outbox, inbox; /* 4-byte words: `leaving` and `arriving` items */
    /* The rest is private. */
    int *send_counts, *receive_counts;
    Array scratch, starts;
} Routes;

void routes_init(Routes *routes, const Comm *comm);
void routes_release(Routes *routes);
/* Sorts the keys, and learns what will arrive. Collective. */
void routes_plan(Routes *routes, Side side);

/* Sizes the outbox or the inbox for items of `item_size` bytes, and gives it to be filled. */
void *routes_fill_outbox(Routes *routes, Side side, size_t item_size);
void *routes_fill_inbox(Routes *routes, Side side, size_t item_size);
/* Sends the outbox along the routes, and gives the inbox; or the inbox back, and gives the outbox.
 */
const void *routes_send(Routes *routes, Side side, size_t item_size);
const void *routes_send_back(Routes *routes, Side side, size_t item_size);
