/* The pair loop over LIST_TILES. A row's tiles are taken in batches. The first pass keeps the
 * vectors that have a pair within the cutoff now, so the skin costs little, and the last adds up
 * the forces. */
#include "base/memory.h"
#include "pair/loops.h"
#include "pair/tile_passes.h"

/* Each vector is written out, and the next overwrites it unless it has a pair in range. */
static __attribute__((noinline)) void find_near_pairs(const PairLoopArgs *a,
                                                      const Penalty *unlisted,
                                                      const RowAtoms *atoms, const Tile *tile,
                                                      const Tile *end, Batch *batches) {
    enum { ALL_LANES = (1 << LANES) - 1 };
    const SiteCluster *sites = a->sites;
    const real cutoff_squared = real_of(a->longest_cutoff_squared);
    RealVector position[TILE_VECTORS];
    size_t count[TILE_VECTORS] = {0};
    UNROLL(4)
    for (int v = 0; v < TILE_VECTORS; v++)
        position[v] = atoms[v].position;
    for (; tile < end; tile++) {
        size_t cluster = (unsigned)tile->cluster;
        RealVector other = repeat_positions(sites + cluster);
        unsigned mask = tile->mask;
        UNROLL(4)
        for (int v = 0; v < TILE_VECTORS; v++) {
            real squared = real_penalize(unlisted, mask >> (v * LANES),
                                         length_squared(lanes_difference(position[v], other)));
            batches[v].squared[count[v]] = squared;
            batches[v].cluster[count[v]] = cluster;
            count[v] += (mask_to_bits(real_below(squared, cutoff_squared)) + ALL_LANES) >> LANES;
        }
    }
    UNROLL(4)
    for (int v = 0; v < TILE_VECTORS; v++)
        batches[v].count = count[v];
}

PHYSICS void add_forces(TallyLevel level, PassContext *restrict context, RowAtoms *restrict atoms,
                        const Batch *batch, ForceCluster *restrict forces) {
    const SiteCluster *sites = context->loop.sites;
    RealVector position = atoms->position, own = atoms->force;
    real virial[TENSOR_SIZE] = {{0}};
    for (size_t k = 0, count = batch->count; k < count; k++) {
        size_t cluster = batch->cluster[k];
        RealVector apart = cluster_difference(position, sites + cluster),
                   force = real_vector_scale(batch->force_over_r[k], apart);
        own = real_vector_add(own, force);
        subtract_folds((quad *)&forces[cluster], force.x, force.y, force.z);
        if (level == TALLY_ENERGY)
            force = real_vector_scale(weight_of(&context->loop, cluster), force);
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
    static void potential##_##coulomb##_forces(                                                    \
        PassContext *restrict c, const RowAtoms *restrict atoms, Batch *restrict batch) {          \
        const PairStyle style = STYLE_ID(potential, coulomb);                                      \
        if (has_few_type_loops(style) && c->how == ONE_TYPE)                                       \
            vdw_pass(style, TALLY_FORCES, ONE_TYPE, c, atoms, batch);                              \
        else if (has_few_type_loops(style) && c->how == FEW_TYPES)                                 \
            vdw_pass(style, TALLY_FORCES, FEW_TYPES, c, atoms, batch);                             \
        else                                                                                       \
            vdw_pass(style, TALLY_FORCES, MANY_TYPES, c, atoms, batch);                            \
    }                                                                                              \
    static void potential##_##coulomb##_energies(                                                  \
        PassContext *restrict c, const RowAtoms *restrict atoms, Batch *restrict batch) {          \
        vdw_pass(STYLE_ID(potential, coulomb), TALLY_ENERGY, MANY_TYPES, c, atoms, batch);         \
    }
PAIR_LOOPS(VDW_PASSES)

typedef enum {
    FEW_TERMS_PASS,
    USUAL_TERMS_PASS,
    GENERAL_PASS,
    ENERGY_PASS,
    PASS_CHOICES
} PassChoice;

#define COULOMB_KINDS(KIND) KIND(CUT) KIND(LONG) KIND(SWITCHED) KIND(DSF)
#define COULOMB_PASS(kind, name, level, terms)                                                     \
    static void kind##_##name(PassContext *restrict c, const RowAtoms *restrict atoms,             \
                              Batch *restrict batch) {                                             \
        coulomb_pass(COULOMB_##kind, level, terms, c, atoms, batch);                               \
    }
#define COULOMB_PASSES(kind)                                                                       \
    COULOMB_PASS(kind, few, TALLY_FORCES, EWALD_FEW_TERMS)                                         \
    COULOMB_PASS(kind, usual, TALLY_FORCES, EWALD_USUAL_TERMS)                                     \
    COULOMB_PASS(kind, general, TALLY_FORCES, ANY_TERMS)                                           \
    COULOMB_PASS(kind, energies, TALLY_ENERGY, ANY_TERMS)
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
#define PASSES_OF(kind)                                                                            \
    [COULOMB_##kind] = {kind##_few, kind##_usual, kind##_general, kind##_energies},
    static Pass *const passes[][PASS_CHOICES] = {COULOMB_KINDS(PASSES_OF)};
#undef PASSES_OF
    Pass *const *choices = passes[style_traits(a->style).coulomb];
    int terms = a->loop->ewald.terms;
    if (a->level == TALLY_ENERGY)
        return choices[ENERGY_PASS];
    if (!a->types.have_one_coulomb_cutoff || terms > EWALD_USUAL_TERMS)
        return choices[GENERAL_PASS];
    return choices[terms > EWALD_FEW_TERMS ? USUAL_TERMS_PASS : FEW_TERMS_PASS];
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
    Batch *batches;
    ForceCluster *forces;
    Penalty unlisted;
} Worker;

static void run_batch(Worker *worker, RowAtoms *atoms, Batch *batch) {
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
        find_near_pairs(a, &worker->unlisted, atoms, tiles + first,
                        tiles + int_min(first + BATCH_TILES, length), worker->batches);
        for (int v = 0; v < TILE_VECTORS; v++)
            run_batch(worker, &atoms[v], &worker->batches[v]);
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
    penalty_init(&worker.unlisted, 2 * a->loop->longest_cutoff_squared);
    size_t table_size = (size_t)pieces * (size_t)a->loop->type_stride;
    real *by_type = memory_pages(sizeof(real) * TILE_VECTORS * table_size);
    Batch batches[TILE_VECTORS];
    worker.batches = batches;
    for (int v = 0; v < TILE_VECTORS; v++) {
        worker.atoms[v].by_type = by_type + v * table_size;
        load_only_type(pieces, a->loop, &worker.atoms[v]);
    }
    for (int place = rows.first; place < rows.end; place++)
        run_row(&worker, selected(&a->loop->selection, place), tally);
    free(by_type);
}
