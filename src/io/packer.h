/* Chooses some of a rank's atoms and packs their properties into rows, where the atoms live, so
 * that only the rows are copied from a device. Nothing here is collective. */
#pragma once

#include "io/threshold.h"
#include "md/simulation.h"

/* The atoms of a group that are in a region and pass every threshold. */
typedef struct {
    GroupMask group;
    Region *region; /* up to date; may be NULL */
    const Threshold *thresholds;
    int threshold_count;
    bool wraps; /* whether atoms that have strayed past a periodic face count as brought back */
} AtomFilter;

typedef struct {
    int count; /* of the chosen atoms */
    /* The rest is private. */
    Simulation *simulation;
    bool wraps;
    Array keys, order, scratch, slab, position, image;
} Packer;

Packer packer_empty(void);
void packer_release(Packer *packer);

/* The choice is good until the atoms change. */
void packer_choose(Packer *packer, Simulation *simulation, const AtomFilter *filter);
/* Fills `rows`, on the host, with a row for each chosen atom. */
void packer_pack(Packer *packer, const AtomProperty *columns, int column_count, double *rows);
