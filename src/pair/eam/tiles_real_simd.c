/* The embedded-atom loops for LIST_TILES. A pair of owned atoms is listed once, and gives to both.
 * What a ghost gets is never collected. */
#include "pair/eam/loop.h"
#include "pair/tile_lanes.h"

/* What a row's atoms bring to one vector of each tile, and what they get from it. */
typedef struct {
    RealVector position;
    real element, slope;
    RealVector sum;
} RowAtoms;

PHYSICS void load_row_atoms(const EamLoopArgs *a, int row, bool with_slopes, RowAtoms *atoms) {
    size_t first_atom = (size_t)row * CLUSTER_SIZE;
    UNROLL(4)
    for (int v = 0; v < TILE_VECTORS; v++)
        atoms[v] =
            (RowAtoms){.position = spread_positions((const SiteCluster *)a->sites + row, v * QUADS),
                       .element = real_spread_quad(a->elements + first_atom, v * QUADS),
                       .slope = with_slopes ? real_spread_quad(a->slopes + first_atom, v * QUADS)
                                            : real_of(0)};
}

PHYSICS void store_row_sums(const RowAtoms *atoms, ForceCluster *sums) {
    UNROLL(4)
    for (int v = 0; v < TILE_VECTORS; v++)
        add_quad_sums(&sums->axis[0][v * QUADS], atoms[v].sum.x, atoms[v].sum.y, atoms[v].sum.z);
}

/* Copies the row's tiles that have a pair within the cutoff, and returns their end. Look-ups cost
 * so much that this pays. Each tile is written out, and the next overwrites it if it has none. */
PHYSICS Tile *keep_near_tiles(const EamLoopArgs *a, int row, const RowAtoms *atoms, Tile *near) {
    const Tile *tile = row_tiles(&a->list, row);
    for (const Tile *end = tile + a->list.lengths[row]; tile < end; tile++) {
        const SiteCluster *other = (const SiteCluster *)a->sites + tile->cluster;
        unsigned in_range = 0;
        UNROLL(4)
        for (int v = 0; v < TILE_VECTORS; v++)
            in_range |= mask_to_bits(
                mask_below(mask_from_bits(tile->mask >> (v * LANES)),
                           length_squared(cluster_difference(atoms[v].position, other)),
                           real_of(a->cutoff_squared)));
        *near = *tile;
        near += in_range != 0;
    }
    return near;
}

/* The pairs in vector v of a tile. */
PHYSICS EamPair tile_pairs(const EamLoopArgs *a, const RowAtoms *atoms, Tile tile, int v,
                           RealVector *apart) {
    *apart = cluster_difference(atoms[v].position, (const SiteCluster *)a->sites + tile.cluster);
    return eam_pair(a, mask_from_bits(tile.mask >> (v * LANES)), *apart,
                    (Both){atoms[v].element, cluster_values(a->elements, tile.cluster)});
}

PHYSICS void sum_row_densities(const EamLoopArgs *a, int row, ForceCluster *restrict sums) {
    RowAtoms atoms[TILE_VECTORS];
    load_row_atoms(a, row, false, atoms);
    Tile near[a->list.room + 1];
    for (const Tile *tile = near, *end = keep_near_tiles(a, row, atoms, near); tile < end; tile++) {
        real given = real_of(0);
        for (int v = 0; v < TILE_VECTORS; v++) {
            RealVector apart;
            EamPair pair = tile_pairs(a, atoms, *tile, v, &apart);
            Both density = eam_densities(a, &pair);
            atoms[v].sum.x += density.own;
            given += density.other;
        }
        *(quad *)&sums[tile->cluster] += real_fold(given);
    }
    store_row_sums(atoms, &sums[row]);
}

// NOLINTBEGIN(readability-non-const-parameter): it is a TileWork
void VARIANT(sum_eam_density_tiles)(const void *arguments, Span rows, ForceCluster *sums,
                                    double *tally) {
    (void)tally;
    const EamLoopArgs a = *(const EamLoopArgs *)arguments;
    for (int row = rows.first; row < rows.end; row++)
        sum_row_densities(&a, row, sums);
}
// NOLINTEND(readability-non-const-parameter)

PHYSICS void sum_row(const EamLoopArgs *a, AtomSum sum, int row, ForceCluster *restrict sums,
                     real *tally) {
    RowAtoms atoms[TILE_VECTORS];
    load_row_atoms(a, row, true, atoms);
    Tile near[a->list.room + 1];
    for (const Tile *tile = near, *end = keep_near_tiles(a, row, atoms, near); tile < end; tile++) {
        RealVector given = {{0}, {0}, {0}};
        for (int v = 0; v < TILE_VECTORS; v++) {
            RealVector apart;
            EamPair pair = tile_pairs(a, atoms, *tile, v, &apart);
            Both slope = {atoms[v].slope, cluster_values(a->slopes, tile->cluster)};
            RealVector share = eam_interact(a, sum, &pair, apart, slope,
                                            tally_weight(a->owned, tile->cluster), tally);
            atoms[v].sum = real_vector_add(atoms[v].sum, share);
            given = real_vector_add(given, share);
        }
        if (sum != SUM_FORCE) /* the other atom gets the same, and not the opposite */
            given = real_vector_scale(real_of(-1), given);
        subtract_folds((quad *)&sums[tile->cluster], given.x, given.y, given.z);
    }
    store_row_sums(atoms, &sums[row]);
}

void VARIANT(sum_eam_force_tiles)(const void *arguments, Span rows, ForceCluster *sums,
                                  double *tally) {
    const EamLoopArgs a = *(const EamLoopArgs *)arguments;
    for (int row = rows.first; row < rows.end; row++) {
        if (a.sum == SUM_FORCE && a.level == TALLY_FORCES) {
            sum_row(&a, SUM_FORCE, row, sums, NULL);
            continue;
        }
        real row_tally[PAIR_TALLY_SIZE] = {{0}};
        sum_row(&a, a.sum, row, sums, row_tally);
        for (int k = 0; k < tally_width(a.level); k++)
            tally[k] += real_sum(row_tally[k]);
    }
}
