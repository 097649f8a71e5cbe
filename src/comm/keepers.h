/* Every number that serves as a key, such as the id of an atom or of a molecule, has one rank as
 * its keeper. Ranks that know something about a key meet there, so none needs a table of all keys.
 * This is the rendezvous of Plimpton, Hendrickson and Stewart, J. Parallel Distrib. Comput. 64, 266
 * (2004). */
#pragma once

#include "comm/comm.h"

/* Keys that are close mostly share a keeper, as do the atoms of a molecule. */
int keeper_of(const Comm *comm, int64_t key);

typedef enum { POOL_MIN, POOL_MAX, POOL_SUM } PoolRule;

/* Replaces each value by the least, the greatest or the sum of all values that have the same key,
 * on any rank. Collective. */
void keepers_pool(const Comm *comm, PoolRule rule, const int64_t *keys, int64_t *values, int count);
