/* The pair force term: packs sites where the atoms live, runs the loop that suits its list on its
 * own side, and adds the results where the atoms live. */
#include "base/memory.h"
#include "pair/loops.h"
#include "pair/model.h"
#include "pair/site_list.h"
#include "pair/term_real_kernels.h"

typedef struct {
    ForceTerm base;
    PairModel model; /* without its rows */
    SiteList sites;
    PairLoopArgs loop; /* the parts that are fixed for the run or until the next rebuild */
    Array rows, forces, tally;
} PairForces;

static bool refresh(ForceTerm *term, const ForceStep *step) {
    PairForces *pair = (PairForces *)term;
    const Atoms *atoms = &step->system->atoms;
    WITH_PRECISION(site_list_refresh)(&pair->sites, step->atom_side);
    pair->loop.atom_count =
        atoms->count + (pair->sites.list.kind == LIST_ATOMS ? 0 : atoms->ghost_count);
    array_reset(&pair->forces, 3 * (size_t)padded_count(pair->loop.atom_count));
    return true;
}

static void prepare(ForceTerm *term, const ForceStep *step) {
    WITH_PRECISION(site_list_pack)(&((PairForces *)term)->sites, step->atom_side);
}

static void run_tiles(PairForces *pair, TallyLevel level) {
    const PairLoopArgs *loop = &pair->loop;
    TileJob job = {.work = FOR_THIS_ISA(run_tile_loop),
                   .arguments = &(TileLoopArgs){pair->model.style, level, loop},
                   .forces = loop->forces,
                   .atom_count = loop->atom_count,
                   .tally = loop->tally,
                   .tally_width = tally_width(level)};
    if (pair->base.side == DEVICE)
        device_wait(); /* a device without CUDA keeps its arrays in host memory */
    WITH_PRECISION(tile_team_run)(pair->sites.team, &job);
}

static bool start(ForceTerm *term, const ForceStep *step) {
    PairForces *pair = (PairForces *)term;
    Side side = term->side;
    PairStyle style = pair->model.style;
    PairLoopArgs *loop = &pair->loop;
    loop->list = list_view(&pair->sites.list, side);
    loop->sites = array_read(&pair->sites.sites, side);
    loop->types = array_read(&pair->sites.types, side);
    loop->rows = array_read(&pair->rows, side);
    loop->forces = array_overwrite(&pair->forces, side);
    loop->tally = array_overwrite(&pair->tally, side);
    if (pair->sites.list.kind == LIST_ATOMS) {
        WITH_PRECISION(run_atom_loop)(style, step->level, side, loop);
    } else if (pair->sites.list.kind == LIST_WIDE_TILES) {
        WITH_PRECISION(run_wide_tile_loop)(style, step->level, loop);
    } else {
        run_tiles(pair, step->level);
    }
    array_prefetch(&pair->forces, step->atom_side);
    if (step->level > TALLY_FORCES)
        array_prefetch(&pair->tally, step->atom_side);
    return true;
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
    Array *arrays[] = {&pair->rows, &pair->forces, &pair->tally};
    for (int i = 0; i < COUNT_OF(arrays); i++)
        array_release(arrays[i]);
    WITH_PRECISION(site_list_release)(&pair->sites);
    free(pair);
}

/* Rounds the model to this precision, in the layout that PairLoopArgs describes. */
static void load_model(PairForces *pair, const PairModel *model) {
    bool transposed = pair->sites.list.kind == LIST_TILES;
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
                         .rows = ARRAY_OF(scalar, "pair parameters"),
                         .forces = ARRAY_OF(scalar, "pair forces"),
                         .tally = ARRAY_OF(double, "pair tally")};
    pair->model.rows = NULL;
    if (run->comm->rank != 0)
        pair->model.tail_energy = pair->model.tail_virial = 0;
    SiteList *sites = &pair->sites;
    double length = model->units.length;
    double scale = style_traits(model->style).coulomb == COULOMB_NONE ? 0 : model->charge_scale;
    WITH_PRECISION(site_list_init)(sites, run->grid, run->list_kind, run->side, length, scale);
    array_reset(&pair->tally, PAIR_TALLY_SIZE);
    load_model(pair, model);
    return &pair->base;
}
