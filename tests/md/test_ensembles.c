#include "support/check.h"
#include "support/gas.h"
#include "support/interpreter.h"

#include "base/memory.h"

#define LIQUID                                                                                     \
    "lattice fcc 0.85\nregion cell block 0 3 0 3 0 3\ncreate_box 1 cell\ncreate_atoms 1 box\n"     \
    "mass 1 1\npair_style lj/cut 2.0\npair_coeff * * 1 1\nvelocity all create 1.3 271\n"

static double value_of(Interpreter *interpreter, const char *formula) {
    char *text = memory_printf("print $(%s:%%.17g)\n", formula);
    double value = strtod(interpreter_say(interpreter, text), NULL);
    free(text);
    return value;
}

TEST(bad_input_is_refused_with_its_reason) {
    static const char *const refusals[][2] = {
        {"compute p all pressure NULL", "needs a temperature"},
        {"compute p all pressure thermo_pe", "not a temperature"},
        {"compute p all pressure NULL pair/hybrid lj/cut", "pair/hybrid"},
        {"group g id 1\ncompute e g pe", "must be 'all'"},
        {"compute t all temp/region nowhere", "nowhere"},
        {"thermo_modify press thermo_temp", "not a pressure"},
        {"fix a all nvt temp 1 1 1\nfix_modify a press thermo_press", "'press'"},
        {"fix a all nvt temp 1 1 1\nuncompute a_temp\nrun 0", "a_temp"},
        {"fix a all npt temp 1 1 1 iso 1 1 1 dilate none", "'none'"},
        {"fix a all nvt/sllod temp 1 1 1\nrun 0", "remap v"},
        {"variable t equal -1\nfix a all temp/berendsen v_t 1 1\nrun 1", "temperature -1"},
        {"variable t atom x\nfix a all temp/csvr v_t 1 1 5\nrun 1", "equal-style"},
        {"variable t atom x-1\nfix a all langevin v_t 1 1 5\nrun 1", "negative temperature"},
        {"velocity all set 0 0 0\nfix a all temp/rescale 1 1 1 0 1\nrun 1", "temperature of 0"},
        {"fix a all temp/berendsen 0 0 0.001\nrun 1", "overshoots"},
        {"fix a all press/berendsen iso 1e6 1e6 1\nrun 1", "to nothing"},
        {"fix a all deform 1 xy erate 1", "not triclinic"},
        {"fix a all deform 1 xy scale 2", "'scale'"},
        {"fix a all deform 1 x volume", "another length"},
        {"fix a all deform 1 x erate -3\nrun 100", "length in x"},
        {"change_box all triclinic\nfix a all deform 1 xy trate 1\nrun 1", "which is 0"},
        {"change_box all boundary p p s\nfix a all deform 1 z scale 2", "shrink-wrapped"},
        {"fix a all deform 1 x scale 2\nfix b all deform 1 y scale 2\nrun 1", "join the two"},
        {"fix a all deform 1 y scale 2\nfix b all nph iso 1 1 1\nrun 1", "of the box, y"},
    };
    for (int i = 0; i < COUNT_OF(refusals); i++) {
        char *text = memory_printf(LIQUID "%s\n", refusals[i][0]);
        assert_refused(interpreter_run_fresh(text), refusals[i][1]);
        free(text);
    }
}

TEST(a_fix_takes_its_own_computes_with_it) {
    assert_true(interpreter_run_fresh(LIQUID "fix a all npt temp 1 1 1 iso 1 1 1\n"
                                             "fix a all npt temp 2 2 1 iso 1 1 1\nunfix a\n"
                                             "compute a_temp all ke\ncompute a_press all ke\n"));
}

/* A new run builds its lists afresh, so it finds any pair that the old ones lack. */
TEST(no_pair_is_missed_in_a_box_that_is_squeezed_sheared_and_flipped) {
    static const char *const remaps[] = {"x", "none"};
    for (int k = 0; k < COUNT_OF(remaps); k++) {
        Interpreter *interpreter = interpreter_new();
        char *text = memory_printf(LIQUID "change_box all triclinic\npair_style soft 1.5\n"
                                          "pair_coeff * * 1\nfix move all nve\n"
                                          "fix shape all deform 2 x trate -2 xy erate 3 remap %s\n",
                                   remaps[k]);
        interpreter_say(interpreter, text);
        for (int piece = 0; piece < 6; piece++) {
            interpreter_say(interpreter, piece == 0 ? "run 9\n" : "run 10\n");
            double energy = value_of(interpreter, "pe");
            interpreter_say(interpreter, "run 0\n");
            assert_near(value_of(interpreter, "pe"), energy, 1e-5);
        }
        assert_true(value_of(interpreter, "abs(xy)/lx") < 0.6); /* it would be 1.6 unflipped */
        free(text);
        interpreter_free(interpreter);
    }
}

