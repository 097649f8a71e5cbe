/* The pair force term: packs sites where the atoms live, runs the loop that suits its list on its
 * own side, and adds the results where the atoms live. */
#include "base/memory.h"
#include "pair/fan_loans.h"
#include "pair/fan_model.h"
#include "pair/patch_loop.h"
#include "pair/share_loop_real_kernels.h"
#include "pair/site_halo.h"
#include "pair/term_real_kernels.h"

#include <string.h>

typedef struct {
    ForceTerm base;
    PairModel model; /* without its rows and splines */
    SiteList sites;
    bool has_other_ranks;
    bool has_full_shell;  /* then each rank has all the forces on its own atoms */
    PairLoopArgs loop;    /* the parts that are fixed for the run or until the next rebuild */
    FanLoopArgs fan_loop; /* with LIST_TILES */
    FanLoans *loans;      /* may be NULL */
    bool packs_types;
    Array pieces, splines, forces, tally;
    Array shares[SUM_KINDS];
    Array sums[SUM_KINDS]; /* ScalarSum: what the loops of a GPU add to */
} PairForces;

static bool refresh(ForceTerm *term, const ForceStep *step) {
    PairForces *pair = (PairForces *)term;
    const Atoms *atoms = &step->system->atoms;
    pair->sites.is_split = pair->has_other_ranks && term->side == step->atom_side;
    WITH_PRECISION(site_list_refresh)(&pair->sites, step->atom_side, step->may_presume);
    pair->loop.atom_count =
        atoms->count +
        (pair->sites.list.kind == LIST_ATOMS || pair->has_full_shell ? 0 : atoms->ghost_count);
    pair->loop.owned_count = pair->has_full_shell ? atoms->count : 0;
    array_reset(&pair->forces, 3 * (size_t)padded_count(pair->loop.atom_count));
    return true;
}

static bool lists_fell_short(ForceTerm *term) {
    PairForces *pair = (PairForces *)term;
    return pair->sites.is_in_patches && patches_fell_short(pair->sites.patches);
}

static ListPart remaining_rows(const ForceStep *step) {
    return step->interior_is_started ? BOUNDARY_ROWS : ALL_ROWS;
}

static void prepare(ForceTerm *term, const ForceStep *step) {
    PairForces *pair = (PairForces *)term;
    if (step->halo && step->interior_is_started) {
        WITH_PRECISION(site_halo_receive)(&pair->sites, step);
        return;
    }
    WITH_PRECISION(site_list_pack_part)
    (&pair->sites, step->atom_side, remaining_rows(step), step->images);
}

static const FanLoopArgs *fan_arguments(PairForces *pair, TallyLevel level) {
    FanLoopArgs *a = &pair->fan_loop;
    a->level = level;
    a->loop = pair->loop;
    a->fans = fans_view(&pair->sites.fans, pair->base.side, pair->sites.grid);
    a->layer_size = WITH_PRECISION(tile_team_layer_size)(pair->sites.team);
    return a;
}

static void run_fans(PairForces *pair, TallyLevel level, TileJob job) {
    job.arguments = fan_arguments(pair, level);
    job.atom_count = pair->loop.atom_count;
    if (pair->base.side == DEVICE)
        device_wait(); /* a device without CUDA keeps its arrays in host memory */
    WITH_PRECISION(tile_team_run)(pair->sites.team, &job);
}

static ScalarSum *open_sums(PairForces *pair, AtomSum sum) {
    return WITH_PRECISION(scalar_sums_open)(&pair->sums[sum], pair->forces.count, pair->base.side);
}

static void take_sums(PairForces *pair, AtomSum sum, scalar *values) {
    WITH_PRECISION(scalar_sums_take)(&pair->sums[sum], pair->base.side, values);
}

