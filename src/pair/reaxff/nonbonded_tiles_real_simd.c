/* The loops over ReaxFF's pairs for LIST_TILES. A pair of owned atoms is listed once, and gives to
 * both. A pair with a ghost is listed again from the ghost's owner, so it counts half in a tally,
 * and what the ghost gets is never collected. */
#include "pair/reaxff/model.h"
#include "pair/reaxff/nonbonded_loop.h"
#include "pair/tile_lanes.h"

enum { MOST_TYPE_BLOCKS = (MOST_REAX_TYPES + TYPES_PER_BLOCK - 1) / TYPES_PER_BLOCK };

/* What a row's atoms bring to one vector of each tile. */
typedef struct {
    RealVector position;
    real charge;
    real parameters[MOST_TYPE_BLOCKS][NONBONDED_PARAMETERS]; /* with a block, in each quad */
} RowAtoms;

PHYSICS void load_row_atoms(const NonbondedLoopArgs *a, int row, Span wanted, RowAtoms *atoms) {
    size_t first_atom = (size_t)row * CLUSTER_SIZE;
    for (int first = 0; first < CLUSTER_SIZE; first += QUADS, atoms++) {
        atoms->position = spread_positions((const SiteCluster *)a->sites + row, first);
        atoms->charge = real_spread_quad(a->charges + first_atom, first);
        for (int type = 0; type < a->type_count; type += TYPES_PER_BLOCK)
            for (int k = wanted.first; k < wanted.end; k++)
                atoms->parameters[type / TYPES_PER_BLOCK][k] =
                    real_pick_quads(a->parameters + tile_parameter_index(a->type_count, k, 0, type),
                                    a->types + first_atom + first);
    }
}

/* Sets the wanted parameters for the row's atoms with a cluster's. */
PHYSICS void look_up(const NonbondedLoopArgs *a, const RowAtoms *atoms, int cluster, Span wanted,
                     real *parameters) {
    integers type = (integers)cluster_values(a->types, cluster);
    integers place = type & (TYPES_PER_BLOCK - 1);
    UNROLL(12)
    for (int k = wanted.first; k < wanted.end; k++)
        parameters[k] = real_permute_in_quads(atoms->parameters[0][k], place);
    for (int first = TYPES_PER_BLOCK; first < a->type_count; first += TYPES_PER_BLOCK) {
        Mask earlier = mask_below(mask_from_bits(~0U), __builtin_convertvector(type, real),
                                  real_of((scalar)first));
        const real *block = atoms->parameters[first / TYPES_PER_BLOCK];
        UNROLL(12)
        for (int k = wanted.first; k < wanted.end; k++)
            parameters[k] =
                real_select(earlier, parameters[k], real_permute_in_quads(block[k], place));
    }
}

PHYSICS RealVector separation(const NonbondedLoopArgs *a, const RowAtoms *atoms, int cluster) {
    return cluster_difference(atoms->position, (const SiteCluster *)a->sites + cluster);
}

/* Some of a row's tiles. */
enum { BATCH_TILES = 64 / TILE_VECTORS };
typedef struct {
    const Tile *tiles;
    int count;
    Shielding shielding[BATCH_TILES][TILE_VECTORS];
} Batch;

PHYSICS void shield_batch(const NonbondedLoopArgs *a, const RowAtoms *atoms, Batch *batch) {
    for (int t = 0; t < batch->count; t++)
        for (int v = 0; v < TILE_VECTORS; v++)
            batch->shielding[t][v].power = shielding_power(
                length_squared(separation(a, &atoms[v], batch->tiles[t].cluster)), a->form.p_vdw);
    for (int t = 0; t < batch->count; t++)
        for (int v = 0; v < TILE_VECTORS; v++) {
            Shielding *shielding = &batch->shielding[t][v];
            real parameters[NONBONDED_PARAMETERS];
            look_up(a, &atoms[v], batch->tiles[t].cluster, (Span){VDW_SHIELD, VDW_SHIELD + 1},
                    parameters);
            shielding->root =
                shielding_root(shielding->power, parameters[VDW_SHIELD], a->form.inverse_p_vdw);
        }
}

/* Adds what the row's atoms get to `own`, lane by lane, and what the others get to `sums`. */
PHYSICS void sum_batch(const NonbondedLoopArgs *a, Span wanted, const RowAtoms *atoms,
                       const Batch *batch, RealVector *own, ForceCluster *restrict sums,
                       real *tally) {
    for (int t = 0; t < batch->count; t++) {
        Tile tile = batch->tiles[t];
        RealVector given;
        UNROLL(2)
        for (int v = 0; v < TILE_VECTORS; v++) {
            real parameters[NONBONDED_PARAMETERS] = {{0}};
            look_up(a, &atoms[v], tile.cluster, wanted, parameters);
            RealVector share =
                nonbonded_interact(&a->form, a->sum, mask_from_bits(tile.mask >> (v * LANES)),
                                   separation(a, &atoms[v], tile.cluster), batch->shielding[t][v],
                                   atoms[v].charge * cluster_values(a->charges, tile.cluster),
                                   parameters, tally_weight(a->owned, tile.cluster), tally);
            own[v] = real_vector_add(own[v], share);
            given = v == 0 ? share : real_vector_add(given, share);
        }
        if (a->sum != SUM_FORCE) /* the other atom gets the same, and not the opposite */
            given = real_vector_scale(real_of(-1), given);
        subtract_folds((quad *)&sums[tile.cluster], given.x, given.y, given.z);
    }
}

