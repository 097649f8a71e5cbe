#include "pair/reaxff/nonbonded_pairs.h"

#include "base/memory.h"
#include "pair/reaxff/nonbonded_real_kernels.h"
#include "pair/reaxff/nonbonded_rows_real_kernels.h"
#include "pair/reaxff/qeq.h"

#include <string.h>

static bool uses_tiles(const NonbondedPairs *pairs) {
    return pairs->sites.list.kind == LIST_TILES;
}

/* A null type keeps zeros, which give no energy. */
static void derive_parameters(const ReaxRun *run, int i, int j, double *p) {
    const ReaxModel *model = run->model;
    const ReaxNonbonded *given = &model->nonbonded[reax_pair_index(model->type_count, i, j)];
    if (run->qeq) {
        const QeqType *types = array_read(&run->qeq->types, HOST);
        p[QEQ_SHIELD] = types[i].shield * types[j].shield;
    }
    if (model->types[i].is_null || model->types[j].is_null)
        return;
    p[COULOMB_SHIELD] = given->coulomb_shield;
    p[MORSE_DEPTH] = given->depth;
    p[MORSE_OFFSET] = given->alpha / 2;
    p[MORSE_DECAY] = given->r_vdw > 0 ? given->alpha / (2 * given->r_vdw) : 0;
    p[VDW_SHIELD] = given->gamma_w > 0 ? pow(given->gamma_w, -model->globals.p_vdw) : 0;
    p[WALL_HEIGHT] = given->r_core > 0 ? given->e_core : 0;
    p[WALL_OFFSET] = given->a_core;
    p[WALL_DECAY] = given->r_core > 0 ? given->a_core / given->r_core : 0;
    p[LG_STRENGTH] = given->c_lg;
    p[LG_SHIELD] = pow(given->r_lg, 6);
}

static void load_parameters(NonbondedPairs *pairs, const ReaxRun *run) {
    int types = run->model->type_count;
    size_t padded_types = (size_t)divide_up(types, TYPES_PER_BLOCK) * TYPES_PER_BLOCK;
    array_reset(&pairs->parameters, padded_types * types * NONBONDED_PARAMETERS);
    array_reset(&pairs->charge_scales, (size_t)types);
    scalar *table = array_zero(&pairs->parameters, HOST);
    double *scales = array_overwrite(&pairs->charge_scales, HOST);
    for (int i = 0; i < types; i++) {
        scales[i] = run->model->types[i].is_null ? 0 : sqrt(REAX_COULOMB_CONSTANT);
        for (int j = 0; j < types; j++) {
            double parameters[NONBONDED_PARAMETERS] = {0};
            derive_parameters(run, i, j, parameters);
            for (int k = 0; k < NONBONDED_PARAMETERS; k++)
                table[uses_tiles(pairs) ? tile_parameter_index(types, k, i, j)
                                        : reax_pair_index(types, i, j) * NONBONDED_PARAMETERS + k] =
                    (scalar)parameters[k];
        }
    }
}

static NonbondedForm form_of(const ReaxGlobals *globals, const Qeq *qeq) {
    return (NonbondedForm){.taper = taper_between(globals->taper_start, globals->taper_end),
                           .qeq_taper =
                               qeq ? taper_between(qeq->taper_start, qeq->taper_end) : (Taper){0},
                           .p_vdw = (scalar)globals->p_vdw,
                           .inverse_p_vdw = (scalar)(1 / globals->p_vdw),
                           .is_shielded = globals->is_shielded,
                           .has_wall = globals->has_wall,
                           .has_lg = globals->has_lg};
}

void WITH_PRECISION(nonbonded_pairs_init)(NonbondedPairs *pairs, const ReaxRun *run) {
    *pairs =
        (NonbondedPairs){.side = run->side,
                         .halo = run->halo,
                         .loop = {.type_count = run->model->type_count,
                                  .form = form_of(&run->model->globals, run->qeq)},
                         .parameters = ARRAY_OF(scalar, "nonbonded parameters"),
                         .charge_scales = ARRAY_OF(double, "charge scales"),
                         .charges = ARRAY_OF(scalar, "site charges"),
                         .parts = ARRAY_OF(scalar, "partial sums"),
                         .near_tiles = ARRAY_OF(Tile, "near tiles"),
                         .near_lengths = ARRAY_OF(int, "near row lengths"),
                         .matrix = ARRAY_OF(scalar[CLUSTER_SIZE * CLUSTER_SIZE], "QEq matrix")};
    WITH_PRECISION(site_list_init)(&pairs->sites, run->grid, run->list_kind, run->side, 1, 0);
    load_parameters(pairs, run);
}

void WITH_PRECISION(nonbonded_pairs_release)(NonbondedPairs *pairs) {
    Array *arrays[] = {&pairs->parameters, &pairs->charge_scales, &pairs->charges, &pairs->parts,
                       &pairs->near_tiles, &pairs->near_lengths,  &pairs->matrix};
    for (int i = 0; i < COUNT_OF(arrays); i++)
        array_release(arrays[i]);
    WITH_PRECISION(site_list_release)(&pairs->sites);
}

void WITH_PRECISION(nonbonded_pairs_refresh)(NonbondedPairs *pairs, Side atom_side) {
    const Atoms *atoms = &pairs->halo->system->atoms;
    WITH_PRECISION(site_list_refresh)(&pairs->sites, atom_side, false);
    pairs->loop.owned = atoms->count;
    array_reset(&pairs->parts, (size_t)padded_count(atoms->count) * 3 * ROW_PARTS);
    array_reset(&pairs->charges, pairs->sites.types.count);
}