static void share_on_device(PairForces *pair, PairShareArgs *a, scalar *const *shares) {
    Side side = pair->base.side;
    for (AtomSum sum = SUM_ENERGY; sum < SUM_KINDS; sum++)
        a->sums[sum] = open_sums(pair, sum);
    if (pair->sites.is_in_patches) {
        PatchShareArgs in_patches = {*a, patches_view(pair->sites.patches, side)};
        share_patch_row_launch(side, in_patches.view.row_count * PATCH_ROW_ATOMS, &in_patches);
    } else if (pair->sites.list.kind == LIST_ATOMS) {
        share_atom_row_launch(side, a->loop.list.rows, a);
    } else {
        share_wide_row_launch(side, a->loop.list.rows * WIDE_TILE_ATOMS, a);
        share_wide_tiles_launch(side, a->loop.list.rows * WIDE_TILE_ATOMS, a);
    }
    for (AtomSum sum = SUM_ENERGY; sum < SUM_KINDS; sum++)
        take_sums(pair, sum, shares[sum]);
}

static void run_share_loop(PairForces *pair) {
    PairShareArgs a = {.style = pair->model.style, .loop = pair->loop};
    scalar *shares[SUM_KINDS] = {0};
    for (AtomSum sum = SUM_ENERGY; sum < SUM_KINDS; sum++) {
        array_reset(&pair->shares[sum], pair->forces.count);
        shares[sum] = array_zero(&pair->shares[sum], pair->base.side);
    }
    if (pair->sites.list.kind != LIST_TILES) {
        share_on_device(pair, &a, shares);
        return;
    }
    run_fans(pair, TALLY_ENERGY,
             (TileJob){.fan_work = FOR_THIS_ISA(share_fan_pairs),
                       .forces = shares[SUM_ENERGY],
                       .name = "pair_shares",
                       .extra_layers = SUM_KINDS - SUM_NORMAL_VIRIAL,
                       .extra_sums = shares + SUM_NORMAL_VIRIAL});
}

static double force_unit(const PairForces *pair) {
    return pair->model.units.energy / pair->model.units.length;
}

static bool writes_early(const PairForces *pair, const ForceStep *step) {
    return (pair->sites.is_in_patches || pair->sites.list.kind == LIST_TILES) &&
           step->may_write_early;
}

static vec3 *fetch_atom_forces(const ForceStep *step) {
    return (step->forces_unset ? array_overwrite : array_modify)(&step->system->atoms.force,
                                                                 step->atom_side);
}

static void run_patches(PairForces *pair, const ForceStep *step, ListPart part) {
    PatchLoopArgs arguments = {.loop = pair->loop,
                               .view = patches_view(pair->sites.patches, DEVICE),
                               .part = part,
                               .packs_types = pair->packs_types && step->level < TALLY_ENERGY,
                               .atom_force =
                                   writes_early(pair, step) ? fetch_atom_forces(step) : NULL,
                               .force_unit = force_unit(pair),
                               .forces_unset = step->forces_unset,
                               .trace_only = step->trace_only};
    WITH_PRECISION(run_patch_loop)(pair->model.style, step->level, &arguments);
}

/* Then the lots of the interior wait, to fill the time while messages travel. */
static bool defers_lots(const PairForces *pair, const ForceStep *step) {
    return pair->base.side == HOST && pair->sites.is_split && step->may_defer &&
           writes_early(pair, step) && !step->atom_energy;
}

static bool returns_sums(const PairForces *pair, const ForceStep *step) {
    return step->halo && pair->base.returns_sums;
}

static void run_fan_forces(PairForces *pair, const ForceStep *step, ListPart part) {
    bool writes = writes_early(pair, step) && part != INTERIOR_ROWS;
    if (pair->loans && defers_lots(pair, step) && part != BOUNDARY_ROWS)
        WITH_PRECISION(fan_loans_offer)(pair->loans, fan_arguments(pair, step->level));
    run_fans(
        pair, step->level,
        (TileJob){
            .fan_work = FOR_THIS_ISA(run_fan_loop),
            .skips =
                {[INTERIOR_ROWS] = part == BOUNDARY_ROWS, [BOUNDARY_ROWS] = part == INTERIOR_ROWS},
            .lots = defers_lots(pair, step) ? WITHOUT_LOTS : WITH_LOTS,
            .leaves_ghosts = returns_sums(pair, step),
            .forces = pair->loop.forces,
            .atom_forces = writes ? fetch_atom_forces(step) : NULL,
            .scale = force_unit(pair) * QUANTUM,
            .sets_atom_forces = step->forces_unset,
            .tally = pair->loop.tally,
            .tally_width = tally_width(step->level)});
}

