#include "measure/keywords.h"
#include "support/check.h"
#include "support/two_ions.h"

static const double ROUNDING = 1e-13;
static TwoIons *ions;

/* Twice the kinetic energy is 8, half of it along x and half along y, and the volume is 200. */
static int set_up(void **state __attribute__((unused))) {
    ions = two_ions_new();
    double *tally = array_modify(&ions->simulation.tally, HOST);
    tally[VIRIAL + XX] = 16;
    tally[VIRIAL + ZZ] = 6;
    tally[ENERGY_VDW] = 1;
    tally[ENERGY_TAIL] = 2;
    tally[ENERGY_COULOMB] = 4;
    tally[ENERGY_KSPACE] = 8;
    ions->simulation.tally_step = 0;
    ions->simulation.tally_level = TALLY_ENERGY;
    return 0;
}

static int tear_down(void **state __attribute__((unused))) {
    two_ions_free(ions);
    return 0;
}

static double value_of(const char *name) {
    double value = NAN;
    assert_true(keyword_value(keyword_find(name), &ions->gauge, &value));
    return value;
}

TEST(energies_add_up_with_the_tail_in_evdwl) {
    assert_near(value_of("evdwl"), 3, 0);
    assert_near(value_of("epair"), 15, 0);
    assert_near(value_of("etotal"), 19, ROUNDING);
    assert_near(value_of("enthalpy"), 19 + 10, ROUNDING);
}

TEST(temperature_and_pressure_follow_the_dimension) {
    assert_near(value_of("temp"), 8.0 / 3, ROUNDING);
    assert_near(value_of("press"), 30.0 / 3 / 200, ROUNDING);
    assert_near(value_of("pxx"), 20.0 / 200, ROUNDING);
    system_modify_box(&ions->simulation.system, HOST)->dimension = 2;
    assert_near(value_of("temp"), 8.0 / 2, ROUNDING);
    assert_near(value_of("press"), 24.0 / 2 / 40, ROUNDING);
    assert_near(value_of("pzz"), 0, 0);
}

TEST(only_extensive_quantities_are_divided_by_the_atoms) {
    gauge_begin_run(&ions->gauge, true);
    assert_near(value_of("pe"), 7.5, 0);
    assert_near(value_of("ke"), 2, ROUNDING);
    assert_near(value_of("temp"), 8.0 / 3, ROUNDING);
    assert_near(value_of("density"), 5.0 / 200, ROUNDING);
}

TEST(the_temperature_of_a_runs_last_step_stands_until_the_next_run) {
    gauge_begin_run(&ions->gauge, false);
    value_of("temp");
    gauge_end_run(&ions->gauge);
    array_zero(&ions->simulation.system.atoms.velocity, HOST);
    assert_near(value_of("temp"), 8.0 / 3, ROUNDING);
    gauge_begin_run(&ions->gauge, false);
    assert_near(value_of("temp"), 0, 0);
}

TEST(forces_have_a_norm_and_a_largest_component) {
    vec3 *force = array_modify(&ions->simulation.system.atoms.force, HOST);
    force[0].x = 3;
    force[1].z = -4;
    assert_near(value_of("fnorm"), 5, ROUNDING);
    assert_near(value_of("fmax"), 4, 0);
}

TEST(cell_angles_are_in_degrees) {
    system_modify_box(&ions->simulation.system, HOST)->xy = 4;
    assert_near(value_of("cellgamma"), 45, ROUNDING);
    assert_near(value_of("cellbeta"), 90, ROUNDING);
    assert_near(value_of("cellb"), sqrt(32), ROUNDING);
}

TEST(quantities_that_are_not_current_are_refused) {
    double value = 0;
    ions->simulation.clock.step = 5;
    assert_refused(keyword_value(keyword_find("pe"), &ions->gauge, &value), "run 0");
    assert_refused(keyword_value(keyword_find("cpu"), &ions->gauge, &value), "only during a run");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(energies_add_up_with_the_tail_in_evdwl, set_up, tear_down),
        cmocka_unit_test_setup_teardown(temperature_and_pressure_follow_the_dimension, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(only_extensive_quantities_are_divided_by_the_atoms, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(
            the_temperature_of_a_runs_last_step_stands_until_the_next_run, set_up, tear_down),
        cmocka_unit_test_setup_teardown(forces_have_a_norm_and_a_largest_component, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(cell_angles_are_in_degrees, set_up, tear_down),
        cmocka_unit_test_setup_teardown(quantities_that_are_not_current_are_refused, set_up,
                                        tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
