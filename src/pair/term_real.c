/* The pair force term: packs sites where the atoms live, runs the loop that suits its list on its
 * own side, and adds the results where the atoms live. */
#include "base/memory.h"
#include "pair/loops.h"
#include "pair/model.h"
#include "pair/term_real_kernels.h"

typedef struct {
    ForceTerm base;
    PairModel model; /* without its rows */
    Grid *grid;
    List list;
    TileTeam *team;
    PairLoopArgs loop; /* the parts that are fixed for the run or until the next rebuild */
    Array sites, types, rows, forces, tally;
} PairForces;

static PackSitesArgs packing(PairForces *pair, const ForceStep *step) {
    Atoms *atoms = &step->system->atoms;
    return (PackSitesArgs){.count = atoms->count + atoms->ghost_count,
                           .quanta_per_length = 1 / (pair->model.units.length * QUANTUM),
                           .charge_scale = pair->model.charge_scale};
}

static bool refresh(ForceTerm *term, const ForceStep *step) {
    PairForces *pair = (PairForces *)term;
    Atoms *atoms = &step->system->atoms;
    PackSitesArgs pack = packing(pair, step);
    int padded = padded_count(pack.count);
    array_reset(&pair->sites, (size_t)padded);
    array_reset(&pair->types, (size_t)padded);
    pack.type = array_read(&atoms->type, step->atom_side);
    pack.types = array_overwrite(&pair->types, step->atom_side);
    pack_type_launch(step->atom_side, padded, &pack);

    list_build(&pair->list, pair->grid);
    pair->loop.atom_count = pair->list.kind == LIST_ATOMS ? atoms->count : pack.count;
    array_reset(&pair->forces, 3 * (size_t)padded_count(pair->loop.atom_count));
    if (pair->list.kind == LIST_TILES) {
        ListView list = list_view(&pair->list, term->side);
        pair->team = WITH_PRECISION(tile_team_assign)(pair->team, &list, pack.count);
    }
    return true;
}

static void prepare(ForceTerm *term, const ForceStep *step) {
    PairForces *pair = (PairForces *)term;
    Atoms *atoms = &step->system->atoms;
    Side side = step->atom_side;
    PackSitesArgs pack = packing(pair, step);
    pack.position = array_read(&atoms->position, side);
    pack.sites = array_overwrite(&pair->sites, side);
    if (style_traits(pair->model.style).coulomb != COULOMB_NONE)
        pack.charge = array_read(&atoms->charge, side);
    else if (pair->list.kind != LIST_TILES && atoms->type_count > 1)
        pack.type = array_read(&atoms->type, side);
    if (pair->list.kind == LIST_TILES)
        pack_site_cluster_launch(side, padded_count(pack.count) / CLUSTER_SIZE, &pack);
    else
        pack_site_launch(side, padded_count(pack.count), &pack);
}

static void start(ForceTerm *term, const ForceStep *step) {
    PairForces *pair = (PairForces *)term;
    Side side = term->side;
    PairStyle style = pair->model.style;
    PairLoopArgs *loop = &pair->loop;
    loop->list = list_view(&pair->list, side);
    loop->sites = array_read(&pair->sites, side);
    loop->types = array_read(&pair->types, side);
    loop->rows = array_read(&pair->rows, side);
    loop->forces = array_overwrite(&pair->forces, side);
    loop->tally = array_overwrite(&pair->tally, side);
    if (pair->list.kind == LIST_ATOMS) {
        WITH_PRECISION(run_atom_loop)(style, step->level, side, loop);
    } else if (pair->list.kind == LIST_WIDE_TILES) {
        WITH_PRECISION(run_wide_tile_loop)(style, step->level, loop);
    } else {
        device_wait(); /* a device without CUDA keeps its arrays in host memory */
        WITH_PRECISION(tile_team_run)(pair->team, style, step->level, loop);
    }
    array_prefetch(&pair->forces, step->atom_side);
    if (step->level > TALLY_FORCES)
        array_prefetch(&pair->tally, step->atom_side);
}