TEST(a_box_that_keeps_its_volume_has_a_flow_that_keeps_it_too) {
    Interpreter *interpreter = interpreter_new();
    interpreter_say(interpreter, LIQUID "fix a all deform 1 x erate 2 y volume z volume\nrun 5\n");
    System *system = &interpreter->script.simulation.system;
    vec3 length = box_lengths(system_box(system, HOST));
    const double *rate = system->flow.rate.at;
    assert_true(rate[XX] > 1);
    assert_near(rate[XX] / length.x + rate[YY] / length.y + rate[ZZ] / length.z, 0, 1e-13);
    interpreter_free(interpreter);
}

TEST(a_bath_follows_each_atom_s_own_target) {
    Interpreter *interpreter = interpreter_new();
    interpreter_say(interpreter,
                    LIQUID "pair_style zero 1\npair_coeff * *\ngroup hot id 1:54\n"
                           "group cold subtract all hot\nvariable target atom 4*(id<=54)\n"
                           "compute hot hot temp\ncompute cold cold temp\nfix move all nve\n"
                           "fix bath all langevin v_target 0 0.05 7\nrun 150\n");
    assert_near(value_of(interpreter, "c_hot"), 4, 1.3);
    assert_near(value_of(interpreter, "c_cold"), 0, 1e-9);
    interpreter_free(interpreter);
}

/* The canonical kinetic energy has the relative variance 2 / degrees of freedom. */
TEST(stochastic_rescaling_gives_canonical_fluctuations) {
    enum { SAMPLES = 4000 };
    Gas *gas = gas_new(3);
    double before = gas_conserved_energy(gas), mean = 0, square = 0;
    assert_true(gas_add_fix(gas, "heat", GROUP_ALL, "temp/csvr 2 2 0.002 5"));
    assert_true(gas_run(gas, 10));
    for (int sample = 0; sample < SAMPLES; sample++) {
        assert_true(gas_run(gas, 1));
        double temperature = gas_temperature(gas, GROUP_ALL);
        mean += temperature / SAMPLES;
        square += temperature * temperature / SAMPLES;
    }
    assert_near(mean, 2, 0.008);
    assert_near((square / (mean * mean) - 1) * 3 * (GAS_ATOMS - 1), 2, 0.17);
    assert_near(gas_conserved_energy(gas), before, 1e-8);
    gas_free(gas);
}

/* Runs in two halves. With `renew`, the fix is defined anew between them from its saved state. */
static double energy_after_two_runs(const char *command, bool renew) {
    Gas *gas = gas_new(3);
    FixStep step = simulation_fix_step(&gas->simulation);
    assert_true(gas_add_fix(gas, "one", GROUP_ALL, command) && gas_run(gas, 20));
    if (renew) {
        Fix *fix = gas->simulation.fixes;
        int count = fix->methods->save(fix, &step, NULL);
        double *state = memory_zeroed((size_t)count, sizeof *state);
        fix->methods->save(fix, &step, state);
        assert_true(gas_add_fix(gas, "one", GROUP_ALL, command));
        fix = gas->simulation.fixes;
        assert_true(fix->methods->restore(fix, &step, state, count));
        free(state);
    }
    assert_true(gas_run(gas, 20));
    double energy = gas->simulation.fixes->methods->scalar(gas->simulation.fixes, &step);
    gas_free(gas);
    return energy;
}

TEST(a_restored_fix_goes_on_as_if_it_had_not_been_replaced) {
    static const char *const commands[] = {"npt temp 2 2 0.1 x 1 1 0.5 xy 0.2 0.2 0.5",
                                           "nph iso 1 1 0.5", "temp/berendsen 3 3 0.1"};
    for (int k = 0; k < COUNT_OF(commands); k++)
        assert_near(energy_after_two_runs(commands[k], true),
                    energy_after_two_runs(commands[k], false), 1e-11);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_input_is_refused_with_its_reason),
        cmocka_unit_test(a_fix_takes_its_own_computes_with_it),
        cmocka_unit_test(no_pair_is_missed_in_a_box_that_is_squeezed_sheared_and_flipped),
        cmocka_unit_test(a_box_that_keeps_its_volume_has_a_flow_that_keeps_it_too),
        cmocka_unit_test(a_bath_follows_each_atom_s_own_target),
        cmocka_unit_test(stochastic_rescaling_gives_canonical_fluctuations),
        cmocka_unit_test(a_restored_fix_goes_on_as_if_it_had_not_been_replaced),
    };
    return cmocka_run_group_tests(tests, interpreter_start, interpreter_finish);
}
