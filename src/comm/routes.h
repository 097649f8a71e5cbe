/* Sorting items by the rank they go to. */
#pragma once

#include "comm/exchange.h"

/* An item's key: it stays, goes to a rank (ROUTE_TO_RANK + rank), or, with any key above, nowhere.
 */
enum { ROUTE_STAYS, ROUTE_TO_RANK };

typedef struct {
    const Comm *comm;
    Array keys;  /* uint32_t, for the caller to fill */
    Array order; /* int: the items that stay, then those for each rank in turn, then the rest */
    int staying, leaving, arriving;
    Exchange exchange; /* with the ranks that items leave for or arrive from */
    /* The rest is private. */
    int *send_counts, *receive_counts;
    Array scratch, starts;
} Routes;

void routes_init(Routes *routes, const Comm *comm);
void routes_release(Routes *routes);
/* Sorts the keys, and learns what will arrive. Collective. */
void routes_plan(Routes *routes, Side side);
