/* Counting the work in a system as it stands. */
#pragma once

#include "md/simulation.h"

typedef struct {
    const char *pair_style;
    double scalar_bytes;
    double atoms, ghosts;

    const char *list_kind;
    double list_bytes;
    double slots;         /* the pairs that the list's entries have room for */
    double listed_pairs;  /* a full list has each pair twice */
    double close_pairs;   /* those of them within the longest cutoff, or that of QEq */
    double close_entries; /* the entries that have such a pair */
    /* What a step leaves out of the fans, once the drift has used half of the skin. */
    double skipped_pairs, skipped_bytes;
    bool is_full_list;

    double mesh_points; /* 0 without PPPM */
    int order;
    bool is_analytic;
} Inventory;

/* Builds the run's kind of list this many times, on its side, and counts what it holds. For one
 * rank, after a run. */
bool inventory_take(Inventory *inventory, Simulation *simulation, int builds);