void WITH_PRECISION(nonbonded_pairs_pack)(NonbondedPairs *pairs, Side atom_side) {
    WITH_PRECISION(site_list_pack)(&pairs->sites, atom_side);
    pairs->matrix_is_stale = true;
}

/* Gives the loops a value for each owned atom as its charge, and passes them on to the ghosts. */
static void set_charges(NonbondedPairs *pairs, Array *values, const double *type_scales) {
    Side side = pairs->side;
    Array *charges = &pairs->charges;
    set_site_charge_launch(side, pairs->loop.owned,
                           &(SiteChargeArgs){.values = array_read(values, side),
                                             .type_scales = type_scales,
                                             .types = array_read(&pairs->sites.types, side),
                                             .charges = array_overwrite(charges, side)});
    halo_forward(pairs->halo, side, charges);
    if (uses_tiles(pairs)) {
        size_t count = charges->count, padded = pairs->sites.types.count;
        array_resize(charges, padded);
        memset((scalar *)array_modify(charges, HOST) + count, 0, (padded - count) * sizeof(scalar));
    }
}

static NonbondedLoopArgs loop_of(NonbondedPairs *pairs) {
    Side side = pairs->side;
    NonbondedLoopArgs loop = pairs->loop;
    loop.list = list_view(&pairs->sites.list, side);
    loop.sites = array_read(&pairs->sites.sites, side);
    loop.types = array_read(&pairs->sites.types, side);
    loop.charges = array_read(&pairs->charges, side);
    loop.parameters = array_read(&pairs->parameters, side);
    loop.parts = array_overwrite(&pairs->parts, side);
    return loop;
}

/* It has the rows and the room of the whole list. */
static ListView near_list(NonbondedPairs *pairs, ListView list) {
    if (pairs->matrix_is_stale) {
        array_reset(&pairs->near_lengths, (size_t)list.rows);
        array_reset(&pairs->near_tiles, (size_t)list.rows * (size_t)list.room);
        array_reset(&pairs->matrix, pairs->near_tiles.count);
    }
    list.entries = array_modify(&pairs->near_tiles, HOST);
    list.lengths = array_modify(&pairs->near_lengths, HOST);
    return list;
}

static void multiply_tiles(NonbondedPairs *pairs, NonbondedLoopArgs *loop) {
    loop->near = near_list(pairs, loop->list);
    loop->matrix = array_modify(&pairs->matrix, HOST);
    loop->matrix_is_stale = pairs->matrix_is_stale;
    TileJob job = {.work = FOR_THIS_ISA(multiply_qeq_tiles),
                   .arguments = loop,
                   .forces = loop->parts,
                   .atom_count = loop->owned,
                   .name = "QEq product"};
    WITH_PRECISION(tile_team_run)(pairs->sites.team, &job);
    pairs->matrix_is_stale = false;
}

void WITH_PRECISION(nonbonded_pairs_multiply)(void *context, Array *vector, Array *product) {
    NonbondedPairs *pairs = context;
    set_charges(pairs, vector, NULL);
    NonbondedLoopArgs loop = loop_of(pairs);
    FoldPartsArgs fold = {.parts = loop.parts, .product = array_overwrite(product, pairs->side)};
    if (uses_tiles(pairs)) {
        multiply_tiles(pairs, &loop);
        take_tile_product_launch(pairs->side, loop.owned, &fold);
    } else {
        multiply_qeq_row_launch(pairs->side, loop.owned * ROW_PARTS, &loop);
        fold_row_product_launch(pairs->side, loop.owned, &fold);
    }
}

void WITH_PRECISION(nonbonded_pairs_charge)(NonbondedPairs *pairs) {
    set_charges(pairs, &pairs->halo->system->atoms.charge,
                array_read(&pairs->charge_scales, pairs->side));
}

void WITH_PRECISION(nonbonded_pairs_sum)(NonbondedPairs *pairs, AtomSum sum, Array *sums,
                                         TallyLevel level, Array *tally) {
    Side side = pairs->side;
    NonbondedLoopArgs loop = loop_of(pairs);
    loop.sum = sum;
    loop.level = level;
    array_reset(sums, 3 * (size_t)padded_count(loop.owned));
    scalar *results = array_overwrite(sums, side);
    double *totals = level > TALLY_FORCES ? array_overwrite(tally, side) : NULL;
    if (uses_tiles(pairs)) {
        if (!pairs->matrix_is_stale)
            loop.list = near_list(pairs, loop.list);
        TileJob job = {.work = FOR_THIS_ISA(sum_nonbonded_tiles),
                       .arguments = &loop,
                       .forces = results,
                       .atom_count = loop.owned,
                       .tally = totals,
                       .tally_width = totals ? PAIR_TALLY_SIZE : 0};
        WITH_PRECISION(tile_team_run)(pairs->sites.team, &job);
        return;
    }
    if (totals)
        tally_nonbonded_row_launch(side, loop.owned * ROW_PARTS, &loop, totals);
    else
        sum_nonbonded_row_launch(side, loop.owned * ROW_PARTS, &loop);
    fold_row_sum_launch(side, 3 * loop.owned,
                        &(FoldPartsArgs){.parts = loop.parts, .sums = results});
}
