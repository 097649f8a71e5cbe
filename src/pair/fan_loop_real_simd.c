/* The host's pair loop. A row's fan is taken in batches. The first pass gathers their atoms and
 * finds the distances, and the last ones add up the forces and hand them back. */
#include "pair/fan_passes.h"

#define PASS static __attribute__((noinline))

PASS void gather_atoms(const Site *sites, const RowAtoms *restrict atoms, Batch *restrict batch) {
    for (int k = 0; k < batch->count; k++) {
        real values[4];
        gather_places(sites, batch->places + k * LANES, values);
        batch->blades[k].position = relative_position(atoms, values);
        batch->blades[k].charge = values[3];
    }
}

/* Returns whether the atoms are all of the first four kinds. */
PASS bool measure_pairs(const RowAtoms *atoms, Batch *batch) {
    const short_integers unlisted = (short_integers){0} + atoms->unlisted;
    short_integers seen = {0};
    for (int k = 0, count = batch->count; k < count; k++) {
        Blade *blade = &batch->blades[k];
        RealVector position = blade->position;
        short_integers tags = load_tags(batch->tags + k * LANES) | unlisted;
        seen |= tags;
        real squared[CLUSTER_SIZE];
        FOR_ROW_ATOMS(i)
        squared[i] = listed_square(row_atom_from(atoms, i, position), tags, i);
        FOR_ROW_ATOMS(i) {
            blade->squared[i] = squared[i];
            blade->inverse_squared[i] = real_inverse(squared[i]);
        }
    }
    real most = __builtin_convertvector(seen & FAN_KIND_BITS, real);
    return mask_to_bits(real_below(real_of(3), most)) == 0;
}

#if SCALAR_IS_FLOAT
/* From whole quanta, and rounded down, so that it is below a cutoff only if the true square is. */
static float exact_square(const Site *a, const Site *b) {
    vec3 apart = vec3_of((int32_t)(a->x - b->x), (int32_t)(a->y - b->y), (int32_t)(a->z - b->z));
    double square = vec3_dot(apart, apart) * (QUANTUM * QUANTUM);
    return (float)square > square ? nextafterf((float)square, 0) : (float)square;
}

static void measure_exactly(const Site *sites, const RowAtoms *atoms, Batch *batch) {
    for (int entry = 0; entry < batch->count * LANES; entry++)
        for (int i = 0; i < CLUSTER_SIZE; i++)
            if (!((batch->tags[entry] | atoms->unlisted) & FAN_UNLISTED << i))
                batch->blades[entry / LANES].squared[i][entry % LANES] = exact_square(
                    &atoms->sites[i], &sites[batch->places[entry] / FAN_PLACES_PER_ATOM]);
}
#endif

PHYSICS real *component(RealVector *vector, int axis) {
    return axis == 0 ? &vector->x : axis == 1 ? &vector->y : &vector->z;
}

/* Adds to the forces on the row's atoms, and leaves those on a blade's in place of a square. */
PHYSICS void sum_along(int axis, bool is_first, PassContext *restrict context,
                       Batch *restrict batch) {
    real position[CLUSTER_SIZE], own[CLUSTER_SIZE];
    FOR_ROW_ATOMS(i) {
        position[i] = *component(&context->atoms.position[i], axis);
        own[i] = is_first ? real_of(0) : *component(&context->force[i], axis);
    }
    for (Blade *blade = batch->blades; blade < batch->blades + batch->count; blade++) {
        real given = {0};
        FOR_ROW_ATOMS(i) {
            real toward = *component(&blade->position, axis) - position[i];
            real force_over_r = blade->force_over_r[i];
            own[i] -= force_over_r * toward;
            given = i == 0 ? force_over_r * toward : given + force_over_r * toward;
        }
        blade->squared[axis] = given;
    }
    FOR_ROW_ATOMS(i)
    *component(&context->force[i], axis) = own[i];
}

/* One axis at a time, since that fits the registers. */
PASS void sum_forces(bool is_first, PassContext *restrict context, Batch *restrict batch) {
    sum_along(0, is_first, context, batch);
    sum_along(1, is_first, context, batch);
    sum_along(2, is_first, context, batch);
}

PHYSICS RealVector given_by(const Blade *blade) {
    return (RealVector){blade->squared[0], blade->squared[1], blade->squared[2]};
}

enum { OUTER_CACHE = 2 }; /* where a prefetch is to */

