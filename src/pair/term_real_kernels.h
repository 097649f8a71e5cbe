/* Into and out of the pair loops' units and layouts. */
#pragma once

#include "accel/kernel.h"
#include "comm/images.h"
#include "pair/loop.h"

typedef struct {
    const vec3 *position;
    Images images;           /* if the ghosts are to be moved first; else zeros */
    const double *charge;    /* NULL if the style has none */
    const int *type, *kinds; /* see SiteList */
    int count;
    int first; /* the site or cluster that item 0 packs */
    double quanta_per_length, charge_scale;
    void *sites;
    scalar_int *types;
} PackSitesArgs;

PHYSICS Coordinate to_coordinate(double quanta) {
#if SCALAR_IS_FLOAT
    return (Coordinate)llrint(quanta);
#else
    return quanta;
#endif
}

PHYSICS void put_site_at(Site *site, vec3 quanta) {
    site->x = to_coordinate(quanta.x);
    site->y = to_coordinate(quanta.y);
    site->z = to_coordinate(quanta.z);
}

PHYSICS int kind_of(const PackSitesArgs *a, int i) {
    return a->kinds ? a->kinds[a->type[i] - 1] : a->type[i] - 1;
}

/* Items run on into the padding, which repeats the last atom. */
PHYSICS Site site_of(const PackSitesArgs *a, int item) {
    int i = int_min(item, a->count - 1);
    bool lags = a->images.of_ghost && i >= a->images.owned;
    vec3 position = lags ? image_position(&a->images, i) : a->position[i];
    if (lags && i == item)
        a->images.position[i] = position;
    Site site = {0, 0, 0, {0}};
    put_site_at(&site, vec3_scale(a->quanta_per_length, position));
    if (a->charge)
        site.charge = (scalar)(a->charge_scale * a->charge[i]);
    else if (a->type)
        site.type = kind_of(a, i);
    return site;
}

PHYSICS void pack_site(const PackSitesArgs *a, int item) {
    ((Site *)a->sites)[a->first + item] = site_of(a, a->first + item);
}
KERNEL(pack_site, PackSitesArgs)

PHYSICS void pack_site_cluster(const PackSitesArgs *a, int item) {
    int index = a->first + item;
    SiteCluster *cluster = (SiteCluster *)a->sites + index;
    UNROLL(4)
    for (int member = 0; member < CLUSTER_SIZE; member++) {
        Site site = site_of(a, index * CLUSTER_SIZE + member);
        cluster->x[member] = site.x;
        cluster->y[member] = site.y;
        cluster->z[member] = site.z;
        cluster->charge[member] = site.charge;
    }
}
KERNEL(pack_site_cluster, PackSitesArgs)

PHYSICS void pack_type(const PackSitesArgs *a, int i) {
    a->types[i] = i < a->count ? kind_of(a, i) : 0;
}
KERNEL(pack_type, PackSitesArgs)

typedef struct {
    const scalar *from;
    vec3 *force;
    double scale;
    bool unset;
} AddPairForceArgs;

PHYSICS void add_pair_force(const AddPairForceArgs *a, int i) {
    const scalar *from = a->from + 3 * (size_t)i;
    vec3 force = vec3_scale(a->scale, vec3_of(from[0], from[1], from[2]));
    a->force[i] = a->unset ? force : vec3_add(a->force[i], force);
}
KERNEL(add_pair_force, AddPairForceArgs)

typedef struct {
    const double *from; /* PAIR_TALLY_SIZE slots for each part */
    int parts;
    double *tally;
    const Box *box;
    TallyLevel level;
    double energy_unit, self_energy, tail_energy, tail_virial;
} AddPairTallyArgs;

PHYSICS void add_pair_tally(const AddPairTallyArgs *a, int i) {
    (void)i;
    for (int k = 0; k < tally_width(a->level); k++) {
        double unit = k < ENERGY_VDW ? a->energy_unit * QUANTUM * QUANTUM : a->energy_unit;
        for (int part = 0; part < a->parts; part++)
            a->tally[k] += a->from[part * PAIR_TALLY_SIZE + k] * (k == CUTOFF_TIES ? 1 : unit);
    }
    double volume = box_volume(a->box);
    for (int k = XX; k <= ZZ; k++)
        a->tally[VIRIAL + k] += a->tail_virial / volume;
    a->tally[TAIL_VIRIAL] += a->tail_virial / volume;
    a->tally[ENERGY_COULOMB] += a->self_energy;
    a->tally[ENERGY_TAIL] += a->tail_energy / volume;
}
KERNEL(add_pair_tally, AddPairTallyArgs)
