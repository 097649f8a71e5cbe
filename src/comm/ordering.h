/* Sorting items on the host, within a rank or across all ranks. An item's key is `width` unsigned
 * words, of which the first counts most. Items with equal keys keep their order. The caller frees
 * what these functions return. */
#pragma once

#include "comm/comm.h"

typedef struct {
    const uint64_t *words;
    int width, count;
} SortKeys;

/* Ids are positive, so they are their own keys. */
static inline SortKeys sort_keys_of_ids(const int64_t *id, int count) {
    return (SortKeys){(const uint64_t *)id, 1, count};
}

/* A word that orders as the number does. */
uint64_t ordering_word_of(double value);

/* The indices of this rank's items, in order. It may run on any thread. */
int *ordering_indices(SortKeys keys);
/* For each of this rank's items, its place from 0 among those of all ranks. Collective. */
int64_t *ordering_places(const Comm *comm, SortKeys keys);