/* A list that is larger than the caches needs more warning than one batch gives. */
PASS void hand_back(const Batch *restrict batch, AtomForce *restrict forces) {
    enum { ENTRIES_AHEAD = 1024 };
    const uint32_t *places = batch->places;
    for (int k = 0, count = batch->count; k < count; k++) {
        __builtin_prefetch(batch->next_places + k * LANES);
        __builtin_prefetch(batch->next_tags + k * LANES);
        __builtin_prefetch(batch->next_places + k * LANES + ENTRIES_AHEAD, false, OUTER_CACHE);
        __builtin_prefetch(batch->next_tags + k * LANES + ENTRIES_AHEAD, false, OUTER_CACHE);
        add_to_places(forces, places + k * LANES, given_by(&batch->blades[k]));
    }
}

/* The virial is a sum over atoms, of their force and their place relative to a point nearby. */
PHYSICS RealVector lever_of(const RowAtoms *atoms, RealVector position) {
    return SCALAR_IS_FLOAT ? position
                           : real_vector_scale(real_of(-1), row_atom_from(atoms, 0, position));
}

static void tally_fan_virial(PassContext *restrict context, const Batch *restrict batch) {
    real virial[TENSOR_SIZE] = {{0}};
    for (const Blade *blade = batch->blades; blade < batch->blades + batch->count; blade++)
        tally_virial(lever_of(&context->atoms, blade->position), given_by(blade), virial);
    UNROLL(6)
    for (int k = 0; k < TENSOR_SIZE; k++)
        context->tally[VIRIAL + k] += virial[k];
}

static void tally_row_virial(PassContext *restrict context) {
    for (int i = 0; i < CLUSTER_SIZE; i++) {
        RealVector position = row_atom_from(&context->atoms, i, (RealVector){0});
        tally_virial(lever_of(&context->atoms, position), context->force[i], context->tally);
    }
}

/* Pair by pair, for weights and for atoms that are far apart. */
static void tally_pair_virial(PassContext *restrict context, const Batch *restrict batch) {
    for (int k = 0; k < batch->count; k++) {
        const Blade *blade = &batch->blades[k];
        real weight = weight_of(&context->arguments.loop, batch, k);
        for (int i = 0; i < CLUSTER_SIZE; i++) {
            RealVector apart = row_atom_from(&context->atoms, i, blade->position);
            tally_virial(apart, real_vector_scale(weight * blade->force_over_r[i], apart),
                         context->tally);
        }
    }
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
    static void potential##_##coulomb##_forces(PassContext *restrict c, Batch *restrict batch) {   \
        const PairStyle style = STYLE_ID(potential, coulomb);                                      \
        if (has_few_type_loops(style) && batch->how == ONE_KIND)                                   \
            vdw_pass(style, TALLY_FORCES, ONE_KIND, c, batch);                                     \
        else if (has_few_type_loops(style) && batch->how == FEW_KINDS)                             \
            vdw_pass(style, TALLY_FORCES, FEW_KINDS, c, batch);                                    \
        else                                                                                       \
            vdw_pass(style, TALLY_FORCES, MANY_KINDS, c, batch);                                   \
    }                                                                                              \
    static void potential##_##coulomb##_energies(PassContext *restrict c, Batch *restrict batch) { \
        vdw_pass(STYLE_ID(potential, coulomb), TALLY_ENERGY, MANY_KINDS, c, batch);                \
    }
PAIR_LOOPS(VDW_PASSES)

typedef enum {
    FEWEST_TERMS_PASS,
    FEW_TERMS_PASS,
    USUAL_TERMS_PASS,
    GENERAL_PASS,
    ENERGY_PASS,
    PASS_CHOICES
} PassChoice;

#define COULOMB_KINDS(KIND) KIND(CUT) KIND(LONG) KIND(SWITCHED) KIND(DSF)
#define COULOMB_PASS(kind, name, level, terms)                                                     \
    static void kind##_##name(PassContext *restrict c, Batch *restrict batch) {                    \
        coulomb_pass(COULOMB_##kind, level, terms, c, batch);                                      \
    }
#define COULOMB_PASSES(kind)                                                                       \
    COULOMB_PASS(kind, fewest, TALLY_FORCES, EWALD_FEWEST_TERMS)                                   \
    COULOMB_PASS(kind, few, TALLY_FORCES, EWALD_FEW_TERMS)                                         \
    COULOMB_PASS(kind, usual, TALLY_FORCES, EWALD_USUAL_TERMS)                                     \
    COULOMB_PASS(kind, general, TALLY_FORCES, ANY_TERMS)                                           \
    COULOMB_PASS(kind, energies, TALLY_ENERGY, ANY_TERMS)
