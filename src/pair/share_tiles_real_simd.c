/* Each atom's share of its pairs, over LIST_TILES. */
#include "base/memory.h"
#include "pair/share_loop.h"
#include "pair/tile_rows.h"

PHYSICS ForceCluster *layer_of(const PairShareArgs *a, ForceCluster *sums, AtomSum sum) {
    return sums + (size_t)(sum - SUM_ENERGY) * a->layer_size;
}

/* One pass over a row, for one vector of its atoms. */
static void share_vector(const PairShareArgs *a, int row, int v, real *by_type,
                         ForceCluster *restrict sums) {
    const PairLoopArgs *loop = &a->loop;
    const int pieces = piece_count(a->style, TALLY_ENERGY);
    const int last_value = piece_value_count(a->style, TALLY_ENERGY) - 1;
    const int shift_index = row_shift_index(a->style);
    RowAtoms atoms = {.by_type = by_type};
    load_row_atoms(pieces, MANY_TYPES, loop, row, v * QUADS, &atoms);
    real values[4 * MOST_PIECES] = {{0}}, parameters[MOST_ROW_VALUES];
    assemble_row(a->style, TALLY_ENERGY, loop, values, parameters);
    RealVector own[SUM_KINDS] = {0};
    const Tile *tile = row_tiles(&loop->list, row);
    for (const Tile *end = tile + loop->list.lengths[row]; tile < end; tile++) {
        const SiteCluster *other = (const SiteCluster *)loop->sites + tile->cluster;
        RealVector apart = cluster_difference(atoms.position, other);
        Mask near = mask_below(mask_from_bits(tile->mask >> (v * LANES)), length_squared(apart),
                               real_of(loop->longest_cutoff_squared));
        if (mask_to_bits(near) == 0)
            continue;
        look_up(pieces, MANY_TYPES, &atoms, loop->types + (size_t)tile->cluster * CLUSTER_SIZE,
                values);
        for (int value = 0; value <= last_value; value++)
            parameters[value < last_value ? value : shift_index] = values[value];
        PairOutcome outcome = pair_outcome(
            a, near, apart, atoms.charge * real_repeat_quad(other->charge), parameters);
        UNROLL(4)
        for (AtomSum sum = SUM_ENERGY; sum < SUM_KINDS; sum++) {
            RealVector share = outcome_share(sum, &outcome);
            own[sum] = real_vector_add(own[sum], share);
            subtract_folds((quad *)&layer_of(a, sums, sum)[tile->cluster], -share.x, -share.y,
                           -share.z);
        }
    }
    for (AtomSum sum = SUM_ENERGY; sum < SUM_KINDS; sum++)
        add_quad_sums(&layer_of(a, sums, sum)[row].axis[0][v * QUADS], own[sum].x, own[sum].y,
                      own[sum].z);
}

// NOLINTBEGIN(readability-non-const-parameter): it is a TileWork
void VARIANT(share_tile_pairs)(const void *arguments, Span rows, ForceCluster *sums,
                               double *tally) {
    (void)tally;
    const PairShareArgs a = *(const PairShareArgs *)arguments;
    real *by_type = memory_pages(sizeof(real) * MOST_PIECES * (size_t)a.loop.type_stride);
    for (int r = rows.first; r < rows.end; r++)
        for (int v = 0; v < TILE_VECTORS; v++)
            share_vector(&a, selected(&a.loop.selection, r), v, by_type, sums);
    free(by_type);
}
// NOLINTEND(readability-non-const-parameter)
