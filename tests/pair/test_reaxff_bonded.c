/* ReaxFF's bonded energies against their own finite differences, and what must not change them. */
#include "base/memory.h"
#include "pair/reaxff/bond_table.h"
#include "pair/reaxff/terms.h"
#include "setup/replicate.h"
#include "support/bonded_rig.h"
#include "support/target.h"

#include <omp.h>

static const double STEP = 1e-6, SPACING = 1.8;
static const int AXES[TENSOR_SIZE][2] = {{0, 0}, {1, 1}, {2, 2}, {0, 1}, {0, 2}, {1, 2}};

static double energy_of(BondedRig *rig) {
    assert_true(bonded_rig_evaluate(rig));
    return bonded_rig_tally(rig, ENERGY_VDW);
}

static void move_atom(BondedRig *rig, int atom, int axis, double distance) {
    ((vec3 *)array_modify(&rig->system->atoms.position, HOST))[atom].at[axis] += distance;
}

/* Adds `strain` times one coordinate to another, for the atoms and the box. */
static void deform(BondedRig *rig, int component, double strain) {
    int to = AXES[component][0], from = AXES[component][1];
    vec3 *position = array_modify(&rig->system->atoms.position, HOST);
    for (int i = 0; i < rig->system->atoms.count; i++)
        position[i].at[to] += strain * position[i].at[from];
    Box *box = system_modify_box(rig->system, HOST); /* it starts at the origin */
    double unused = 0;
    double *edges[3][3] = {{&box->hi.x, &box->xy, &box->xz},
                           {&unused, &box->hi.y, &box->yz},
                           {&unused, &unused, &box->hi.z}};
    for (int edge = from; edge < 3; edge++)
        *edges[to][edge] += strain * *edges[from][edge];
}

/* Returns the largest force. */
static double check_forces(BondedRig *rig) {
    double largest = 0;
    for (int i = 0; i < rig->system->atoms.count; i++) {
        int axis = i % 3;
        move_atom(rig, i, axis, STEP);
        double ahead = energy_of(rig);
        move_atom(rig, i, axis, -2 * STEP);
        double behind = energy_of(rig);
        move_atom(rig, i, axis, STEP);
        double rounding = 1e-8 * fabs(energy_of(rig));
        double force = ((const vec3 *)array_read(&rig->system->atoms.force, HOST))[i].at[axis];
        assert_near(force, (behind - ahead) / (2 * STEP), rounding + 1e-6 * fabs(force));
        largest = fmax(largest, fabs(force));
    }
    return largest;
}

static void check_virial(BondedRig *rig) {
    for (int component = 0; component < TENSOR_SIZE; component++) {
        double rounding = 1e-8 * fabs(energy_of(rig));
        double virial = bonded_rig_tally(rig, VIRIAL + component);
        deform(rig, component, STEP);
        double ahead = energy_of(rig);
        deform(rig, component, component < XY ? (1 - STEP) / (1 + STEP) - 1 : -2 * STEP);
        assert_near(virial, (energy_of(rig) - ahead) / (2 * STEP), rounding + 1e-6 * fabs(virial));
    }
}

/* A pi bond between a light and a heavy atom has a force that is no slope (see partner_excess), so
 * the two types with pi bonds are made alike. */
static void check_slopes(Side side, Energies energies, int term, bool pi_bonds_are_light) {
    BondedRig *rig = bonded_rig_new(side, ivec3_of(3, 3, 3), SPACING, energies);
    rig->model.types[1].is_light = rig->model.types[2].is_light = pi_bonds_are_light;
    assert_true(bonded_rig_rebuild(rig));
    double energy = bonded_rig_tally(rig, PAIR_TERMS + term);
    assert_true(fabs(energy) > 0.01);
    assert_near(bonded_rig_tally(rig, ENERGY_VDW), energy, 1e-12 * fabs(energy));
    assert_true(check_forces(rig) > 0.01);
    check_virial(rig);
    bonded_rig_free(rig);
}

