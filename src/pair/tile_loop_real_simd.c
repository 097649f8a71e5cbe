/* The pair loop over LIST_TILES. */
#include "base/memory.h"
#include "pair/loops.h"
#include "pair/tile_rows.h"

/* Returns the sum over this vector's atoms of the forces on them, lane by lane. */
PHYSICS RealVector run_vector(PairStyle style, TallyLevel level, bool few_types,
                              const PairLoopArgs *a, RowAtoms *atoms, int cluster, Mask listed,
                              real *tally) {
    const SiteCluster *other = (const SiteCluster *)a->sites + cluster;
    real values[4 * MOST_PIECES], row[MOST_ROW_VALUES];
    look_up(piece_count(style, level), few_types, atoms, a->types + (size_t)cluster * CLUSTER_SIZE,
            values);
    assemble_row(style, level, a, values, row);
    real weight = level == TALLY_ENERGY && a->owned_count > 0
                      ? tally_weight(a->owned_count, cluster)
                      : real_of(1);
    RealVector apart = cluster_difference(atoms->position, other);
    RealVector force =
        interact(style, level, a, a->ewald.terms, listed, apart,
                 atoms->charge * real_repeat_quad(other->charge), row, weight, tally);
    atoms->force = real_vector_add(atoms->force, force);
    return force;
}

PHYSICS void run_row(PairStyle style, TallyLevel level, bool few_types, const PairLoopArgs *a,
                     int row, real *by_type, ForceCluster *restrict forces, double *totals) {
    RowAtoms atoms[TILE_VECTORS];
    const int pieces = piece_count(style, level);
    UNROLL(4)
    for (int v = 0; v < TILE_VECTORS; v++) {
        atoms[v].by_type = by_type + (size_t)v * pieces * a->type_stride;
        load_row_atoms(pieces, few_types, a, row, v * QUADS, &atoms[v]);
    }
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

/* One thread's part of a step. */
typedef struct {
    TallyLevel level;
    const PairLoopArgs *loop;
    Span rows;
    real *by_type; /* room for a row's RowAtoms.by_type */
    ForceCluster *forces;
    double *tally;
} Share;

PHYSICS void run_rows(PairStyle style, TallyLevel level, bool few_types, Share share) {
    const PairLoopArgs a = *share.loop; /* which no store to the forces can change */
    for (int r = share.rows.first; r < share.rows.end; r++)
        run_row(style, level, few_types, &a, selected(&a.selection, r), share.by_type, share.forces,
                share.tally);
}

/* Processors without AVX2 are too rare to be worth more than the basic loops. */
#if defined(__x86_64__) && !defined(__AVX2__)
#define IS_WORTH(loops, choice) false
#else
#define IS_WORTH(loops, choice) (LOOPS_##loops >= (choice))
#endif

#define STYLE_LOOP(name, potential, coulomb, loops)                                                \
    static void run_##potential##_##coulomb(Share share) {                                         \
        const PairStyle style = STYLE_ID(potential, coulomb);                                      \
        if (IS_WORTH(loops, LOOPS_FEW_TYPES) && share.loop->type_stride == 4 &&                    \
            share.level == TALLY_FORCES)                                                           \
            run_rows(style, TALLY_FORCES, true, share);                                            \
        else if (IS_WORTH(loops, LOOPS_FEW_TYPES) && share.loop->type_stride == 4 &&               \
                 share.level == TALLY_VIRIAL)                                                      \
            run_rows(style, TALLY_VIRIAL, true, share);                                            \
        else if (share.level == TALLY_FORCES)                                                      \
            run_rows(style, TALLY_FORCES, false, share);                                           \
        else if (IS_WORTH(loops, LOOPS_VIRIAL) && share.level == TALLY_VIRIAL)                     \
            run_rows(style, TALLY_VIRIAL, false, share);                                           \
        else                                                                                       \
            run_rows(style, TALLY_ENERGY, false, share);                                           \
    }
PAIR_LOOPS(STYLE_LOOP)

void VARIANT(run_tile_loop)(const void *arguments, Span rows, ForceCluster *forces, double *tally) {
#define LOOP_OF(name, potential, coulomb, loops) run_##potential##_##coulomb,
    static void (*const loops[])(Share) = {PAIR_LOOPS(LOOP_OF)};
    const TileLoopArgs *a = arguments;
    real *by_type =
        memory_pages(sizeof(real) * TILE_VECTORS * MOST_PIECES * (size_t)a->loop->type_stride);
    loops[a->style]((Share){a->level, a->loop, rows, by_type, forces, tally});
    free(by_type);
}
