/* The pair loop over LIST_TILES. A row's tiles are taken in batches. The first pass keeps the
 * vectors that have a pair within the cutoff now, so the skin costs little, and the last adds up
 * the forces. */
#include "base/memory.h"
#include "pair/loops.h"
#include "pair/tile_passes.h"

enum { BATCH_TILES = 64 };

/* Each vector is written out, and the next overwrites it unless it has a pair in range. */
static void find_near_pairs(const PairLoopArgs *a, const RowAtoms *atoms, const Tile *tile,
                            const Tile *end, Batch *batches) {
    const SiteCluster *sites = a->sites;
    const real cutoff_squared = real_of(a->longest_cutoff_squared), far = R(2) * cutoff_squared;
    RealVector position[TILE_VECTORS];
    NearPairs *next[TILE_VECTORS];
    UNROLL(4)
    for (int v = 0; v < TILE_VECTORS; v++) {
        position[v] = atoms[v].position;
        next[v] = batches[v].first;
    }
    for (; tile < end; tile++) {
        size_t cluster = (unsigned)tile->cluster;
        RealVector other = repeat_positions(sites + cluster);
        unsigned mask = tile->mask;
        UNROLL(4)
        for (int v = 0; v < TILE_VECTORS; v++) {
            RealVector apart = lanes_difference(position[v], other);
            real squared = real_select_by_bits(mask, v * LANES, length_squared(apart), far);
            next[v]->apart = apart;
            next[v]->squared = squared;
            next[v]->cluster = cluster;
            next[v] += mask_to_bits(real_below(squared, cutoff_squared)) != 0;
        }
    }
    UNROLL(4)
    for (int v = 0; v < TILE_VECTORS; v++)
        batches[v].end = next[v];
}

PHYSICS void add_forces(TallyLevel level, PassContext *restrict context, RowAtoms *restrict atoms,
                        Batch batch, ForceCluster *restrict forces) {
    RealVector own = atoms->force;
    real virial[TENSOR_SIZE] = {{0}};
    for (const NearPairs *pairs = batch.first; pairs < batch.end; pairs++) {
        RealVector apart = pairs->apart, force = real_vector_scale(pairs->force_over_r, apart);
        own = real_vector_add(own, force);
        subtract_folds((quad *)&forces[pairs->cluster], force.x, force.y, force.z);
        if (level == TALLY_ENERGY)
            force = real_vector_scale(weight_of(&context->loop, pairs), force);
        if (level >= TALLY_VIRIAL)
            tally_virial(apart, force, virial);
    }
    atoms->force = own;
    UNROLL(6)
    for (int k = 0; level >= TALLY_VIRIAL && k < TENSOR_SIZE; k++)
        context->tally[VIRIAL + k] += virial[k];
}

/* Processors without AVX2 are too rare to be worth more than the basic loops. */
PHYSICS bool has_few_type_loops(PairStyle style) {
#if defined(__x86_64__) && !defined(__AVX2__)
    (void)style;
    return false;
#else
    return style_traits(style).loops >= LOOPS_FEW_TYPES;
#endif
}

#define VDW_PASSES(name, potential, coulomb, loops)                                                \
    static void potential##_##coulomb##_forces(PassContext *restrict c,                            \
                                               const RowAtoms *restrict atoms, Batch batch) {      \
        const PairStyle style = STYLE_ID(potential, coulomb);                                      \
        if (has_few_type_loops(style) && c->how == ONE_TYPE)                                       \
            vdw_pass(style, TALLY_FORCES, ONE_TYPE, c, atoms, batch);                              \
        else if (has_few_type_loops(style) && c->how == FEW_TYPES)                                 \
            vdw_pass(style, TALLY_FORCES, FEW_TYPES, c, atoms, batch);                             \
        else                                                                                       \
            vdw_pass(style, TALLY_FORCES, MANY_TYPES, c, atoms, batch);                            \
    }                                                                                              \
    static void potential##_##coulomb##_energies(PassContext *restrict c,                          \
                                                 const RowAtoms *restrict atoms, Batch batch) {    \
        vdw_pass(STYLE_ID(potential, coulomb), TALLY_ENERGY, MANY_TYPES, c, atoms, batch);         \
    }
PAIR_LOOPS(VDW_PASSES)