#define SLOPE_TEST(name, energies, term)                                                           \
    TEST_ON_TARGETS(name) {                                                                        \
        check_slopes(side, energies, term, true);                                                  \
        check_slopes(side, energies, term, false);                                                 \
    }

SLOPE_TEST(bond_forces_are_slopes, WITH_BOND, REAX_BOND)
SLOPE_TEST(triple_bond_forces_are_slopes, WITH_TRIPLE_BOND, REAX_BOND)
SLOPE_TEST(lone_pair_forces_are_slopes, WITH_LONE_PAIR, REAX_LONE_PAIR)
SLOPE_TEST(overcoordination_forces_are_slopes, WITH_OVERCOORDINATION, REAX_COORDINATION)
SLOPE_TEST(undercoordination_forces_are_slopes, WITH_UNDERCOORDINATION, REAX_COORDINATION)
SLOPE_TEST(angle_forces_are_slopes, WITH_ANGLE, REAX_ANGLE)
SLOPE_TEST(penalty_forces_are_slopes, WITH_PENALTY, REAX_PENALTY)
SLOPE_TEST(angle_conjugation_forces_are_slopes, WITH_ANGLE_CONJUGATION, REAX_ANGLE_CONJUGATION)
SLOPE_TEST(torsion_forces_are_slopes, WITH_TORSION, REAX_TORSION)
SLOPE_TEST(torsion_conjugation_forces_are_slopes, WITH_TORSION_CONJUGATION,
           REAX_TORSION_CONJUGATION)
SLOPE_TEST(hydrogen_bond_forces_are_slopes, WITH_HYDROGEN_BOND, REAX_HBOND)

/* Two atoms like carbon, at this distance, and far from any others. */
static BondedRig *dimer_rig(Side side, Energies energies, double distance) {
    BondedRig *rig = bonded_rig_new(side, ivec3_of(2, 1, 1), 12, energies);
    vec3 *position = array_modify(&rig->system->atoms.position, HOST);
    position[1] = vec3_add_scaled(position[0], distance / 3, vec3_of(2, 1, 2));
    int *type = array_modify(&rig->system->atoms.type, HOST);
    type[0] = type[1] = 2;
    return rig;
}

TEST_ON_TARGETS(c2_forces_are_slopes) {
    BondedRig *rig = dimer_rig(side, WITH_C2, 1.2);
    assert_true(bonded_rig_rebuild(rig));
    assert_true(bonded_rig_tally(rig, PAIR_TERMS + REAX_LONE_PAIR) > 1);
    assert_true(check_forces(rig) > 1);
    check_virial(rig);
    bonded_rig_free(rig);
}

TEST_ON_TARGETS(atoms_shares_add_up_to_the_energy_and_virial) {
    BondedRig *rig = bonded_rig_new(side, ivec3_of(4, 3, 3), SPACING, WITH_EVERYTHING);
    rig->per_atom = true;
    assert_true(bonded_rig_rebuild(rig));
    const double *energies = array_read(&rig->atom_energy, HOST);
    const double *virials = array_read(&rig->atom_virial, HOST);
    double energy = 0, virial[TENSOR_SIZE] = {0};
    for (int i = 0; i < rig->system->atoms.count; i++) {
        energy += energies[i];
        for (int k = 0; k < TENSOR_SIZE; k++)
            virial[k] += virials[i * TENSOR_SIZE + k];
    }
    assert_near(energy, bonded_rig_tally(rig, ENERGY_VDW), 1e-9);
    for (int k = 0; k < TENSOR_SIZE; k++)
        assert_near(virial[k], bonded_rig_tally(rig, VIRIAL + k), 1e-8);
    bonded_rig_free(rig);
}

