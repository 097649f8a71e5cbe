/* Whatever the tuner picks, the physics stands. What it picks depends on timing, and is not tested.
 */
#include "base/memory.h"
#include "md/forces.h"
#include "support/interpreter.h"
#include "support/target.h"

enum { IONS = 432 };
static const double TWO_CHARGE_FORCE = 332.06371; /* kcal/mol/Angstrom */

static const char molten_salt[] = "units real\n"
                                  "atom_style charge\n"
                                  "lattice bcc 4.2\n"
                                  "region cell prism 0 6 0 6 0 6 1 0 0\n"
                                  "create_box 2 cell\n"
                                  "create_atoms 1 box basis 2 2\n"
                                  "mass * 30\n"
                                  "set type 1 charge 1\n"
                                  "set type 2 charge -1\n"
                                  "pair_style lj/cut/coul/long 7\n"
                                  "pair_coeff * * 0.1 3.2\n"
                                  "kspace_style pppm 1e-4\n"
                                  "velocity all create 6000 1\n"
                                  "timestep 4\n"
                                  "fix move all nve\n";

static Interpreter *new_salt(Side side) {
    Interpreter *salt = interpreter_new();
    Placement *placement = &salt->script.simulation.placement;
    placement->precision = PRECISION_DOUBLE;
    placement_set_mode(placement, side == HOST ? MODE_CPU : MODE_HOMOGENEOUS);
    interpreter_say(salt, molten_salt);
    return salt;
}

/* By atom id. */
static void compute_forces(Interpreter *salt, Knobs knobs, vec3 *forces_by_id) {
    Simulation *simulation = &salt->script.simulation;
    Forces forces;
    assert_true(forces_init(&forces, simulation));
    assert_true(forces_change_knobs(&forces, knobs));
    assert_true(forces_compute(&forces, (Demand){.level = TALLY_FORCES, .per_atom = false}));
    forces_release(&forces);
    for (int id = 1; id <= IONS; id++)
        forces_by_id[id - 1] =
            *(const vec3 *)interpreter_atom(salt, &simulation->system.atoms.force, id);
}

static double force_error(Interpreter *salt, Knobs knobs, const vec3 *exact) {
    vec3 forces[IONS];
    compute_forces(salt, knobs, forces);
    double sum = 0;
    for (int i = 0; i < IONS; i++)
        sum += pow(vec3_norm(vec3_sub(forces[i], exact[i])), 2);
    return sqrt(sum / IONS);
}

/* The untuned parameters are LAMMPS's, and so is their error. */
TEST_ON_TARGETS(a_longer_cutoff_keeps_the_error_within_the_accuracy_or_the_untuned_error) {
    static const struct {
        const char *commands;
        double accuracy;
    } cases[] = {{"kspace_style pppm 1e-3\nrun 0\n", 1e-3},
                 {"kspace_style pppm 1e-5\nrun 0\n", 1e-5},
                 {"kspace_style pppm 1e-4\nkspace_modify diff ad order 4\nrun 0\n", 1e-4}};
    Interpreter *salt = new_salt(side);
    Simulation *simulation = &salt->script.simulation;
    Knobs knobs = {.mode = simulation->placement.mode, .skin = 1, .coulomb_scale = 1};
    vec3 exact[IONS];
    interpreter_say(salt, "run 40\nkspace_style ewald 1e-10\n");
    compute_forces(salt, knobs, exact);
    for (int k = 0; k < COUNT_OF(cases); k++) {
        interpreter_say(salt, cases[k].commands);
        ivec3 mesh = simulation->statistics.mesh;
        knobs.coulomb_scale = 1;
        double bound = fmax(force_error(salt, knobs, exact), cases[k].accuracy * TWO_CHARGE_FORCE);
        for (int tenths = 11; tenths < 25; tenths += 3) {
            knobs.coulomb_scale = kspace_scale_that_fits(mesh, tenths / 10.0);
            knobs.spreading = tenths % 2 ? SPREAD_TILES : SPREAD_ATOMIC;
            assert_near(force_error(salt, knobs, exact), 0, bound);
            assert_true(simulation->statistics.mesh.y < mesh.y);
        }
    }
    interpreter_free(salt);
}

/* Returns the log of a run of no steps. Its tally goes to `sums`: the energy, then the virial. */
static const char *sum_up(Interpreter *salt, double *sums) {
    const char *printed = interpreter_say(salt, "run 0\n");
    const double *tally = array_read(&salt->script.simulation.tally, HOST);
    sums[0] = tally[ENERGY_COULOMB] + tally[ENERGY_KSPACE];
    memcpy(sums + 1, tally + VIRIAL, sizeof(double[TENSOR_SIZE]));
    return printed;
}