PHYSICS void sum_row(const NonbondedLoopArgs *a, Span wanted, int row, Batch *batch,
                     ForceCluster *sums, real *tally) {
    RowAtoms atoms[TILE_VECTORS];
    load_row_atoms(a, row, wanted, atoms);
    RealVector own[TILE_VECTORS] = {{{0}, {0}, {0}}};
    for (int first = 0; first < a->list.lengths[row]; first += BATCH_TILES) {
        batch->tiles = row_tiles(&a->list, row) + first;
        batch->count = int_min(a->list.lengths[row] - first, BATCH_TILES);
        if (a->form.is_shielded)
            shield_batch(a, atoms, batch);
        sum_batch(a, wanted, atoms, batch, own, sums, tally);
    }
    for (int v = 0; v < TILE_VECTORS; v++)
        add_quad_sums(&sums[row].axis[0][v * QUADS], own[v].x, own[v].y, own[v].z);
}

PHYSICS void sum_rows(const NonbondedLoopArgs *a, Span wanted, Span rows, ForceCluster *sums,
                      double *totals) {
    Batch batch = {0};
    for (int row = rows.first; row < rows.end; row++) {
        real tally[PAIR_TALLY_SIZE] = {{0}};
        if (a->level == TALLY_FORCES) {
            sum_row(a, wanted, row, &batch, sums, NULL);
            continue;
        }
        sum_row(a, wanted, row, &batch, sums, tally);
        for (int k = 0; k < PAIR_TALLY_SIZE; k++)
            totals[k] += real_sum(tally[k]);
    }
}

void VARIANT(sum_nonbonded_tiles)(const void *arguments, Span rows, ForceCluster *sums,
                                  double *tally) {
    const NonbondedLoopArgs a = *(const NonbondedLoopArgs *)arguments;
    /* The usual case gets a loop without tests. */
    if (a.sum == SUM_FORCE && a.form.is_shielded && !a.form.has_wall && !a.form.has_lg)
        sum_rows(&a, (Span){0, VDW_SHIELD + 1}, rows, sums, tally);
    else
        sum_rows(&a, (Span){0, LG_SHIELD + 1}, rows, sums, tally);
}

PHYSICS real *row_matrix(const NonbondedLoopArgs *a, int row) {
    return (real *)a->matrix + (size_t)row * a->near.room * TILE_VECTORS;
}

/* Each tile is written out, and the next overwrites it unless it has a pair in range. */
PHYSICS void fill_matrix_row(const NonbondedLoopArgs *a, int row) {
    const Span wanted = {QEQ_SHIELD, QEQ_SHIELD + 1};
    RowAtoms atoms[TILE_VECTORS];
    load_row_atoms(a, row, wanted, atoms);
    real range = real_of((scalar)fmax(a->form.taper.end_squared, a->form.qeq_taper.end_squared));
    real *matrix = row_matrix(a, row);
    Tile *near = row_tiles(&a->near, row);
    int length = 0;
    const Tile *tile = row_tiles(&a->list, row);
    for (const Tile *end = tile + a->list.lengths[row]; tile < end; tile++) {
        unsigned in_range = 0;
        UNROLL(2)
        for (int v = 0; v < TILE_VECTORS; v++) {
            real parameters[NONBONDED_PARAMETERS];
            look_up(a, &atoms[v], tile->cluster, wanted, parameters);
            Mask listed = mask_from_bits(tile->mask >> (v * LANES));
            real squared = length_squared(separation(a, &atoms[v], tile->cluster));
            matrix[length * TILE_VECTORS + v] =
                qeq_element(&a->form.qeq_taper, listed, squared, parameters[QEQ_SHIELD]);
            in_range |= mask_to_bits(mask_below(listed, squared, range));
        }
        near[length] = *tile;
        length += in_range != 0;
    }
    a->near.lengths[row] = length;
}

PHYSICS void multiply_row(const NonbondedLoopArgs *a, int row, ForceCluster *restrict sums) {
    real charge[TILE_VECTORS], own[TILE_VECTORS] = {{0}};
    for (int v = 0; v < TILE_VECTORS; v++)
        charge[v] = real_spread_quad(a->charges + (size_t)row * CLUSTER_SIZE, v * QUADS);
    const real *element = row_matrix(a, row);
    const Tile *tile = row_tiles(&a->near, row);
    for (const Tile *end = tile + a->near.lengths[row]; tile < end; tile++) {
        real other = cluster_values(a->charges, tile->cluster), given;
        UNROLL(4)
        for (int v = 0; v < TILE_VECTORS; v++, element++) {
            own[v] += *element * other;
            given = v == 0 ? *element * charge[v] : given + *element * charge[v];
        }
        *(quad *)&sums[tile->cluster] += real_fold(given);
    }
    for (int v = 0; v < TILE_VECTORS; v++)
        add_quad_sums(&sums[row].axis[0][v * QUADS], own[v], real_of(0), real_of(0));
}

void VARIANT(multiply_qeq_tiles)(const void *arguments, Span rows, ForceCluster *sums,
                                 double *tally __attribute__((unused))) {
    const NonbondedLoopArgs a = *(const NonbondedLoopArgs *)arguments;
    for (int row = rows.first; row < rows.end; row++) {
        if (a.matrix_is_stale)
            fill_matrix_row(&a, row);
        multiply_row(&a, row, sums);
    }
}
