/* Each atom's share of its pairs, over the lists of a GPU, and of the self energy. */
#pragma once

#include "accel/kernel.h"
#include "neigh/patches.h"
#include "pair/share_loop.h"
#include "pair/site.h"

typedef struct {
    RealVector of[SUM_KINDS];
} PairShares;

PHYSICS void add_pair_shares(const PairShareArgs *a, int i, int j, PairShares *shares) {
    const PairLoopArgs *loop = &a->loop;
    Site own = ((const Site *)loop->sites)[i], other = ((const Site *)loop->sites)[j];
    RealVector apart = site_difference(own, other);
    if (i == j || length_squared(apart) >= loop->longest_cutoff_squared)
        return;
    int type_pair =
        site_type(a->style, loop, own, i) * loop->type_stride + site_type(a->style, loop, other, j);
    real row[MOST_ROW_VALUES] = {0};
    load_row(a->style, TALLY_ENERGY, loop, type_pair, row);
    PairOutcome outcome = pair_outcome(a, true, apart, own.charge * other.charge, row);
    UNROLL(4)
    for (int sum = SUM_ENERGY; sum < SUM_KINDS; sum++)
        shares->of[sum] = real_vector_add(shares->of[sum], outcome_share((AtomSum)sum, &outcome));
}

PHYSICS void give_pair_shares(const PairShareArgs *a, int i, const PairShares *shares) {
    UNROLL(4)
    for (int sum = SUM_ENERGY; sum < SUM_KINDS; sum++) {
        ScalarSum *to = a->sums[sum] + 3 * (size_t)i;
        double unit = sum == SUM_ENERGY ? 1 : 1 / (QUANTUM * QUANTUM);
        scalar_sum_add(to, shares->of[sum].x, unit);
        if (sum != SUM_ENERGY) {
            scalar_sum_add(to + 1, shares->of[sum].y, unit);
            scalar_sum_add(to + 2, shares->of[sum].z, unit);
        }
    }
}

PHYSICS void share_atom_row(const PairShareArgs *a, int i) {
    const NeighborQuad *quads = list_first_quad(&a->loop.list, i);
    PairShares shares = {{{0, 0, 0}}};
    UNROLL(1)
    for (int n = 0; n < 4 * a->loop.list.lengths[i]; n++)
        add_pair_shares(a, i, quads[(size_t)(n / 4) * QUAD_STRIDE].atom[n % 4], &shares);
    give_pair_shares(a, i, &shares);
}
KERNEL(share_atom_row, PairShareArgs)

typedef struct {
    PairShareArgs shares;
    PatchView view;
} PatchShareArgs;

PHYSICS void share_patch_row(const PatchShareArgs *a, int item) {
    int index = item / PATCH_ROW_ATOMS, row_atom = item % PATCH_ROW_ATOMS;
    const PatchRow *row = &a->view.rows[index];
    int i = patch_staged_atom(&a->view, row, row->place[row_atom]);
    if (i == NO_ATOM)
        return;
    PairShares shares = {{{0, 0, 0}}};
    UNROLL(1)
    for (int slot = 0; slot < patch_row_slots(row); slot++) {
        int j = patch_neighbor(&a->view, index, row_atom, slot);
        if (j != NO_ATOM)
            add_pair_shares(&a->shares, i, j, &shares);
    }
    give_pair_shares(&a->shares, i, &shares);
}
KERNEL(share_patch_row, PatchShareArgs)

PHYSICS const WideTile *wide_row_tiles(const ListView *list, int row) {
    return (const WideTile *)list->entries + (size_t)row * list->room;
}

/* Wide tiles list a pair once. It is evaluated from each end, which spares most atomic adds. Here
 * an item is one of a row's atoms. */
PHYSICS void share_wide_row(const PairShareArgs *a, int i) {
    int row = i / WIDE_TILE_ATOMS, lane = i % WIDE_TILE_ATOMS;
    const WideTile *tiles = wide_row_tiles(&a->loop.list, row);
    PairShares shares = {{{0, 0, 0}}};
    UNROLL(1)
    for (int n = 0; n < CLUSTER_SIZE * a->loop.list.lengths[row]; n++) {
        const WideTile *tile = &tiles[n / CLUSTER_SIZE];
        if ((tile->mask[n % CLUSTER_SIZE] >> lane) & 1)
            add_pair_shares(a, i, tile->cluster * CLUSTER_SIZE + n % CLUSTER_SIZE, &shares);
    }
    give_pair_shares(a, i, &shares);
}
KERNEL(share_wide_row, PairShareArgs)

/* Here a row's items take turns at the atoms of its tiles. */
PHYSICS void share_wide_tiles(const PairShareArgs *a, int item) {
    int row = item / WIDE_TILE_ATOMS, end = CLUSTER_SIZE * a->loop.list.lengths[row];
    const WideTile *tiles = wide_row_tiles(&a->loop.list, row);
    for (int n = item % WIDE_TILE_ATOMS; n < end; n += WIDE_TILE_ATOMS) {
        const WideTile *tile = &tiles[n / CLUSTER_SIZE];
        uint32_t mask = tile->mask[n % CLUSTER_SIZE];
        int j = tile->cluster * CLUSTER_SIZE + n % CLUSTER_SIZE;
        PairShares shares = {{{0, 0, 0}}};
        UNROLL(1)
        for (int lane = 0; lane < WIDE_TILE_ATOMS; lane++)
            if ((mask >> lane) & 1)
                add_pair_shares(a, j, row * WIDE_TILE_ATOMS + lane, &shares);
        if (mask != 0)
            give_pair_shares(a, j, &shares);
    }
}
KERNEL(share_wide_tiles, PairShareArgs)

typedef struct {
    const double *charge;
    double *atom_energy;
    double energy_per_charge_squared;
} ShareSelfEnergyArgs;

PHYSICS void share_self_energy(const ShareSelfEnergyArgs *a, int i) {
    a->atom_energy[i] += a->energy_per_charge_squared * a->charge[i] * a->charge[i];
}
KERNEL(share_self_energy, ShareSelfEnergyArgs)
