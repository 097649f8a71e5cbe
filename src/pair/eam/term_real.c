/* The embedded-atom force term: runs the two passes of pair/eam/loop.h on its own side, and adds
 * the results where the atoms live. */
#include "pair/eam/term.h"

#include "base/memory.h"
#include "pair/eam/term_real_kernels.h"
#include "pair/site_list.h"

typedef struct {
    ForceTerm base;
    Halo *halo;
    SiteList sites;
    /* The parts that are fixed for the run or until the next rebuild. */
    EamLoopArgs loop;
    EmbedArgs embed;
    Array embedding_pieces, density_pieces, pair_pieces, element_of;
    Array elements, densities, slopes, sums[SUM_KINDS];
    Array tally, unused_tally;
} EamTerm;

static bool refresh(ForceTerm *base, const ForceStep *step) {
    EamTerm *term = (EamTerm *)base;
    Side side = base->side;
    WITH_PRECISION(site_list_refresh)(&term->sites, step->atom_side, false);
    term->loop.owned = step->system->atoms.count;
    array_reset(&term->elements, term->sites.types.count);
    array_reset(&term->slopes, term->sites.types.count);
    array_zero(&term->slopes, side);
    set_eam_element_launch(side, (int)term->elements.count,
                           &(EamElementArgs){array_read(&term->sites.types, side),
                                             array_read(&term->element_of, side),
                                             array_overwrite(&term->elements, side)});
    return true;
}

static void prepare(ForceTerm *base, const ForceStep *step) {
    WITH_PRECISION(site_list_pack)(&((EamTerm *)base)->sites, step->atom_side);
}

static EamLoopArgs loop_into(EamTerm *term, Array *sums) {
    Side side = term->base.side;
    EamLoopArgs loop = term->loop;
    array_reset(sums, 3 * (size_t)padded_count(loop.owned));
    loop.sums = array_overwrite(sums, side);
    loop.list = list_view(&term->sites.list, side);
    loop.sites = array_read(&term->sites.sites, side);
    loop.elements = array_read(&term->elements, side);
    loop.density.pieces = array_read(&term->density_pieces, side);
    loop.pair.pieces = array_read(&term->pair_pieces, side);
    return loop;
}

static TileJob job_of(const EamLoopArgs *loop, TileWork *work) {
    return (TileJob){
        .work = work, .arguments = loop, .forces = loop->sums, .atom_count = loop->owned};
}

static void sum_densities(EamTerm *term) {
    EamLoopArgs loop = loop_into(term, &term->densities);
    if (term->sites.list.kind == LIST_ATOMS) {
        sum_eam_density_row_launch(term->base.side, loop.owned, &loop);
        return;
    }
    TileJob job = job_of(&loop, FOR_THIS_ISA(sum_eam_density_tiles));
    job.name = "EAM densities";
    WITH_PRECISION(tile_team_run)(term->sites.team, &job);
}

static EmbedArgs embed_arguments(EamTerm *term) {
    Side side = term->base.side;
    EmbedArgs embed = term->embed;
    embed.embedding.pieces = array_read(&term->embedding_pieces, side);
    embed.elements = array_read(&term->elements, side);
    embed.densities = array_read(&term->densities, side);
    return embed;
}

static void share_slopes(EamTerm *term) {
    Side side = term->base.side;
    EmbedArgs embed = embed_arguments(term);
    embed.slopes = array_modify(&term->slopes, side);
    embed_atom_launch(side, term->loop.owned, &embed);
    halo_forward(term->halo, side, &term->slopes);
    array_resize(&term->slopes, term->elements.count); /* tiles read the padding, and mask it */
}

static void sum_pairs(EamTerm *term, AtomSum sum, TallyLevel level) {
    Side side = term->base.side;
    EamLoopArgs loop = loop_into(term, &term->sums[sum]);
    loop.slopes = array_read(&term->slopes, side);
    loop.sum = sum;
    loop.level = level;
    double *tally = array_overwrite(sum == SUM_FORCE ? &term->tally : &term->unused_tally, side);
    if (term->sites.list.kind != LIST_ATOMS) {
        TileJob job = job_of(&loop, FOR_THIS_ISA(sum_eam_force_tiles));
        job.tally = tally;
        job.tally_width = tally_width(level);
        WITH_PRECISION(tile_team_run)(term->sites.team, &job);
    } else if (level == TALLY_FORCES) {
        sum_eam_force_row_launch(side, loop.owned, &loop);
    } else {
        tally_eam_row_launch(side, loop.owned, &loop, tally);
    }
}

static void tally_embedding(EamTerm *term, bool per_atom) {
    Side side = term->base.side;
    EmbedArgs embed = embed_arguments(term);
    embed.energies = per_atom ? array_modify(&term->sums[SUM_ENERGY], side) : NULL;
    sum_embedding_energy_launch(side, term->loop.owned, &embed,
                                (double *)array_modify(&term->tally, side) + EMBEDDING_ENERGY);
}

