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

/* The sums of bond orders over several steps. All zero is empty. */
typedef struct {
    Link *slots; /* a hash table, in which id 0 marks a free slot */
    size_t capacity, count;
    Array stowed; /* the links of the latest checkpoint, in a row for each atom */
} LinkSums;

void link_sums_add(LinkSums *sums, Link link);
/* Empties the sums, and gives their totals over all ranks. A link goes to the rank that owns its
 * first atom, where links are in order of id and then of partner. Collective. */
Links link_sums_collect(LinkSums *sums, Atoms *atoms, const Comm *comm);
void link_sums_clear(LinkSums *sums);
void link_sums_release(LinkSums *sums);
void link_sums_carry(LinkSums *sums, Atoms *atoms, Carrier *carrier);