static void run_list(PairForces *pair, const ForceStep *step, ListPart part) {
    TallyLevel level = step->level;
    Side side = pair->base.side;
    PairStyle style = pair->model.style;
    PairLoopArgs *loop = &pair->loop;
    loop->list = list_view(&pair->sites.list, side);
    loop->selection = WITH_PRECISION(site_list_select)(&pair->sites, part);
    if (pair->sites.list.kind == LIST_ATOMS) {
        WITH_PRECISION(run_atom_loop)(style, level, side, loop);
    } else if (pair->sites.list.kind == LIST_WIDE_TILES) {
        loop->force_sums = open_sums(pair, SUM_FORCE);
        WITH_PRECISION(run_wide_tile_loop)(style, level, loop);
        if (part != INTERIOR_ROWS)
            take_sums(pair, SUM_FORCE, loop->forces);
    } else {
        run_fan_forces(pair, step, part);
    }
}

static void run_loop(PairForces *pair, const ForceStep *step, ListPart part) {
    Side side = pair->base.side;
    PairLoopArgs *loop = &pair->loop;
    loop->sites = array_read(&pair->sites.sites, side);
    loop->types = array_read(&pair->sites.types, side);
    loop->pieces = array_read(&pair->pieces, side);
    loop->splines = array_read(&pair->splines, side);
    loop->forces = writes_early(pair, step) ? NULL : array_overwrite(&pair->forces, side);
    loop->tally = array_overwrite(&pair->tally, side);
    loop->tally += part == BOUNDARY_ROWS ? PAIR_TALLY_SIZE : 0;
    if (pair->sites.is_in_patches)
        run_patches(pair, step, part);
    else
        run_list(pair, step, part);
}

static void start_interior(ForceTerm *term, const ForceStep *step) {
    PairForces *pair = (PairForces *)term;
    WITH_PRECISION(site_list_pack_part)(&pair->sites, step->atom_side, INTERIOR_ROWS, NULL);
    if (step->halo)
        WITH_PRECISION(site_halo_send)(&pair->sites, step);
    run_loop(pair, step, INTERIOR_ROWS);
}

static void finish_deferred(ForceTerm *term, const ForceStep *step) {
    PairForces *pair = (PairForces *)term;
    if (!defers_lots(pair, step))
        return;
    double tally[PAIR_TALLY_SIZE];
    if (pair->loans)
        WITH_PRECISION(fan_loans_settle)(pair->loans, tally);
    if (returns_sums(pair, step))
        WITH_PRECISION(site_halo_finish_return)(&pair->sites, step);
    run_fans(pair, step->level,
             (TileJob){.fan_work = FOR_THIS_ISA(run_fan_loop),
                       .lots = pair->loans ? AFTER_LOTS : ONLY_LOTS,
                       .leaves_ghosts = returns_sums(pair, step),
                       .atom_forces = array_modify(&step->system->atoms.force, HOST),
                       .sets_atom_forces = step->forces_unset,
                       .scale = force_unit(pair) * QUANTUM,
                       .tally = tally,
                       .tally_width = pair->loans ? 0 : tally_width(step->level)});
    if (step->level > TALLY_FORCES)
        add_pair_tally_launch(HOST, 1,
                              &(AddPairTallyArgs){.from = tally,
                                                  .parts = 1,
                                                  .tally = array_modify(step->tally, HOST),
                                                  .box = system_box(step->system, HOST),
                                                  .level = step->level,
                                                  .energy_unit = pair->model.units.energy});
}

static bool start(ForceTerm *term, const ForceStep *step) {
    PairForces *pair = (PairForces *)term;
    run_loop(pair, step, remaining_rows(step));
    if (returns_sums(pair, step))
        WITH_PRECISION(site_halo_begin_return)(&pair->sites, step);
    if (!writes_early(pair, step))
        array_prefetch(&pair->forces, step->atom_side);
    if (step->level > TALLY_FORCES)
        array_prefetch(&pair->tally, step->atom_side);
    if (step->atom_energy)
        run_share_loop(pair);
    return true;
}

static void add_shares(PairForces *pair, const ForceStep *step) {
    const PairModel *model = &pair->model;
    Atoms *atoms = &step->system->atoms;
    Side side = step->atom_side;
    WITH_PRECISION(atom_sums_add_shares)
    (pair->shares, step, pair->loop.atom_count, model->units.energy);
    if (model->self_energy_per_charge_squared != 0)
        share_self_energy_launch(side, atoms->count,
                                 &(ShareSelfEnergyArgs){array_read(&atoms->charge, side),
                                                        array_modify(step->atom_energy, side),
                                                        model->self_energy_per_charge_squared});
}