static void check_band(Interpreter *salt, double accuracy) {
    Simulation *simulation = &salt->script.simulation;
    Knobs knobs = {.mode = simulation->placement.mode, .skin = 1, .coulomb_scale = 1};
    double error = accuracy * TWO_CHARGE_FORCE, exact_sums[1 + TENSOR_SIZE], sums[1 + TENSOR_SIZE];
    vec3 exact[IONS];
    simulation->placement.tune = false;
    interpreter_say(salt, "kspace_modify force 1e-5 order 7\n");
    assert_null(strstr(sum_up(salt, exact_sums), "band-limited"));
    compute_forces(salt, knobs, exact);

    char *command = memory_printf("kspace_modify force %g order 5\n", error);
    interpreter_say(salt, command);
    free(command);
    sum_up(salt, sums);
    ivec3 plain = simulation->statistics.mesh;
    simulation->placement.tune = simulation->tuning.eager = true;
    simulation->tuning.settled = false;
    assert_non_null(strstr(sum_up(salt, sums), "band-limited"));
    assert_true(simulation->statistics.mesh.y < plain.y);
    /* Each ion may be wrong by the force's error over 0.3 angstrom, as with LAMMPS's mesh. */
    for (int k = 0; k < COUNT_OF(sums); k++)
        assert_near(sums[k], exact_sums[k], 0.3 * IONS * error);
    assert_near(force_error(salt, knobs, exact), 0, error);
    knobs.coulomb_scale = 1.5;
    assert_near(force_error(salt, knobs, exact), 0, error);
}

TEST_ON_TARGETS(a_limited_band_keeps_the_accuracy_on_a_coarser_mesh) {
    Interpreter *salt = new_salt(side);
    interpreter_say(salt, "run 40\n");
    check_band(salt, 1e-3);
    check_band(salt, 1e-5);
    interpreter_say(salt, "change_box all boundary p p f\nkspace_modify slab 3\n");
    check_band(salt, 1e-4);
    interpreter_free(salt);
}

static void check_splitting(const char *commands, bool is_free) {
    Interpreter *salt = new_salt(HOST);
    Simulation *simulation = &salt->script.simulation;
    simulation->placement.tune = simulation->tuning.eager = true;
    interpreter_say(salt, commands);
    assert_int_equal(strstr(interpreter_say(salt, "run 0\n"), "band-limited") != NULL, is_free);
    assert_int_equal(simulation->tuning.workload.can_coarsen, is_free);
    interpreter_free(salt);
}

#define SECOND_IS_NEUTRAL "set type 2 charge 0\nset atom 1 charge -215\n"
#define SECOND_LACKS_COULOMB                                                                       \
    "pair_style hybrid lj/cut/coul/long 7 lj/cut 7\npair_coeff * * lj/cut 0.1 3.2\npair_coeff 1 "  \
    "1 lj/cut/coul/long 0.1 3.2\n"

TEST(the_splitting_stays_where_results_depend_on_it) {
    check_splitting("neigh_modify exclude type 1 2\n", false);
    check_splitting("neigh_modify exclude type 1 2\n" SECOND_IS_NEUTRAL, true);
    check_splitting("group few id 1:9\nneigh_modify exclude group few few\n", false);
    check_splitting(SECOND_LACKS_COULOMB, false);
    check_splitting(SECOND_LACKS_COULOMB SECOND_IS_NEUTRAL, true);
    check_splitting("pair_modify compute no\n", false);
    check_splitting("kspace_modify compute no\n", false);
    check_splitting("compute short all pe/atom pair\n", false);
    check_splitting("compute whole all stress/atom NULL pair kspace\n", true);
    check_splitting("compute short all pair lj/cut/coul/long\n", false);
    check_splitting("compute vdw all pair lj/cut/coul/long evdwl\n", true);
}

TEST(a_net_charge_keeps_the_cutoff) {
    Interpreter *salt = new_salt(HOST);
    Simulation *simulation = &salt->script.simulation;
    vec3 forces[IONS];
    interpreter_say(salt, "set type 2 charge -0.5\nrun 0\n");
    compute_forces(salt, (Knobs){.mode = MODE_CPU, .skin = 1, .coulomb_scale = 1.5}, forces);
    assert_near(simulation->statistics.coulomb_cutoff, 7, 0);
    interpreter_free(salt);
}

TEST(the_mesh_of_a_limited_band_grows_with_the_box) {
    Interpreter *salt = new_salt(HOST);
    Simulation *simulation = &salt->script.simulation;
    simulation->placement.tune = simulation->tuning.eager = true;
    interpreter_say(salt, "run 0\n");
    ivec3 before = simulation->statistics.mesh;
    interpreter_say(salt, "fix pull all deform 1 z scale 2\nrun 40\n");
    assert_true(simulation->statistics.mesh.z > 1.5 * before.z);
    interpreter_free(salt);
}

/* The run is long enough for a band, and too short for the tuner's own rebuilds. */
TEST(the_mesh_grows_with_a_crystal_that_needs_no_rebuild) {
    Interpreter *salt = new_salt(HOST);
    Simulation *simulation = &salt->script.simulation;
    simulation->placement.tune = true;
    interpreter_say(salt, "unfix move\nreplicate 2 2 2\nfix pull all deform 1 z scale 3\n");
    assert_non_null(strstr(interpreter_say(salt, "run 75\n"), "band-limited"));
    assert_true(simulation->statistics.mesh.z > 1.5 * simulation->statistics.mesh.y);
    interpreter_free(salt);
}