static void finish(ForceTerm *term, const ForceStep *step) {
    PairForces *pair = (PairForces *)term;
    const PairModel *model = &pair->model;
    Array *force = &step->system->atoms.force;
    Side side = step->atom_side;
    add_pair_force_launch(
        side, pair->loop.atom_count,
        &(AddPairForceArgs){.from = array_read(&pair->forces, side),
                            .force = step->forces_unset ? array_overwrite(force, side)
                                                        : array_modify(force, side),
                            .scale = model->units.energy / model->units.length * QUANTUM,
                            .unset = step->forces_unset});
    if (step->level > TALLY_FORCES)
        add_pair_tally_launch(side, 1,
                              &(AddPairTallyArgs){.from = array_read(&pair->tally, side),
                                                  .tally = array_modify(step->tally, side),
                                                  .box = system_box(step->system, side),
                                                  .level = step->level,
                                                  .energy_unit = model->units.energy,
                                                  .tail_energy = model->tail_energy,
                                                  .tail_virial = model->tail_virial});
}

static void destroy(ForceTerm *term) {
    PairForces *pair = (PairForces *)term;
    Array *arrays[] = {&pair->sites, &pair->types, &pair->rows, &pair->forces, &pair->tally};
    for (int i = 0; i < COUNT_OF(arrays); i++)
        array_release(arrays[i]);
    list_release(&pair->list);
    WITH_PRECISION(tile_team_free)(pair->team);
    free(pair);
}

/* Rounds the model to this precision, in the layout that PairLoopArgs describes. */
static void load_model(PairForces *pair, const PairModel *model) {
    bool transposed = pair->list.kind == LIST_TILES;
    size_t types = (size_t)model->type_count, size = (size_t)row_size(model->style);
    size_t stride = transposed && types < 4 ? 4 : types;
    array_reset(&pair->rows, stride * stride * size);
    scalar *rows = array_zero(&pair->rows, HOST);
    const double *value = model->rows;
    for (size_t i = 0; i < types; i++)
        for (size_t j = 0; j < types; j++)
            for (size_t k = 0; k < size; k++)
                rows[transposed ? (k * stride + i) * stride + j : (i * stride + j) * size + k] =
                    (scalar)*value++;

    pair->loop.type_stride = (int)stride;
    pair->loop.longest_cutoff_squared = (scalar)(model->longest_cutoff_squared * (1 + 0x1p-20));
    EwaldFit *ewald = &pair->loop.ewald;
    ewald->scale = (scalar)model->ewald_scale;
    ewald->terms = model->ewald_terms;
    for (int k = 0; k < ewald->terms; k++) {
        ewald->energy[k] = (scalar)model->ewald_energy[k];
        ewald->force_over_r[k] = (scalar)model->ewald_force_over_r[k];
    }
}

PairTermMaker VARIANT(make_pair_term);
ForceTerm *VARIANT(make_pair_term)(const PairModel *model, const PairRun *run) {
    PairForces *pair = NEW(PairForces);
    *pair = (PairForces){.base = {run->side, PHASE_PAIR, refresh, prepare, start, finish, destroy},
                         .model = *model,
                         .grid = run->grid,
                         .sites = ARRAY_OF(Site, "pair sites"),
                         .types = ARRAY_OF(scalar_int, "pair types"),
                         .rows = ARRAY_OF(scalar, "pair parameters"),
                         .forces = ARRAY_OF(scalar, "pair forces"),
                         .tally = ARRAY_OF(double, "pair tally")};
    pair->model.rows = NULL;
    if (run->comm->rank != 0)
        pair->model.tail_energy = pair->model.tail_virial = 0;
    list_init(&pair->list, run->list_kind, run->side);
    array_reset(&pair->tally, PAIR_TALLY_SIZE);
    load_model(pair, model);
    return &pair->base;
}