static bool start(ForceTerm *base, const ForceStep *step) {
    EamTerm *term = (EamTerm *)base;
    sum_densities(term);
    share_slopes(term);
    for (AtomSum sum = SUM_FORCE; sum < SUM_KINDS; sum++)
        if (WITH_PRECISION(atom_sum_destination)(sum, step))
            sum_pairs(term, sum, step->level);
    if (step->level == TALLY_ENERGY)
        tally_embedding(term, step->atom_energy);
    array_prefetch(&term->sums[SUM_FORCE], step->atom_side);
    return true;
}

static void finish(ForceTerm *base, const ForceStep *step) {
    EamTerm *term = (EamTerm *)base;
    Side side = step->atom_side;
    WITH_PRECISION(atom_sums_add)(term->sums, step);
    if (step->level > TALLY_FORCES)
        add_eam_tally_launch(side, 1,
                             &(AddEamTallyArgs){array_read(&term->tally, side),
                                                array_modify(step->tally, side), step->level});
}

static void destroy(ForceTerm *base) {
    EamTerm *term = (EamTerm *)base;
    Array *arrays[] = {&term->embedding_pieces, &term->density_pieces, &term->pair_pieces,
                       &term->element_of,       &term->elements,       &term->densities,
                       &term->slopes,           &term->tally,          &term->unused_tally};
    for (int k = 0; k < COUNT_OF(arrays); k++)
        array_release(arrays[k]);
    for (AtomSum sum = SUM_FORCE; sum < SUM_KINDS; sum++)
        array_release(&term->sums[sum]);
    WITH_PRECISION(site_list_release)(&term->sites);
    free(term);
}

/* Makes the array of pieces, and returns the rest of the Splines. */
static Splines load_splines(Array *pieces, const Functions *functions) {
    *pieces = ARRAY_OF(scalar[4], "EAM splines");
    array_reset(pieces, (size_t)functions->count * (size_t)functions->points);
    scalar *next = array_overwrite(pieces, HOST);
    for (int index = 0; index < functions->count; index++)
        for (int point = 0; point < functions->points; point++) {
            double cubic[4];
            functions_piece(functions, index, point, cubic);
            for (int k = 0; k < 4; k++)
                *next++ = (scalar)cubic[k];
        }
    return (Splines){.points = (scalar)functions->points,
                     .steps_per_unit = (scalar)(1 / functions->step)};
}

static void load_model(EamTerm *term, const EamModel *model, const int *element_of,
                       int type_count) {
    int densities_per_element = model->density.count / model->element_count;
    term->embed.embedding = load_splines(&term->embedding_pieces, &model->embedding);
    term->embed.highest_density = (scalar)model->highest_density;
    term->loop.density = load_splines(&term->density_pieces, &model->density);
    term->loop.pair = load_splines(&term->pair_pieces, &model->pair);
    term->loop.densities_per_element = (scalar)densities_per_element;
    term->loop.cutoff_squared = (scalar)(model->cutoff * model->cutoff);
    array_reset(&term->element_of, (size_t)type_count);
    scalar *elements = array_overwrite(&term->element_of, HOST);
    for (int t = 0; t < type_count; t++) {
        elements[t] = (scalar)element_of[t];
        term->loop.is_alloy |= element_of[t] != element_of[0];
    }
}

ForceTerm *VARIANT(make_eam_term)(const EamModel *model, const int *element_of,
                                  const PairRun *run) {
    EamTerm *term = NEW(EamTerm);
    *term = (EamTerm){.base = {.side = run->side,
                               .phase = PHASE_PAIR,
                               .refresh = refresh,
                               .prepare = prepare,
                               .start = start,
                               .finish = finish,
                               .destroy = destroy},
                      .halo = run->halo,
                      .element_of = ARRAY_OF(scalar, "EAM elements by type"),
                      .elements = ARRAY_OF(scalar, "EAM elements"),
                      .densities = ARRAY_OF(scalar, "EAM densities"),
                      .slopes = ARRAY_OF(scalar, "embedding slopes"),
                      .tally = ARRAY_OF(double, "EAM tally"),
                      .unused_tally = ARRAY_OF(double, "EAM tally")};
    for (AtomSum sum = SUM_FORCE; sum < SUM_KINDS; sum++)
        term->sums[sum] = ARRAY_OF(scalar, "EAM sums");
    array_reset(&term->tally, EAM_TALLY_SIZE);
    array_reset(&term->unused_tally, EAM_TALLY_SIZE);
    WITH_PRECISION(site_list_init)(&term->sites, run->grid, run->list_kind, run->side, 1, 0);
    term->sites.list.keeps_scaled_pairs = true;
    load_model(term, model, element_of, run->system->atoms.type_count);
    return &term->base;
}