/* Hydrogen bonds are left out, as they skip the donor's images but not its replicas. */
TEST_ON_TARGETS(a_box_thinner_than_the_halo_equals_its_replicas) {
    BondedRig *rigs[2];
    for (int k = 0; k < 2; k++)
        rigs[k] =
            bonded_rig_new(side, ivec3_of(3, 2, 2), SPACING, WITH_EVERYTHING & ~WITH_HYDROGEN_BOND);
    assert_true(replicate(rigs[1]->system, &rigs[1]->box->comm, &rigs[1]->box->log,
                          ivec3_of(1, 3, 2), false));
    assert_true(bonded_rig_rebuild(rigs[0]) && bonded_rig_rebuild(rigs[1]));
    for (int term = 0; term < REAX_VDW; term++)
        assert_near(bonded_rig_tally(rigs[1], PAIR_TERMS + term),
                    6 * bonded_rig_tally(rigs[0], PAIR_TERMS + term), 1e-8);
    bonded_rig_free(rigs[0]);
    bonded_rig_free(rigs[1]);
}

TEST_ON_TARGETS(storage_grows_when_the_box_is_squeezed) {
    BondedRig *rigs[2];
    for (int k = 0; k < 2; k++) {
        rigs[k] = bonded_rig_new(side, ivec3_of(4, 4, 4), 6, WITH_EVERYTHING);
        assert_true(k == 0 || bonded_rig_rebuild(rigs[k]));
        for (int axis = 0; axis < 3; axis++)
            deform(rigs[k], axis, -0.75);
        assert_true(bonded_rig_rebuild(rigs[k]));
    }
    assert_near(energy_of(rigs[1]), energy_of(rigs[0]), 1e-8);
    bonded_rig_free(rigs[0]);
    bonded_rig_free(rigs[1]);
}

TEST(forces_have_the_same_bits_on_any_number_of_threads) {
    BondedRig *rig = bonded_rig_new(HOST, ivec3_of(9, 8, 8), SPACING, WITH_EVERYTHING);
    Array *force = &rig->system->atoms.force;
    size_t bytes = sizeof(vec3) * (size_t)rig->system->atoms.count;
    int threads = omp_get_max_threads();
    omp_set_num_threads(1);
    assert_true(bonded_rig_rebuild(rig));
    void *alone = memcpy(memory_zeroed(bytes, 1), array_read(force, HOST), bytes);
    omp_set_num_threads(3);
    assert_true(bonded_rig_evaluate(rig));
    omp_set_num_threads(threads);
    assert_memory_equal(alone, array_read(force, HOST), bytes);
    free(alone);
    bonded_rig_free(rig);
}

enum { CROWD_SIDE = 9, CROWD_ATOMS = CROWD_SIDE * CROWD_SIDE * CROWD_SIDE };

/* Returns the energy. `forces` is by id. */
static double far_hydrogen_bonds(Target target, vec3 *forces) {
    BondedRig *rig =
        bonded_rig_new(target_open(target), ivec3_of(CROWD_SIDE, CROWD_SIDE, CROWD_SIDE), SPACING,
                       WITH_HYDROGEN_BOND);
    rig->model.control.hbond_cutoff = 8;
    for (int triple = 0; triple < RIG_TYPES * RIG_TYPES * RIG_TYPES; triple++)
        rig->model.hbonds[triple].p_hb3 /= 10;
    assert_true(bonded_rig_rebuild(rig));
    const int64_t *id = array_read(&rig->system->atoms.id, HOST);
    const vec3 *force = array_read(&rig->system->atoms.force, HOST);
    for (int i = 0; i < CROWD_ATOMS; i++)
        forces[id[i] - 1] = force[i];
    double energy = bonded_rig_tally(rig, ENERGY_VDW);
    bonded_rig_free(rig);
    target_close(target);
    return energy;
}

/* A donor has more acceptors than a batch holds, and a thread more than it can keep pending. */
TEST(hydrogen_bonds_in_batches_equal_those_taken_singly) {
    vec3 batched[CROWD_ATOMS], single[CROWD_ATOMS];
    double energy = far_hydrogen_bonds(ON_HOST, batched);
    assert_true(energy < -100);
    assert_near(far_hydrogen_bonds(ON_STAND_IN, single), energy, -1e-12 * energy);
    for (int i = 0; i < CROWD_ATOMS; i++)
        assert_near(vec3_norm(vec3_sub(batched[i], single[i])), 0, 1e-7);
}