static void finish(ForceTerm *term, const ForceStep *step) {
    PairForces *pair = (PairForces *)term;
    const PairModel *model = &pair->model;
    Side side = step->atom_side;
    if (!writes_early(pair, step))
        add_pair_force_launch(side, pair->loop.atom_count,
                              &(AddPairForceArgs){.from = array_read(&pair->forces, side),
                                                  .force = fetch_atom_forces(step),
                                                  .scale = force_unit(pair) * QUANTUM,
                                                  .unset = step->forces_unset});
    if (step->level > TALLY_FORCES)
        add_pair_tally_launch(
            side, 1,
            &(AddPairTallyArgs){.from = array_read(&pair->tally, side),
                                .parts = step->interior_is_started ? LIST_PARTS : 1,
                                .tally = array_modify(step->tally, side),
                                .box = system_box(step->system, side),
                                .level = step->level,
                                .energy_unit = model->units.energy,
                                .self_energy = model->self_energy,
                                .tail_energy = model->tail_energy,
                                .tail_virial = model->tail_virial});
    if (step->atom_energy)
        add_shares(pair, step);
}

static void destroy(ForceTerm *term) {
    PairForces *pair = (PairForces *)term;
    Array *arrays[] = {&pair->pieces, &pair->splines, &pair->forces, &pair->tally};
    for (int i = 0; i < COUNT_OF(arrays); i++)
        array_release(arrays[i]);
    for (AtomSum sum = SUM_FORCE; sum < SUM_KINDS; sum++) {
        array_release(&pair->shares[sum]);
        array_release(&pair->sums[sum]);
    }
    WITH_PRECISION(fan_loans_free)(pair->loans);
    WITH_PRECISION(fan_model_release)(&pair->fan_loop);
    WITH_PRECISION(site_list_release)(&pair->sites);
    free(pair);
}

/* Rounds the rows to this precision, in the layout that PairLoopArgs describes. `types` has one
 * type of each kind. */
static void load_rows(PairForces *pair, const PairModel *model, const int *types, int kinds) {
    PairStyle style = model->style;
    size_t stride = (size_t)kinds;
    array_reset(&pair->pieces, 4 * stride * stride * (size_t)piece_count(style, TALLY_ENERGY));
    scalar *pieces = array_zero(&pair->pieces, HOST);
    for (int i = 0; i < kinds; i++)
        for (int j = 0; j < kinds; j++) {
            const double *row = model_row(model, types[i], types[j]);
            for (int value = 0; value < piece_value_count(style, TALLY_ENERGY); value++)
                pieces[4 * ((value / 4 * stride + i) * stride + j) + value % 4] =
                    (scalar)row[row_index_of(style, value)];
        }
    pair->loop.type_stride = (int)stride;
    for (int k = 0; k < row_size(style); k++)
        pair->loop.shared[k] = (scalar)model_shared_value(model, k);
}

/* Types with equal rows are one kind, and the loops take kinds for types. */
static void load_kinds(PairForces *pair, const PairModel *model, const PairRun *run) {
    size_t bytes = sizeof(double) * (size_t)model->type_count * (size_t)row_size(model->style);
    int *types = memory_zeroed((size_t)model->type_count, sizeof *types), kinds = 0;
    array_reset(&pair->sites.kinds, (size_t)model->type_count);
    int *kind_of = array_overwrite(&pair->sites.kinds, HOST);
    bool has_fans = run->list_kind == LIST_TILES;
    int *order =
        has_fans ? WITH_PRECISION(fan_model_order_types)(&run->system->atoms, run->comm) : NULL;
    for (int place = 0; place < model->type_count; place++) {
        int type = order ? order[place] : place, kind = 0;
        while (kind < kinds &&
               memcmp(model_row(model, type, 0), model_row(model, types[kind], 0), bytes) != 0)
            kind++;
        if (kind == kinds)
            types[kinds++] = type;
        kind_of[type] = kind;
    }
    load_rows(pair, model, types, kinds);
    if (has_fans)
        WITH_PRECISION(fan_model_init)(&pair->fan_loop, &pair->sites.fans, model, run, kind_of);
    free(order);
    free(types);
}

