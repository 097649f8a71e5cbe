#include "base/memory.h"
#include "md/chain.h"
#include "support/check.h"
#include "support/gas.h"

/* The change of the conserved energy in one unit of time. */
static double energy_error(const char *command, int steps) {
    Gas *gas = gas_new(3);
    gas->simulation.clock.timestep = 1.0 / steps;
    assert_true(gas_add_fix(gas, "move", GROUP_ALL, command));
    assert_true(gas_run(gas, 0));
    double before = gas_conserved_energy(gas);
    assert_true(gas_run(gas, steps));
    double error = gas_conserved_energy(gas) - before;
    gas_free(gas);
    return error;
}

TEST(the_energy_error_falls_with_the_square_of_the_timestep) {
    static const char *const commands[] = {
        "nvt temp 2 2 0.3",
        "nvt temp 2 2 0.3 tchain 1 tloop 2",
        "nph iso 0.4 0.4 1 pchain 0 mtk no",
        "npt temp 2 2 0.3 aniso 0.4 0.4 1 mtk no",
        "npt temp 2 2 0.3 x 0.3 0.3 1 y 0.4 0.4 1 z 0.5 0.5 2 mtk no",
    };
    for (int i = 0; i < COUNT_OF(commands); i++)
        assert_near(energy_error(commands[i], 200) / energy_error(commands[i], 400), 4, 0.1);
}

TEST(an_ideal_gas_settles_at_its_equation_of_state) {
    Gas *gas = gas_new(3);
    assert_true(gas_add_fix(gas, "move", GROUP_ALL, "npt temp 2 2 0.2 iso 0.5 0.5 0.5 drag 2"));
    assert_true(gas_run(gas, 6000));
    assert_near(gas_temperature(gas, GROUP_ALL), 2, 0.02);
    assert_near(box_volume(system_box(&gas->simulation.system, HOST)), GAS_ATOMS * 2 / 0.5, 8);
    gas_free(gas);
}

TEST(a_thermostat_on_a_group_heats_only_that_group) {
    Gas *gas = gas_new(3);
    const vec3 *velocity = array_read(&gas->simulation.system.atoms.velocity, HOST);
    double outsider = velocity[0].x;
    assert_true(gas_add_fix(gas, "move", GAS_ODD_GROUP, "nvt temp 4 4 0.1 drag 2"));
    assert_true(gas_run(gas, 2000));
    assert_near(gas_temperature(gas, GAS_ODD_GROUP), 4, 0.05);
    assert_near(velocity[0].x, outsider, 0);
    gas_free(gas);
}

TEST(nph_at_rest_needs_ptemp) {
    Gas *gas = gas_new(3);
    array_zero(&gas->simulation.system.atoms.velocity, HOST);
    assert_true(gas_add_fix(gas, "move", GROUP_ALL, "nph iso 1 1 1"));
    assert_refused(gas_run(gas, 1), "ptemp");
    assert_true(gas_add_fix(gas, "move", GROUP_ALL, "nph iso 1 1 1 ptemp 1"));
    assert_true(gas_run(gas, 1));
    gas_free(gas);
}

TEST(a_chain_is_time_reversible) {
    ChainSettings settings = {.length = 3, .loops = 2};
    Chain chain = {.link = {{.velocity = 0.5}, {.velocity = -1}, {.velocity = 2}},
                   .first_mass = 3,
                   .other_mass = 0.1,
                   .first_target = 30,
                   .other_target = 1};
    chain_start(&chain, settings);
    double scale = chain_half_step(&chain, settings, 0.05, 40);
    assert_true(scale < 1);
    assert_near(scale * chain_half_step(&chain, settings, -0.05, 40 * scale * scale), 1, 1e-14);
    assert_near(chain.link[2].velocity, 2, 1e-13);
    assert_near(chain.link[0].position, 0, 1e-15);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_energy_error_falls_with_the_square_of_the_timestep),
        cmocka_unit_test(an_ideal_gas_settles_at_its_equation_of_state),
        cmocka_unit_test(a_thermostat_on_a_group_heats_only_that_group),
        cmocka_unit_test(nph_at_rest_needs_ptemp),
        cmocka_unit_test(a_chain_is_time_reversible),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