static vec3 position_after(Side side, bool tune, const char *commands) {
    Interpreter *salt = new_salt(side);
    Simulation *simulation = &salt->script.simulation;
    simulation->placement.tune = simulation->tuning.eager = tune;
    simulation->placement.may_choose = tune && side == DEVICE;
    const char *printed = interpreter_say(salt, commands);
    assert_int_equal(simulation->statistics.trials > 0, tune);
    assert_true(!strstr(printed, "Tuned mode") ||
                strstr(printed, "Loop time") < strstr(printed, "Tuned mode"));
    Atoms *atoms = &simulation->system.atoms;
    vec3 position = box_unwrap(system_box(&simulation->system, HOST),
                               *(const vec3 *)interpreter_atom(salt, &atoms->position, 100),
                               *(const ivec3 *)interpreter_atom(salt, &atoms->image, 100));
    interpreter_free(salt);
    return position;
}

TEST_ON_TARGETS(tuning_leaves_the_trajectory_alone) {
    static const char commands[] = "pair_style lj/cut/coul/cut 7\n"
                                   "pair_coeff * * 0.1 3.2\n"
                                   "kspace_style none\n"
                                   "neighbor 6 bin\n"
                                   "timestep 0.25\n"
                                   "fix move2 all langevin 1000 1000 100 5\n"
                                   "run 700\n";
    vec3 tuned = position_after(side, true, commands),
         plain = position_after(side, false, commands);
    assert_near(vec3_norm(vec3_sub(tuned, plain)), 0, 1e-8);
}

static double droplet_volume_after(Side side, bool tune) {
    Interpreter *droplet = interpreter_new();
    Simulation *simulation = &droplet->script.simulation;
    simulation->placement.precision = PRECISION_DOUBLE;
    placement_set_mode(&simulation->placement, side == HOST ? MODE_CPU : MODE_HOMOGENEOUS);
    simulation->placement.tune = simulation->tuning.eager = tune;
    simulation->placement.may_choose = tune && side == DEVICE;
    interpreter_say(droplet, "boundary s s s\n"
                             "lattice fcc 0.9\n"
                             "region cell block 0 3 0 3 0 3\n"
                             "create_box 1 cell\n"
                             "create_atoms 1 box\n"
                             "mass 1 1\n"
                             "velocity all create 1 7\n"
                             "pair_style lj/cut 2.5\n"
                             "pair_coeff 1 1 1 1\n"
                             "timestep 0.0005\n"
                             "fix move all nve\n"
                             "run 400\n");
    assert_int_equal(simulation->statistics.trials > 0, simulation->placement.may_choose);
    double volume = box_volume(system_box(&simulation->system, HOST));
    interpreter_free(droplet);
    return volume;
}

TEST_ON_TARGETS(tuning_leaves_a_shrink_wrapped_box_alone) {
    assert_near(droplet_volume_after(side, true), droplet_volume_after(side, false), 1e-8);
}

TEST(a_slab_without_z_force_keeps_its_cutoff) {
    Interpreter *salt = new_salt(HOST);
    const Kspace *kspace = salt->script.simulation.kspace;
    assert_true(kspace_can_coarsen(kspace));
    interpreter_say(salt, "kspace_modify slab nozforce\n");
    assert_false(kspace_can_coarsen(kspace));
    interpreter_free(salt);
}

TEST(a_short_run_is_not_tuned) {
    Interpreter *salt = new_salt(HOST);
    salt->script.simulation.placement.tune = true;
    const char *printed = interpreter_say(salt, "run 50\n");
    assert_null(strstr(printed, "Tune"));
    assert_null(strstr(printed, "band-limited"));
    assert_int_equal(salt->script.simulation.statistics.trials, 0);
    interpreter_free(salt);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_TARGETS(a_longer_cutoff_keeps_the_error_within_the_accuracy_or_the_untuned_error),
        ON_TARGETS(a_limited_band_keeps_the_accuracy_on_a_coarser_mesh),
        cmocka_unit_test(the_splitting_stays_where_results_depend_on_it),
        cmocka_unit_test(a_net_charge_keeps_the_cutoff),
        cmocka_unit_test(the_mesh_of_a_limited_band_grows_with_the_box),
        cmocka_unit_test(the_mesh_grows_with_a_crystal_that_needs_no_rebuild),
        ON_TARGETS(tuning_leaves_the_trajectory_alone),
        ON_TARGETS(tuning_leaves_a_shrink_wrapped_box_alone),
        cmocka_unit_test(a_slab_without_z_force_keeps_its_cutoff),
        cmocka_unit_test(a_short_run_is_not_tuned),
    };
    return cmocka_run_group_tests(tests, interpreter_start, interpreter_finish);
}
