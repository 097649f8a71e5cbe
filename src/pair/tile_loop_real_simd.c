/* The pair loop over LIST_TILES. */
#include "pair/loops.h"
#include "pair/tile_lanes.h"

/* What a row's atoms bring to one vector of each tile. */
typedef struct {
    RealVector position; /* the bits of Coordinates */
    real charge;
    integers first_row;          /* the index of the atom's type with type 0 */
    real table[MOST_ROW_VALUES]; /* with up to four types: its values with each, in each quad */
    RealVector force;
} RowAtoms;

PHYSICS const scalar *table_of(const PairLoopArgs *a, int value) {
    return a->rows + (size_t)value * a->type_stride * a->type_stride;
}

PHYSICS void load_row_atoms(PairStyle style, bool few_types, const PairLoopArgs *a, int row,
                            int first, RowAtoms *atoms) {
    const SiteCluster *sites = (const SiteCluster *)a->sites + row;
    const scalar_int *types = a->types + (size_t)row * CLUSTER_SIZE;
    atoms->position = spread_positions(sites, first);
    atoms->charge = real_spread_quad(sites->charge, first);
    atoms->first_row = (integers)real_spread_quad(types, first) * a->type_stride;
    atoms->force = (RealVector){real_of(0), real_of(0), real_of(0)};
    UNROLL(16)
    for (int value = 0; value <= row_shift_index(style); value++)
        atoms->table[value] =
            few_types ? real_pick_quads(table_of(a, value), types + first) : real_of(0);
}

/* Returns the sum over this vector's atoms of the forces on them, lane by lane. */
PHYSICS RealVector run_vector(PairStyle style, TallyLevel level, bool few_types,
                              const PairLoopArgs *a, RowAtoms *atoms, int cluster, Mask listed,
                              real *tally) {
    const SiteCluster *other = (const SiteCluster *)a->sites + cluster;
    integers type = (integers)real_repeat_quad(a->types + (size_t)cluster * CLUSTER_SIZE);
    real row[MOST_ROW_VALUES];
    UNROLL(16)
    for (int value = 0; value <= row_shift_index(style); value++)
        row[value] = few_types ? real_permute_in_quads(atoms->table[value], type)
                               : real_gather(table_of(a, value), atoms->first_row + type);
    RealVector apart = cluster_difference(atoms->position, other);
    RealVector force = interact(style, level, &a->ewald, a->ewald.terms, listed, apart,
                                atoms->charge * real_repeat_quad(other->charge), row, tally);
    atoms->force = real_vector_add(atoms->force, force);
    return force;
}

PHYSICS void run_row(PairStyle style, TallyLevel level, bool few_types, const PairLoopArgs *a,
                     int row, ForceCluster *restrict forces, double *totals) {
    RowAtoms atoms[TILE_VECTORS];
    UNROLL(4)
    for (int v = 0; v < TILE_VECTORS; v++)
        load_row_atoms(style, few_types, a, row, v * QUADS, &atoms[v]);
    real tally[PAIR_TALLY_SIZE] = {{0}};
    const Tile *tile = (const Tile *)a->list.entries + (size_t)row * a->list.room;
    for (const Tile *end = tile + a->list.lengths[row]; tile < end; tile++) {
        RealVector sum;
        UNROLL(2)
        for (int v = 0; v < TILE_VECTORS; v++) {
            RealVector force = run_vector(style, level, few_types, a, &atoms[v], tile->cluster,
                                          mask_from_bits(tile->mask >> (v * LANES)), tally);
            sum = v == 0 ? force : real_vector_add(sum, force);
        }
        subtract_folds((quad *)&forces[tile->cluster], sum.x, sum.y, sum.z);
    }
    UNROLL(4)
    for (int v = 0; v < TILE_VECTORS; v++)
        add_quad_sums(&forces[row].axis[0][v * QUADS], atoms[v].force.x, atoms[v].force.y,
                      atoms[v].force.z);
    UNROLL(8)
    for (int k = 0; k < tally_width(level); k++)
        totals[k] += real_sum(tally[k]);
}

PHYSICS void run_rows(PairStyle style, TallyLevel level, bool few_types,
                      const PairLoopArgs *arguments, Span rows, ForceCluster *forces,
                      double *tally) {
    const PairLoopArgs a = *arguments; /* which no store to the forces can change */
    for (int row = rows.first; row < rows.end; row++)
        run_row(style, level, few_types, &a, row, forces, tally);
}

#define STYLE_LOOP(name, potential, coulomb)                                                       \
    static void run_##potential##_##coulomb(TallyLevel level, const PairLoopArgs *a, Span rows,    \
                                            ForceCluster *forces, double *tally) {                 \
        const PairStyle style = STYLE_ID(potential, coulomb);                                      \
        if (a->type_stride > 4) /* the look-ups outweigh the tally */                              \
            run_rows(style, TALLY_ENERGY, false, a, rows, forces, tally);                          \
        else if (level == TALLY_ENERGY)                                                            \
            run_rows(style, TALLY_ENERGY, true, a, rows, forces, tally);                           \
        else if (level == TALLY_VIRIAL)                                                            \
            run_rows(style, TALLY_VIRIAL, true, a, rows, forces, tally);                           \
        else                                                                                       \
            run_rows(style, TALLY_FORCES, true, a, rows, forces, tally);                           \
    }
PAIR_STYLES(STYLE_LOOP)

void VARIANT(run_tile_loop)(const void *arguments, Span rows, ForceCluster *forces, double *tally) {
#define LOOP_OF(name, potential, coulomb) run_##potential##_##coulomb,
    static void (*const loops[])(TallyLevel, const PairLoopArgs *, Span, ForceCluster *,
                                 double *) = {PAIR_STYLES(LOOP_OF)};
    const TileLoopArgs *a = arguments;
    loops[a->style](a->level, a->loop, rows, forces, tally);
}
