#include "support/bonded_rig.h"

#include "base/memory.h"
#include "pair/reaxff/mixing.h"

#include <stdio.h>

enum { PAIRS = RIG_TYPES * RIG_TYPES, TRIPLES = PAIRS * RIG_TYPES, QUADRUPLES = PAIRS * PAIRS };
static const double SKIN = 0.5;

static const ReaxGlobals globals = {.p_boc1 = 40,
                                    .p_boc2 = 8,
                                    .p_trip1 = -60,
                                    .p_trip2 = 1.5,
                                    .p_trip3 = 0.7,
                                    .p_trip4 = 0.9,
                                    .k_c2 = 50,
                                    .p_lp1 = 5,
                                    .p_ovun3 = 4,
                                    .p_ovun4 = 0.8,
                                    .p_ovun6 = 1.1,
                                    .p_ovun7 = 9,
                                    .p_ovun8 = 1.3,
                                    .p_val6 = 3,
                                    .p_val8 = 1.7,
                                    .p_val9 = 1.2,
                                    .p_val10 = 2,
                                    .p_pen2 = 1.5,
                                    .p_pen3 = 0.4,
                                    .p_pen4 = 3,
                                    .p_coa2 = 2,
                                    .p_coa3 = 0.6,
                                    .p_coa4 = 1.8,
                                    .p_tor2 = 6,
                                    .p_tor3 = 1.4,
                                    .p_tor4 = 0.9,
                                    .p_cot2 = 0.8,
                                    .least_bond_order = 1e-3};

static const ReaxControl control = {.bond_cutoff = 3.5,
                                    .hbond_cutoff = 5,
                                    .angle_least_order = 1e-3,
                                    .angle_least_product = 1e-5,
                                    .lone_atoms_have_energy = true};

static double when(Energies energies, Energies wanted, double value) {
    return energies & wanted ? value : 0;
}

static ReaxType made_up_type(int type, Energies on) {
    static const double valence[RIG_TYPES] = {1, 4, 2}, electrons[RIG_TYPES] = {1, 4, 6};
    ReaxType made = {.is_light = type < 2,
                     .is_in_torsion_axis = true,
                     .hbond_role = type == 0 ? HBOND_HYDROGEN : HBOND_DONOR_ACCEPTOR,
                     .valence = valence[type],
                     .valence_electrons = electrons[type],
                     .valence_angle = type == 0 ? 1 : 4,
                     .valence_boc = type == 0 ? 1 : 3.5,
                     .p_lp2 = when(on, WITH_LONE_PAIR, 10),
                     .p_ovun2 = -3,
                     .p_ovun5 = when(on, WITH_UNDERCOORDINATION, 30),
                     .p_val3 = 2.5,
                     .p_val5 = 2 + 0.3 * type};
    snprintf(made.name, sizeof made.name, "%c", "ABC"[type]);
    return made;
}

static ReaxBond made_up_bond(int i, int j, Energies on) {
    bool multiple = i > 0 && j > 0;
    /* Over-coordination is in proportion to De_sigma, which therefore cannot be quite 0. */
    double de_sigma = on & WITH_BOND ? 120 : 1e-30;
    return (ReaxBond){.has_sigma = true,
                      .has_pi = multiple,
                      .has_pipi = multiple,
                      .corrects_overcoordination = i + j != 4,
                      .corrects_one_three = i + j != 1,
                      .has_triple_bond_term = multiple && (on & WITH_TRIPLE_BOND),
                      .has_c2_term = multiple && (on & WITH_C2),
                      .r_sigma = 1.1 + 0.1 * (i + j),
                      .r_pi = 1.3,
                      .r_pipi = 1.25,
                      .p_bo1 = -0.08,
                      .p_bo2 = 6,
                      .p_bo3 = -0.2,
                      .p_bo4 = 9,
                      .p_bo5 = -0.3,
                      .p_bo6 = 14,
                      .p_boc3 = 3,
                      .p_boc4 = 5,
                      .p_boc5 = 1,
                      .de_sigma = de_sigma,
                      .de_pi = when(on, WITH_BOND, 90),
                      .de_pipi = when(on, WITH_BOND, 70),
                      .p_be1 = -0.5,
                      .p_be2 = 1.6,
                      .p_ovun1 = when(on, WITH_OVERCOORDINATION, 50 / de_sigma)};
}

static void make_up_angles(ReaxModel *model, Energies on) {
    model->angle_count = 2;
    model->angles = memory_zeroed(2, sizeof(ReaxAngle));
    for (int entry = 0; entry < 2; entry++)
        model->angles[entry] = (ReaxAngle){.theta_00 = 70 - 30 * entry,
                                           .p_val1 = when(on, WITH_ANGLE, entry ? -5 : 25),
                                           .p_val2 = 1.5,
                                           .p_val4 = 1.3,
                                           .p_val7 = 0.8,
                                           .p_pen1 = when(on, WITH_PENALTY, 20),
                                           .p_coa1 = when(on, WITH_ANGLE_CONJUGATION, -15)};
    model->angle_ranges = memory_zeroed(TRIPLES, sizeof(ReaxAngleRange));
    model->hbonds = memory_zeroed(TRIPLES, sizeof(ReaxHbond));
    for (int triple = 0; triple < TRIPLES; triple++) {
        int centre = triple / RIG_TYPES % RIG_TYPES;
        model->angle_ranges[triple].count = centre == 2 ? 2 : 1;
        model->hbonds[triple] =
            (ReaxHbond){2, when(on, WITH_HYDROGEN_BOND, -4), 1.5, 3 + triple % 2};
    }
}