#define COULOMB_KINDS(KIND) KIND(CUT) KIND(LONG) KIND(SWITCHED) KIND(DSF)
#define COULOMB_PASSES(kind)                                                                       \
    static void kind##_usual(PassContext *restrict c, const RowAtoms *restrict atoms,              \
                             Batch batch) {                                                        \
        coulomb_pass(COULOMB_##kind, TALLY_FORCES, true, c, atoms, batch);                         \
    }                                                                                              \
    static void kind##_forces(PassContext *restrict c, const RowAtoms *restrict atoms,             \
                              Batch batch) {                                                       \
        coulomb_pass(COULOMB_##kind, TALLY_FORCES, false, c, atoms, batch);                        \
    }                                                                                              \
    static void kind##_energies(PassContext *restrict c, const RowAtoms *restrict atoms,           \
                                Batch batch) {                                                     \
        coulomb_pass(COULOMB_##kind, TALLY_ENERGY, false, c, atoms, batch);                        \
    }
COULOMB_KINDS(COULOMB_PASSES)

static Pass *choose_vdw_pass(const TileLoopArgs *a) {
#define PASSES_OF(name, potential, coulomb, loops)                                                 \
    {potential##_##coulomb##_forces, potential##_##coulomb##_energies},
    static Pass *const passes[][2] = {PAIR_LOOPS(PASSES_OF)};
#undef PASSES_OF
    return passes[a->style][a->level == TALLY_ENERGY];
}

/* NULL if the style has no charges. */
static Pass *choose_coulomb_pass(const TileLoopArgs *a) {
#define PASSES_OF(kind) [COULOMB_##kind] = {kind##_usual, kind##_forces, kind##_energies},
    static Pass *const passes[][3] = {COULOMB_KINDS(PASSES_OF)};
#undef PASSES_OF
    bool is_usual = a->types.have_one_coulomb_cutoff && a->loop->ewald.terms <= EWALD_USUAL_TERMS;
    return passes[style_traits(a->style).coulomb][a->level == TALLY_ENERGY ? 2 : !is_usual];
}

static LookUp choose_look_up(const TileLoopArgs *a) {
    if (a->level == TALLY_ENERGY || !has_few_type_loops(a->style) || a->types.count > 4)
        return MANY_TYPES;
    return a->types.count == 1 ? ONE_TYPE : FEW_TYPES;
}

/* One thread's part of a step. */
typedef struct {
    PassContext context;
    TallyLevel level;
    Pass *coulomb, *vdw;
    RowAtoms atoms[TILE_VECTORS];
    Batch batches[TILE_VECTORS];
    ForceCluster *forces;
} Worker;

static void run_batch(Worker *worker, RowAtoms *atoms, Batch batch) {
    PassContext *context = &worker->context;
    if (worker->coulomb)
        worker->coulomb(context, atoms, batch);
    if (atoms->has_vdw)
        worker->vdw(context, atoms, batch);
    else if (!worker->coulomb)
        return;
    if (worker->level == TALLY_FORCES)
        add_forces(TALLY_FORCES, context, atoms, batch, worker->forces);
    else if (worker->level == TALLY_VIRIAL)
        add_forces(TALLY_VIRIAL, context, atoms, batch, worker->forces);
    else
        add_forces(TALLY_ENERGY, context, atoms, batch, worker->forces);
}

static void run_row(Worker *worker, int row, double *totals) {
    PassContext *context = &worker->context;
    const PairLoopArgs *a = &context->loop;
    RowAtoms *atoms = worker->atoms;
    UNROLL(4)
    for (int v = 0; v < TILE_VECTORS; v++)
        load_row_atoms(context->pieces, context->how, a, row, v * QUADS, &atoms[v]);
    const Tile *tiles = row_tiles(&a->list, row);
    for (int first = 0, length = a->list.lengths[row]; first < length; first += BATCH_TILES) {
        find_near_pairs(a, atoms, tiles + first, tiles + int_min(first + BATCH_TILES, length),
                        worker->batches);
        for (int v = 0; v < TILE_VECTORS; v++)
            run_batch(worker, &atoms[v], worker->batches[v]);
    }
    UNROLL(4)
    for (int v = 0; v < TILE_VECTORS; v++)
        add_quad_sums(&worker->forces[row].axis[0][v * QUADS], atoms[v].force.x, atoms[v].force.y,
                      atoms[v].force.z);
    for (int k = 0; k < tally_width(worker->level); k++) {
        totals[k] += real_sum(context->tally[k]);
        context->tally[k] = real_of(0);
    }
}

void VARIANT(run_tile_loop)(const void *arguments, Span rows, ForceCluster *forces, double *tally) {
    const TileLoopArgs *a = arguments;
    const int pieces = piece_count(a->style, a->level);
    Worker worker = {.context = {.loop = *a->loop,
                                 .style = a->style,
                                 .how = choose_look_up(a),
                                 .pieces = pieces},
                     .level = a->level,
                     .coulomb = choose_coulomb_pass(a),
                     .vdw = choose_vdw_pass(a),
                     .forces = forces};
    size_t table_size = (size_t)pieces * (size_t)a->loop->type_stride;
    real *by_type = memory_pages(sizeof(real) * TILE_VECTORS * table_size);
    NearPairs near[TILE_VECTORS][BATCH_TILES];
    for (int v = 0; v < TILE_VECTORS; v++) {
        worker.batches[v].first = near[v];
        worker.atoms[v].by_type = by_type + v * table_size;
        load_only_type(pieces, a->loop, &worker.atoms[v]);
    }
    for (int place = rows.first; place < rows.end; place++)
        run_row(&worker, selected(&a->loop->selection, place), tally);
    free(by_type);
}