COULOMB_KINDS(COULOMB_PASSES)

static Pass *choose_vdw_pass(const FanLoopArgs *a) {
#define PASSES_OF(name, potential, coulomb, loops)                                                 \
    {potential##_##coulomb##_forces, potential##_##coulomb##_energies},
    static Pass *const passes[][2] = {PAIR_LOOPS(PASSES_OF)};
#undef PASSES_OF
    return passes[a->style][a->level == TALLY_ENERGY];
}

/* NULL if the style has no charges. */
static Pass *choose_coulomb_pass(const FanLoopArgs *a) {
#define PASSES_OF(kind)                                                                            \
    [COULOMB_##kind] = {kind##_fewest, kind##_few, kind##_usual, kind##_general, kind##_energies},
    static Pass *const passes[][PASS_CHOICES] = {COULOMB_KINDS(PASSES_OF)};
#undef PASSES_OF
    Pass *const *choices = passes[style_traits(a->style).coulomb];
    int terms = a->loop.ewald.terms;
    if (a->level == TALLY_ENERGY)
        return choices[ENERGY_PASS];
    if (!a->has_one_coulomb_cutoff || terms > EWALD_USUAL_TERMS)
        return choices[GENERAL_PASS];
    if (terms <= EWALD_FEWEST_TERMS)
        return choices[FEWEST_TERMS_PASS];
    return choices[terms > EWALD_FEW_TERMS ? USUAL_TERMS_PASS : FEW_TERMS_PASS];
}

/* One thread's part of a step. */
typedef struct {
    Batch batch;
    PassContext context;
    Pass *coulomb, *vdw;
    AtomForce *forces;
    FanSpan next_span;       /* of the next row */
    int fetched[ATOM_KINDS]; /* the atoms that have been fetched ahead end here */
    int lead;                /* the most that a row has reached ahead of its own atoms */
} Worker;

static void run_passes(Worker *worker) {
    if (worker->coulomb)
        worker->coulomb(&worker->context, &worker->batch);
    if (worker->batch.heavy_count > 0)
        worker->vdw(&worker->context, &worker->batch);
}

/* The energy jumps at a cutoff, so a batch with a pair too close to one to call is done again. */
static void run_energy_passes(Worker *worker) {
#if SCALAR_IS_FLOAT
    PassContext *context = &worker->context;
    real before[PAIR_TALLY_SIZE];
    memcpy(before, context->tally, sizeof before);
    run_passes(worker);
    if (mask_to_bits(real_below(before[CUTOFF_TIES], context->tally[CUTOFF_TIES])) == 0)
        return;
    memcpy(context->tally, before, sizeof before);
    measure_exactly(context->arguments.loop.sites, &context->atoms, &worker->batch);
#endif
    run_passes(worker);
}

static void evaluate_batch(Worker *worker) {
    PassContext *context = &worker->context;
    const FanLoopArgs *a = &context->arguments;
    Batch *batch = &worker->batch;
    gather_atoms(a->loop.sites, &context->atoms, batch);
    bool has_few_kinds = measure_pairs(&context->atoms, batch);
    batch->how = a->kind_count == 1 ? ONE_KIND : has_few_kinds ? FEW_KINDS : MANY_KINDS;
    if (a->level == TALLY_ENERGY)
        run_energy_passes(worker);
    else
        run_passes(worker);
}

static void run_turn(Worker *worker, int row, FanSpan span, bool sums_by_atom) {
    PassContext *context = &worker->context;
    const FanLoopArgs *a = &context->arguments;
    Batch *batch = &worker->batch;
    int count = divide_up((int)(span.end - span.first), LANES);
    int heavy_count = divide_up((int)(span.light - span.first), LANES);
    for (int done = 0; done < count; done += BATCH_BLADES) {
        batch->count = int_min(count - done, BATCH_BLADES);
        batch->heavy_count = int_min(heavy_count - done, batch->count);
        batch->places = a->fans.places + span.first + (size_t)done * LANES;
        batch->tags = a->fans.tags + span.first + (size_t)done * LANES;
        size_t next = done + BATCH_BLADES < count
                          ? span.first + (size_t)(done + BATCH_BLADES) * LANES
                          : worker->next_span.first;
        batch->next_places = a->fans.places + next;
        batch->next_tags = a->fans.tags + next;
        evaluate_batch(worker);
        sum_forces(done == 0, context, batch);
        hand_back(batch, worker->forces);
        if (a->level >= TALLY_VIRIAL)
            (sums_by_atom ? tally_fan_virial : tally_pair_virial)(context, batch);
    }
    add_to_row(worker->forces, row, context->force);
    if (a->level >= TALLY_VIRIAL && sums_by_atom)
        tally_row_virial(context);
}

static void run_row(Worker *worker, int row, FanSpan span, double *totals) {
    PassContext *context = &worker->context;
    const FanLoopArgs *a = &context->arguments;
    if (span.first == span.end)
        return;
    for (int turn = 0, turns = row_turns(&a->fans, row); turn < turns; turn++) {
        load_row_atoms(&a->loop, row, turn, turns, &context->atoms);
        run_turn(worker, row, span, a->loop.owned_count == 0 && !a->fans.fans[row].is_wide);
    }
    for (int k = 0; k < tally_width(a->level); k++) {
        totals[k] += real_sum(context->tally[k]);
        context->tally[k] = real_of(0);
    }
}

enum { ATOMS_PER_LINE = 64 / sizeof(Site) };

static void fetch_line(const Worker *worker, int atom) {
    __builtin_prefetch((const Site *)worker->context.arguments.loop.sites + atom, false,
                       OUTER_CACHE);
    __builtin_prefetch(worker->forces + atom, true, OUTER_CACHE);
}

/* Fans reach new atoms in scattered places, which the hardware cannot foresee, and another core has
 * often just written them. So they are loaded in order, as the reach moves on. */
static void fetch_ahead(Worker *worker, int kind, Span atoms) {
    int atom = int_max(atoms.first, worker->fetched[kind]);
    for (; atom < atoms.end; atom += ATOMS_PER_LINE)
        fetch_line(worker, atom);
    worker->fetched[kind] = atom;
}

/* The reach jumps by a layer of columns at a time. Keeping the longest lead spreads that out. The
 * rows of a boundary jump too, and a burst of fetches would stall them, so they go at a steady pace
 * with more of a lead. */
static void fetch_owned_atoms(Worker *worker, int row) {
    enum { MOST_ATOMS_PER_ROW = 8 * ATOMS_PER_LINE, LEAD_FOR_JUMPS = 1024 };
    const FanView *fans = &worker->context.arguments.fans;
    int first = row * CLUSTER_SIZE;
    worker->lead = int_max(worker->lead, fans->fans[row].owned_end - first);
    int lead = worker->lead + (fans->fans[row].ghosts.end > 0 ? LEAD_FOR_JUMPS : 0);
    int end = int_min(first + lead, int_max(first, worker->fetched[OWNED]) + MOST_ATOMS_PER_ROW);
    fetch_ahead(worker, OWNED, (Span){first, int_min(end, fans->rows * CLUSTER_SIZE)});
}

/* In a wide brick, the list pushes atoms out of the cache before the next layer needs them. */
static void fetch_for_row(Worker *worker, int row) {
    enum { LONGEST_LEAD_IN_CACHE = 8192 }; /* atoms */
    const FanView *fans = &worker->context.arguments.fans;
    fetch_owned_atoms(worker, row);
    fetch_ahead(worker, GHOSTS, fans->fans[row].ghosts);
    if (worker->lead <= LONGEST_LEAD_IN_CACHE)
        return;
    for (int k = 0; k < FAN_OUTLOOKS; k++) {
        fetch_line(worker, fans->fans[row].outlook[k]);
        fetch_line(worker, fans->fans[row].outlook[k] + ATOMS_PER_LINE);
    }
}

static void fetch_fan(const Fan *fan) {
    __builtin_prefetch(fan);
    __builtin_prefetch(&fan->is_wide);
}

void VARIANT(run_fan_loop)(const void *arguments, Span rows, AtomForce *forces, double *tally) {
    enum { FANS_AHEAD = 16 };
    if (rows.first == rows.end)
        return;
    const FanLoopArgs *a = arguments;
    Worker worker = {.context.arguments = *a,
                     .coulomb = choose_coulomb_pass(a),
                     .vdw = choose_vdw_pass(a),
                     .forces = forces};
    worker.next_span = fan_span(&a->fans, selected(&a->loop.selection, rows.first));
    for (int place = rows.first; place < rows.end; place++) {
        FanSpan span = worker.next_span;
        int next = selected(&a->loop.selection, int_min(place + 1, rows.end - 1));
        worker.next_span = fan_span(&a->fans, next);
        fetch_for_row(&worker, next);
        fetch_fan(
            &a->fans.fans[selected(&a->loop.selection, int_min(place + FANS_AHEAD, rows.end - 1))]);
        run_row(&worker, selected(&a->loop.selection, place), span, tally);
    }
}
