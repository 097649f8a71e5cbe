#include "base/memory.h"
#include "support/check.h"
#include "support/gas.h"

TEST(a_fix_is_replaced_where_it_stands) {
    Gas *gas = gas_new(3);
    assert_true(gas_add_fix(gas, "move", GROUP_ALL, "nve"));
    assert_true(gas_add_fix(gas, "bath", GROUP_ALL, "langevin 1 1 1 7"));
    assert_true(gas_add_fix(gas, "move", GAS_ODD_GROUP, "nve"));
    assert_int_equal(gas->simulation.fixes->group, GAS_ODD_GROUP);
    assert_string_equal(gas->simulation.fixes->next->id, "bath");
    assert_refused(gas_add_fix(gas, "move", GROUP_ALL, "nvt temp 1 1 1"), "unfix move");
    assert_refused(fix_list_remove(&gas->simulation.fixes, "heat"), "'heat'");
    gas_free(gas);
}

TEST(bad_settings_are_refused_by_name) {
    static const char *const refusals[][2] = {
        {"nvtt", "did you mean 'nvt'"},
        {"nve 3", "unexpected word '3'"},
        {"nvt", "missing 'temp"},
        {"nvt temp 1 0 1", "Tstop"},
        {"nvt temp 1 1 1 iso 1 1 1", "no pressure"},
        {"nvt temp 1 1 1 tchain 101", "at most 100"},
        {"nph temp 1 1 1 iso 1 1 1", "no 'temp'"},
        {"npt temp 1 1 1", "missing a pressure"},
        {"nph x 1 1 1 couple xy", "pressure for y"},
        {"nph x 1 1 1 y 2 2 1 couple xy", "the same pressure"},
        {"nph tri 1 1 1 scalexy yes", "scalexy"},
        {"nph iso 1 1 1 update dipole", "'update'"},
        {"langevin 1 1 1 0", "seed"},
        {"langevin 1 1 1 7 scale 3 2.0", "at most 2"},
        {"enforce2d", "dimension 2"},
    };
    Gas *gas = gas_new(3);
    for (int i = 0; i < COUNT_OF(refusals); i++)
        assert_refused(gas_add_fix(gas, "bad", GROUP_ALL, refusals[i][0]), refusals[i][1]);
    assert_null(gas->simulation.fixes);
    gas_free(gas);
}

TEST(a_barostat_needs_a_box_that_can_follow_it) {
    Gas *gas = gas_new(2);
    Box *box = system_modify_box(&gas->simulation.system, HOST);
    box->triclinic = false;
    assert_refused(gas_add_fix(gas, "move", GROUP_ALL, "nph z 1 1 1"), "two dimensions");
    assert_refused(gas_add_fix(gas, "move", GROUP_ALL, "nph tri 1 1 1"), "not triclinic");
    box->boundary[1][0] = box->boundary[1][1] = BOUNDARY_FIXED;
    assert_refused(gas_add_fix(gas, "move", GROUP_ALL, "nph iso 1 1 1"), "not periodic in y");
    gas_free(gas);
}

TEST(two_barostats_cannot_share_a_dimension) {
    Gas *gas = gas_new(3);
    assert_true(gas_add_fix(gas, "one", GROUP_ALL, "nph iso 1 1 1"));
    assert_true(gas_add_fix(gas, "two", GAS_ODD_GROUP, "nph z 1 1 1"));
    assert_refused(gas_run(gas, 0), "'one' and 'two'");
    gas_free(gas);
}

TEST(integrating_twice_gets_a_warning) {
    Gas *gas = gas_new(3);
    char screen[256] = "";
    gas->log.screen = fmemopen(screen, sizeof screen, "w");
    assert_true(gas_add_fix(gas, "one", GROUP_ALL, "nve"));
    assert_true(gas_add_fix(gas, "two", GAS_ODD_GROUP, "nvt temp 1 1 1"));
    assert_true(gas_run(gas, 0));
    fclose(gas->log.screen);
    assert_non_null(strstr(screen, "time integrated more than once"));
    gas_free(gas);
}

TEST(nve_follows_a_parabola_and_leaves_other_atoms_alone) {
    Gas *gas = gas_new(3);
    gas->field = vec3_of(0, 0, -6);
    const vec3 *position = array_read(&gas->simulation.system.atoms.position, HOST);
    const vec3 *velocity = array_read(&gas->simulation.system.atoms.velocity, HOST);
    double resting = position[0].z, height = position[1].z, speed = velocity[1].z;
    assert_true(gas_add_fix(gas, "move", GAS_ODD_GROUP, "nve"));
    assert_true(gas_run(gas, 200)); /* one unit of time, at an acceleration of -2 */
    assert_near(position[1].z, height + speed - 1, 1e-12);
    assert_near(velocity[1].z, speed - 2, 1e-12);
    assert_near(position[0].z, resting, 0);
    gas_free(gas);
}

TEST(enforce2d_stops_motion_along_z) {
    Gas *gas = gas_new(2);
    gas->field = vec3_of(0, 0, 1);
    const vec3 *position = array_read(&gas->simulation.system.atoms.position, HOST);
    double height = position[0].z;
    assert_true(gas_add_fix(gas, "move", GROUP_ALL, "nve"));
    assert_true(gas_add_fix(gas, "flat", GROUP_ALL, "enforce2d"));
    assert_true(gas_run(gas, 10));
    assert_near(position[0].z, height, 0);
    gas_free(gas);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fix_is_replaced_where_it_stands),
        cmocka_unit_test(bad_settings_are_refused_by_name),
        cmocka_unit_test(a_barostat_needs_a_box_that_can_follow_it),
        cmocka_unit_test(two_barostats_cannot_share_a_dimension),
        cmocka_unit_test(integrating_twice_gets_a_warning),
        cmocka_unit_test(nve_follows_a_parabola_and_leaves_other_atoms_alone),
        cmocka_unit_test(enforce2d_stops_motion_along_z),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