static ReaxModel made_up_model(Energies on) {
    ReaxModel model = {.globals = globals,
                       .control = control,
                       .type_count = RIG_TYPES,
                       .torsion_count = 1,
                       .types = memory_zeroed(RIG_TYPES, sizeof(ReaxType)),
                       .bonds = memory_zeroed(PAIRS, sizeof(ReaxBond)),
                       .torsion_of = memory_zeroed(QUADRUPLES, sizeof(int)),
                       .torsions = NEW(ReaxTorsion)};
    for (int type = 0; type < RIG_TYPES; type++)
        model.types[type] = made_up_type(type, on);
    for (int pair = 0; pair < PAIRS; pair++)
        model.bonds[pair] = made_up_bond(pair / RIG_TYPES, pair % RIG_TYPES, on);
    double barrier = when(on, WITH_TORSION, 1);
    *model.torsions = (ReaxTorsion){barrier, 20 * barrier, -0.7 * barrier, -1.2,
                                    when(on, WITH_TORSION_CONJUGATION, -8)};
    make_up_angles(&model, on);
    return model;
}

BondedRig *bonded_rig_new(Side side, ivec3 sites, double spacing, Energies energies) {
    RandomBoxShape shape = {.seed = 3,
                            .dimension = 3,
                            .type_count = RIG_TYPES,
                            .sites = sites,
                            .spacing = spacing,
                            .tilt = 0.15};
    BondedRig *rig = NEW(BondedRig);
    *rig = (BondedRig){.box = random_box_new(shape, side, PRECISION_DOUBLE),
                       .model = made_up_model(energies),
                       .tally = ARRAY_OF(double, "tally"),
                       .atom_energy = ARRAY_OF(double, "atom energies"),
                       .atom_virial = ARRAY_OF(double[TENSOR_SIZE], "atom virials")};
    rig->system = &rig->box->simulation.system;
    array_reset(&rig->tally, TALLY_SIZE);
    PairNeeds needs = {.cutoff = 2 * control.bond_cutoff, .is_many_body = true};
    neighborhood_init(&rig->neighborhood, &rig->box->simulation, needs, SKIN);
    return rig;
}

void bonded_rig_free(BondedRig *rig) {
    if (rig->term)
        rig->term->destroy(rig->term);
    array_release(&rig->tally);
    array_release(&rig->atom_energy);
    array_release(&rig->atom_virial);
    neighborhood_release(&rig->neighborhood);
    reax_model_release(&rig->model);
    random_box_free(rig->box);
    free(rig);
}

static ForceStep step_of(BondedRig *rig) {
    return (ForceStep){.system = rig->system,
                       .atom_side = rig->term->side,
                       .level = TALLY_ENERGY,
                       .tally = &rig->tally,
                       .atom_energy = rig->per_atom ? &rig->atom_energy : NULL,
                       .atom_virial = rig->per_atom ? &rig->atom_virial : NULL};
}

bool bonded_rig_rebuild(BondedRig *rig) {
    TRY(neighborhood_rebuild(&rig->neighborhood));
    if (!rig->term)
        rig->term = reax_bonded_term_new(&(ReaxRun){.model = &rig->model,
                                                    .system = rig->system,
                                                    .comm = &rig->box->comm,
                                                    .grid = &rig->neighborhood.grid,
                                                    .halo = &rig->neighborhood.halo,
                                                    .side = rig->box->simulation.placement.pair,
                                                    .skin = SKIN});
    ForceStep step = step_of(rig);
    return rig->term->refresh(rig->term, &step) && bonded_rig_evaluate(rig);
}

bool bonded_rig_evaluate(BondedRig *rig) {
    ForceStep step = step_of(rig);
    Atoms *atoms = &rig->system->atoms;
    Array *results[] = {&atoms->force, &rig->atom_energy, &rig->atom_virial};
    int count = rig->per_atom ? COUNT_OF(results) : 1;
    halo_forward_positions(&rig->neighborhood.halo);
    array_zero(&rig->tally, step.atom_side);
    for (int k = 0; k < count; k++) {
        array_reset(results[k], (size_t)atoms->count + (size_t)atoms->ghost_count);
        array_zero(results[k], step.atom_side);
    }
    rig->term->prepare(rig->term, &step);
    TRY(rig->term->start(rig->term, &step));
    rig->term->finish(rig->term, &step);
    for (int k = 0; k < count; k++)
        halo_return(&rig->neighborhood.halo, step.atom_side, results[k]);
    return true;
}

double bonded_rig_tally(BondedRig *rig, int slot) {
    return ((const double *)array_read(&rig->tally, HOST))[slot];
}
