/* A topology's table of patterns, in which no two are equal. Nothing here is collective. */
#pragma once

#include "system/topology.h"

/* A pattern, and the arrays that its slices are within. */
typedef struct {
    const Pattern *pattern;
    const Term *terms;
    const Partner *partners;
    const Special *specials;
} PatternParts;

/* Finds patterns by their contents. All zero but for the topology, it is ready. */
typedef struct {
    Topology *topology;
    /* The rest is private. */
    int *slots; /* a hash table of 1 + a pattern's index, or 0; at most half full */
    size_t slot_count;
} PatternTable;

/* The index of an equal pattern, which is added if there is none. */
int pattern_table_enter(PatternTable *table, PatternParts parts);
/* The topology keeps its patterns. */
void pattern_table_release(PatternTable *table);

/* Adds the patterns of `other` that the topology lacks. */
void pattern_table_merge(Topology *topology, Topology *other);
/* Whether it lacks none. If so, index_of[p] is the index of the one that equals pattern p. */
bool pattern_table_match(Topology *topology, Topology *other, int *index_of);
