#include "support/nonbonded_rig.h"

#include "base/memory.h"
#include "pair/reaxff/run.h"
#include "script/styles.h"

#include <string.h>

static const double CUTOFF = 7;

static ReaxNonbonded make_up_pair(const ReaxType *types, int i, int j) {
    double x = sin(i + j + 1), y = cos(i * j + 1);
    return (ReaxNonbonded){.depth = 0.1 + 0.05 * x,
                           .alpha = 10 + y,
                           .r_vdw = 3.6 + 0.3 * x * y,
                           .gamma_w = 4 + 2 * y,
                           .r_core = 1.5 + 0.2 * x,
                           .e_core = 0.3 + 0.1 * y,
                           .a_core = 10 + x,
                           .c_lg = 300 + 100 * y,
                           .r_lg = 3.5 + 0.2 * x,
                           .coulomb_shield = pow(types[i].gamma * types[j].gamma, -1.5)};
}

static ReaxModel make_up_model(int count) {
    ReaxModel model = {
        .globals = {.p_vdw = 1.5591, .taper_start = 0.5, .taper_end = CUTOFF, .is_shielded = true},
        .type_count = count,
        .types = memory_zeroed((size_t)count, sizeof(ReaxType)),
        .nonbonded = memory_zeroed((size_t)count * count, sizeof(ReaxNonbonded))};
    for (int i = 0; i < count; i++)
        model.types[i] = (ReaxType){
            .chi = 6 + 2 * sin(i), .eta = 7.5 + cos(2 * i), .gamma = 0.9 + 0.1 * sin(3 * i)};
    for (int i = 0; i < count; i++)
        for (int j = 0; j < count; j++)
            model.nonbonded[reax_pair_index(count, i, j)] = make_up_pair(model.types, i, j);
    return model;
}

NonbondedRig *nonbonded_rig_new(int type_count, Side side, Precision precision) {
    RandomBoxShape shape = {.dimension = 3,
                            .type_count = type_count,
                            .sites = {{7, 2, 5}},
                            .spacing = 2,
                            .tilt = 0.1,
                            .offset = 1000};
    NonbondedRig *rig = NEW(NonbondedRig);
    rig->box = random_box_new(shape, side, precision);
    rig->system = &rig->box->simulation.system;
    rig->model = make_up_model(type_count);
    return rig;
}

void nonbonded_rig_free(NonbondedRig *rig) {
    if (rig->term)
        rig->term->destroy(rig->term);
    if (rig->neighborhood.simulation)
        neighborhood_release(&rig->neighborhood);
    random_box_free(rig->box);
    free(rig->model.types);
    free(rig->model.nonbonded);
    free(rig);
}

bool nonbonded_rig_fix(NonbondedRig *rig, GroupMask group, const char *line) {
    char *text = memory_text(line), *word[16];
    Words words = {.word = word};
    for (char *rest = text; rest && words.count < COUNT_OF(word); words.count++)
        word[words.count] = strsep(&rest, " ");
    Fix *fix = NULL;
    FixStyle style;
    FixStep step = simulation_fix_step(&rig->box->simulation);
    bool added = styles_read_fix(&words, &style) &&
                 fix_new(&style, "charges", group, &words, &step, &fix) &&
                 fix_list_add(&rig->box->simulation.fixes, fix);
    free(text);
    return added;
}

bool nonbonded_rig_start(NonbondedRig *rig) {
    Simulation *simulation = &rig->box->simulation;
    Neighborhood *neighborhood = &rig->neighborhood;
    const double skin = 1;
    neighborhood_init(neighborhood, simulation, (PairNeeds){.cutoff = CUTOFF, .is_many_body = true},
                      skin);
    TRY(neighborhood_rebuild(neighborhood));
    ReaxRun run = {.model = &rig->model,
                   .system = rig->system,
                   .comm = simulation->comm,
                   .log = simulation->log,
                   .grid = &neighborhood->grid,
                   .halo = &neighborhood->halo,
                   .list_kind = neighborhood->list_kind,
                   .side = simulation->placement.pair,
                   .precision = simulation->placement.precision,
                   .skin = skin,
                   .list_cutoff = CUTOFF + skin,
                   .qeq = simulation->fixes ? simulation->fixes->qeq : NULL};
    TRY(reax_nonbonded_term_new(&run, &rig->term));
    return rig->term->refresh(rig->term,
                              &(ForceStep){.system = rig->system, .atom_side = run.side});
}

bool nonbonded_rig_compute(NonbondedRig *rig, int64_t step_number, TallyLevel level) {
    Simulation *simulation = &rig->box->simulation;
    Atoms *atoms = &rig->system->atoms;
    Array *results[] = {&atoms->force, &simulation->shares.energy[PART_PAIR],
                        &simulation->shares.virial[PART_PAIR]};
    for (int k = 0; k < COUNT_OF(results); k++) {
        array_reset(results[k], (size_t)atoms->count + (size_t)atoms->ghost_count);
        array_zero(results[k], HOST);
    }
    array_zero(&simulation->tally, HOST);
    ForceStep step = {
        .system = rig->system,
        .atom_side = rig->term->side,
        .level = level,
        .tally = &simulation->tally,
        .forces_unset = true,
        .step = step_number,
        .atom_energy = level == TALLY_ENERGY ? &simulation->shares.energy[PART_PAIR] : NULL,
        .atom_virial = level == TALLY_ENERGY ? &simulation->shares.virial[PART_PAIR] : NULL};
    halo_forward_positions(&rig->neighborhood.halo);
    rig->term->prepare(rig->term, &step);
    TRY(rig->term->start(rig->term, &step));
    rig->term->finish(rig->term, &step);
    return true;
}

double plain_taper(double r, double start, double end) {
    double u = (r - start) / (end - start);
    return r < end ? 1 + pow(u, 4) * (-35 + u * (84 + u * (-70 + u * 20))) : 0;
}
