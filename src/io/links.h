/* Bonds named by their atoms' ids, so that they outlast rebuilds and can leave their rank. */
#pragma once

#include "comm/carrier.h"

typedef struct {
    int64_t id, partner;
    double order;
} Link;

/* All zero is an empty list. Its owner frees `at`. */
typedef struct {
    Link *at;
    int count;
} Links;

/* Moves all ranks' links to rank 0, in order of id and then of partner. Collective. */
void links_gather(Links *links, const Comm *comm);

/* The sums of bond orders over several steps. All zero is empty. */
typedef struct {
    Link *slots; /* a hash table, in which id 0 marks a free slot */
    size_t capacity, count;
} LinkSums;

void link_sums_add(LinkSums *sums, Link link);
/* Empties the sums, and gives their totals over all ranks as links_gather would. Collective. */
Links link_sums_gather(LinkSums *sums, const Comm *comm);
void link_sums_clear(LinkSums *sums);
/* Afterwards rank 0 has all of them. */
void link_sums_carry(LinkSums *sums, Carrier *carrier);
