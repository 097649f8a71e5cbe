#include "support/check.h"
#include "support/gas.h"

static Gas *gas_in_bath(const char *command) {
    Gas *gas = gas_new(3);
    assert_true(gas_add_fix(gas, "move", GROUP_ALL, "nve"));
    assert_true(gas_add_fix(gas, "bath", GROUP_ALL, command));
    return gas;
}

TEST(light_and_heavy_atoms_reach_the_target) {
    enum { SAMPLES = 100 };
    Gas *gas = gas_in_bath("langevin 3 3 0.05 11 scale 2 2");
    assert_true(gas_run(gas, 100));
    double all = 0, heavy = 0;
    for (int sample = 0; sample < SAMPLES; sample++) {
        assert_true(gas_run(gas, 20));
        all += gas_temperature(gas, GROUP_ALL) / SAMPLES;
        heavy += gas_temperature(gas, GAS_ODD_GROUP) / SAMPLES;
    }
    assert_near(all, 3, 0.1);
    assert_near(heavy, 3, 0.15);
    gas_free(gas);
}

TEST(zero_cancels_the_total_random_force) {
    Gas *gas = gas_in_bath("langevin 3 3 0.1 11 zero yes");
    array_zero(&gas->simulation.system.atoms.velocity, HOST);
    assert_true(gas_run(gas, 0));
    const vec3 *force = array_read(&gas->simulation.system.atoms.force, HOST);
    vec3 total = vec3_of(0, 0, 0);
    for (int i = 0; i < GAS_ATOMS; i++)
        total = vec3_add(total, force[i]);
    assert_true(vec3_norm(force[0]) > 1);
    assert_near(vec3_norm(total), 0, 1e-10);
    gas_free(gas);
}

TEST(the_tally_accounts_for_the_heat) {
    Gas *gas = gas_in_bath("langevin 5 5 1 11 tally yes");
    double before = gas_conserved_energy(gas);
    assert_true(gas_run(gas, 400));
    assert_true(gas_temperature(gas, GROUP_ALL) > 4); /* a gain of about 1000 */
    assert_near(gas_conserved_energy(gas), before, 2);
    gas_free(gas);
}

TEST(noise_follows_an_atom_s_id_and_not_its_place) {
    Gas *gas = gas_in_bath("langevin 3 3 0.1 11");
    array_zero(&gas->simulation.system.atoms.velocity, HOST);
    assert_true(gas_run(gas, 0));
    const vec3 *force = array_read(&gas->simulation.system.atoms.force, HOST);
    double first = force[0].x;
    int64_t *id = array_modify(&gas->simulation.system.atoms.id, HOST);
    id[2] = id[0];
    id[0] = 3;
    assert_true(gas_run(gas, 0));
    assert_near(force[2].x, first, 0);
    assert_true(force[0].x != first);
    gas_free(gas);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(light_and_heavy_atoms_reach_the_target),
        cmocka_unit_test(zero_cancels_the_total_random_force),
        cmocka_unit_test(the_tally_accounts_for_the_heat),
        cmocka_unit_test(noise_follows_an_atom_s_id_and_not_its_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