static void load_model(PairForces *pair, const PairModel *model) {
    array_reset(&pair->splines, model->spline_values);
    scalar *splines = array_overwrite(&pair->splines, HOST);
    for (size_t k = 0; k < model->spline_values; k++)
        splines[k] = (scalar)model->splines[k];
    pair->loop.longest_cutoff_squared = (scalar)(model->longest_cutoff_squared * (1 + 0x1p-20));
    EwaldFit *ewald = &pair->loop.ewald;
    ewald->scale = (scalar)model->ewald_scale;
    ewald->terms = model->ewald_terms;
    for (int k = 0; k < ewald->terms; k++) {
        ewald->energy[k] = (scalar)model->ewald_energy[k];
        ewald->force_over_r[k] = (scalar)model->ewald_force_over_r[k];
    }
}

static void allow_patches(PairForces *pair, const PairModel *model) {
    SiteList *sites = &pair->sites;
    pair->packs_types = may_pack_types(model->style, pair->loop.type_stride, model->ewald_terms) &&
                        model_has_common_cutoffs(model);
    sites->patches =
        patches_new(STAGED_SITE_BYTES, pair->packs_types ? sizeof(Site) : STAGED_SITE_BYTES);
    array_reset(&sites->light_types, (size_t)model->type_count);
    int *is_light = array_overwrite(&sites->light_types, HOST), light_types = 0;
    for (int type = 0; type < model->type_count; type++)
        light_types += is_light[type] = model_is_light(model, type);
    if (light_types == 0)
        array_release(&sites->light_types);
}

PairTermMaker VARIANT(make_pair_term);
ForceTerm *VARIANT(make_pair_term)(const PairModel *model, const PairRun *run) {
    PairForces *pair = NEW(PairForces);
    *pair = (PairForces){.base = {.side = run->side,
                                  .phase = PHASE_PAIR,
                                  .moves_images = true,
                                  .sends_sites = true,
                                  .refresh = refresh,
                                  .lists_fell_short = lists_fell_short,
                                  .start_interior = start_interior,
                                  .finish_deferred = finish_deferred,
                                  .prepare = prepare,
                                  .start = start,
                                  .finish = finish,
                                  .destroy = destroy},
                         .model = *model,
                         .has_other_ranks = run->comm->size > 1,
                         .has_full_shell = run->has_full_shell,
                         .pieces = ARRAY_OF(scalar, "pair parameters"),
                         .splines = ARRAY_OF(scalar, "pair tables"),
                         .forces = ARRAY_OF(scalar, "pair forces"),
                         .tally = ARRAY_OF(double, "pair tally")};
    for (AtomSum sum = SUM_FORCE; sum < SUM_KINDS; sum++) {
        pair->shares[sum] = ARRAY_OF(scalar, "pair shares");
        pair->sums[sum] = ARRAY_OF(ScalarSum, "pair sums");
    }
    pair->model.rows = pair->model.splines = NULL;
    if (run->comm->rank != 0)
        pair->model.self_energy = pair->model.tail_energy = pair->model.tail_virial = 0;
    SiteList *sites = &pair->sites;
    double length = model->units.length;
    double scale = style_traits(model->style).coulomb == COULOMB_NONE ? 0 : model->charge_scale;
    WITH_PRECISION(site_list_init)(sites, run->grid, run->list_kind, run->side, length, scale);
    array_reset(&pair->tally, (size_t)LIST_PARTS * PAIR_TALLY_SIZE);
    load_kinds(pair, model, run);
    load_model(pair, model);
    if (run->list_kind == LIST_ATOMS && side_runs_cuda(run->side))
        allow_patches(pair, model);
    if (run->list_kind == LIST_TILES && run->side == HOST) {
        pair->fan_loop.loop.pieces = array_read(&pair->pieces, HOST);
        pair->fan_loop.loop.splines = array_read(&pair->splines, HOST);
        pair->loans = WITH_PRECISION(fan_loans_new)(run->loans, sites, &pair->fan_loop);
        pair->base.returns_sums = pair->loans != NULL;
    }
    return &pair->base;
}