TEST_ON_TARGETS(a_missing_bond_entry_fails_once_its_atoms_meet) {
    BondedRig *rig = dimer_rig(side, WITH_BOND, 3.55);
    rig->model.bonds[reax_pair_index(RIG_TYPES, 1, 1)] = (ReaxBond){.is_missing = true};
    assert_true(bonded_rig_rebuild(rig));
    deform(rig, XX, -0.1);
    assert_refused(bonded_rig_evaluate(rig), "no bond entry for B-B");
    bonded_rig_free(rig);
}

TEST_ON_TARGETS(a_position_that_is_not_a_number_reaches_the_energy) {
    BondedRig *rig = dimer_rig(side, WITH_BOND, 1.4);
    assert_true(bonded_rig_rebuild(rig));
    move_atom(rig, 0, 0, NAN);
    assert_true(isnan(energy_of(rig)));
    bonded_rig_free(rig);
}

TEST_ON_TARGETS(lone_atoms_have_energy_only_if_asked) {
    for (int asked = 0; asked < 2; asked++) {
        BondedRig *rig = dimer_rig(side, WITH_EVERYTHING, 5);
        rig->model.control.lone_atoms_have_energy = asked;
        assert_true(bonded_rig_rebuild(rig));
        assert_int_equal(energy_of(rig) != 0, asked);
        bonded_rig_free(rig);
    }
}

TEST_ON_TARGETS(the_bond_table_lists_bonds_above_its_least_order) {
    BondedRig *rig = dimer_rig(side, WITH_BOND, 1.3);
    assert_true(bonded_rig_rebuild(rig));
    const int64_t *id = array_read(&rig->system->atoms.id, HOST);
    BondTable all = reax_bond_table(rig->term, 0), none = reax_bond_table(rig->term, 3);
    for (int i = 0; i < 2; i++) {
        assert_int_equal(all.first[i + 1], i + 1);
        assert_int_equal(all.partners[i].id, id[1 - i]);
        assert_true(all.partners[i].order > 1);
        assert_near(none.total_order[i], all.partners[i].order, 0);
        assert_int_equal(none.first[i + 1], 0);
    }
    bond_table_release(&all);
    bond_table_release(&none);
    bonded_rig_free(rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_TARGETS(bond_forces_are_slopes),
        ON_TARGETS(triple_bond_forces_are_slopes),
        ON_TARGETS(lone_pair_forces_are_slopes),
        ON_TARGETS(overcoordination_forces_are_slopes),
        ON_TARGETS(undercoordination_forces_are_slopes),
        ON_TARGETS(angle_forces_are_slopes),
        ON_TARGETS(penalty_forces_are_slopes),
        ON_TARGETS(angle_conjugation_forces_are_slopes),
        ON_TARGETS(torsion_forces_are_slopes),
        ON_TARGETS(torsion_conjugation_forces_are_slopes),
        ON_TARGETS(hydrogen_bond_forces_are_slopes),
        ON_TARGETS(c2_forces_are_slopes),
        ON_TARGETS(atoms_shares_add_up_to_the_energy_and_virial),
        ON_TARGETS(a_box_thinner_than_the_halo_equals_its_replicas),
        ON_TARGETS(storage_grows_when_the_box_is_squeezed),
        cmocka_unit_test(forces_have_the_same_bits_on_any_number_of_threads),
        cmocka_unit_test(hydrogen_bonds_in_batches_equal_those_taken_singly),
        ON_TARGETS(a_missing_bond_entry_fails_once_its_atoms_meet),
        ON_TARGETS(a_position_that_is_not_a_number_reaches_the_energy),
        ON_TARGETS(lone_atoms_have_energy_only_if_asked),
        ON_TARGETS(the_bond_table_lists_bonds_above_its_least_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
