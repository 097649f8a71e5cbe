/* What minimisations promise beyond LAMMPS's iterations, which the cases pin. */
#include "base/memory.h"
#include "md/minimize/line_search.h"
#include "md/minimize/minimizer.h"
#include "support/check.h"
#include "support/interpreter.h"

static const char crystal[] = "lattice fcc 1.05\n"
                              "region cell prism 0 3 0 3 0 3 0 0 0\n"
                              "create_box 1 cell\n"
                              "create_atoms 1 box\n"
                              "mass 1 1\n"
                              "pair_style lj/cut 2.1\n"
                              "pair_coeff * * 1 1\n"
                              "pair_modify shift yes\n";

static Interpreter *new_crystal(void) {
    Interpreter *interpreter = interpreter_new();
    interpreter_say(interpreter, crystal);
    return interpreter;
}

static const MinimizeResult *result_of(Interpreter *interpreter) {
    return interpreter->script.simulation.statistics.minimization;
}

/* E = 10 + (alpha - 0.3)^2, but not a number beyond 0.8. */
static bool visit_parabola(void *latest, LinePoint *point) {
    double offset = point->alpha > 0.8 ? NAN : point->alpha - 0.3;
    point->energy = 10 + offset * offset;
    point->force = -2 * offset;
    *(double *)latest = point->alpha;
    return true;
}

static bool visit_cliff(void *latest, LinePoint *point) {
    point->energy = 10 + 100 * (point->alpha > 0) - point->alpha * point->alpha;
    point->force = 1 + point->alpha;
    *(double *)latest = point->alpha;
    return true;
}

TEST(a_line_search_backs_away_from_an_energy_that_is_not_a_number) {
    for (LineMethod method = LINE_BACKTRACK; method <= LINE_FORCE_ZERO; method++) {
        double latest = NAN;
        Stop stop = STOP_NOT_YET;
        Line line = {visit_parabola, &latest, {0, 10.09, 0.6}, 1};
        assert_true(line_search(&line, method, &stop));
        assert_int_equal(stop, STOP_NOT_YET);
        assert_near(latest, method == LINE_BACKTRACK ? 0.25 : 0.3, 1e-12);
    }
}

TEST(a_line_search_that_finds_no_lower_energy_returns_to_its_start) {
    for (LineMethod method = LINE_BACKTRACK; method <= LINE_FORCE_ZERO; method++) {
        double latest = NAN;
        Stop stop = STOP_NOT_YET;
        Line line = {visit_cliff, &latest, {0, 10, 1}, 1};
        assert_true(line_search(&line, method, &stop));
        assert_int_equal(stop, STOP_NO_STEP);
        assert_near(latest, 0, 0);
    }
}

TEST(every_method_pulls_overlapping_atoms_apart) {
    static const char *const methods[] = {"cg",
                                          "cg\nmin_modify line forcezero",
                                          "sd",
                                          "quickmin",
                                          "fire",
                                          "fire\nmin_modify integrator verlet",
                                          "fire\nmin_modify integrator eulerexplicit",
                                          "fire\nmin_modify abcfire yes"};
    for (int k = 0; k < COUNT_OF(methods); k++) {
        Interpreter *interpreter = new_crystal();
        char *text = memory_printf("create_atoms 1 single 1.0001 1.00003 1.00002\n"
                                   "min_style %s\nminimize 0 0 100 1000\n",
                                   methods[k]);
        interpreter_say(interpreter, text);
        assert_true(result_of(interpreter)->initial.energy > 1e40);
        assert_true(result_of(interpreter)->final.energy < -6);
        free(text);
        interpreter_free(interpreter);
    }
}

TEST(precision_lists_timestep_and_columns_are_put_back) {
    Interpreter *interpreter = new_crystal();
    Simulation *simulation = &interpreter->script.simulation;
    simulation->placement.precision = PRECISION_MIXED;
    int columns = simulation->system.atoms.column_count;
    const char *printed = interpreter_say(interpreter, "create_atoms 1 single 1.5 1 1\n"
                                                       "neigh_modify every 7 delay 14 check no\n"
                                                       "minimize 0 0 2 10\n"
                                                       "min_style fire\n"
                                                       "min_modify delaystep 0\n"
                                                       "minimize 0 0 5 10\n");
    assert_non_null(strstr(printed, "Precision     : double"));
    assert_int_equal(simulation->placement.precision, PRECISION_MIXED);
    assert_int_equal(simulation->neighbor.every, 7);
    assert_int_equal(simulation->neighbor.delay, 14);
    assert_false(simulation->neighbor.check);
    assert_near(simulation->clock.timestep, 0.005, 0);
    assert_int_equal(simulation->system.atoms.column_count, columns);
    interpreter_free(interpreter);
}

TEST(a_relaxed_box_is_at_its_pressure) {
    Interpreter *interpreter = new_crystal();
    interpreter_say(interpreter, "fix relax all box/relax x 1 y 2 z 1.5 xy 0.4 nreset 3 vmax 0.01\n"
                                 "minimize 0 1e-7 200 1000\n"
                                 "minimize 0 1e-7 200 1000\n"
                                 "minimize 0 1e-7 200 1000\n");
    Simulation *simulation = &interpreter->script.simulation;
    const double *virial = (const double *)array_read(&simulation->tally, HOST) + VIRIAL;
    static const double target[TENSOR_SIZE] = {1, 2, 1.5, 0.4, 0, 0};
    for (int k = 0; k < TENSOR_SIZE; k++)
        assert_near(virial[k] / box_volume(system_box(&simulation->system, HOST)), target[k], 1e-5);
    interpreter_free(interpreter);
}

/* With no virial, the force on the cell is that of the fix's own energy. */
TEST(the_force_on_the_cell_is_the_gradient_of_its_energy) {
    static const char *const fixes[] = {"fix relax all box/relax iso 2\n",
                                        "fix relax all box/relax x 1 y -2 z 4\n"};
    static const double no_virial[TALLY_SIZE], step = 1e-6;
    for (int f = 0; f < COUNT_OF(fixes); f++) {
        Interpreter *interpreter = new_crystal();
        interpreter_say(interpreter, fixes[f]);
        Simulation *simulation = &interpreter->script.simulation;
        const BoxRelax *relax = box_relax_of(simulation->fixes);
        Box first = *system_box(&simulation->system, HOST), box = first, moved = first;
        box_relax_strain(relax, &first, triangle_of(0.03, -0.02, 0.05, 0, 0, 0), &box);
        for (int k = 0; k < box_relax_freedoms(relax); k++) {
            Triangle strain = {0};
            strain.at[k] = step;
            box_relax_strain(relax, &box, strain, &moved);
            double ahead = box_relax_energy(relax, &moved);
            box_relax_strain(relax, &box, triangle_scale(-1, strain), &moved);
            assert_near(box_relax_force(relax, &box, no_virial).at[k],
                        (box_relax_energy(relax, &moved) - ahead) / (2 * step), 1e-5);
        }
        interpreter_free(interpreter);
    }
}

TEST(bad_input_is_refused_by_name) {
    static const char *const cases[][2] = {
        {"min_style hftn\n", "cg finds"},
        {"min_style spin\n", "spin"},
        {"min_modify alpha_damp 1\n", "alpha_damp"},
        {"min_modify dmax 0\n", "dmax"},
        {"min_style fire\nmin_modify tmin 20\nminimize 0 0 1 1\n", "tmin"},
        {"minimize -1 0 1 1\n", "etol"},
        {"minimize 0 0 1\n", "maxeval"},
        {"fix r all box/relax vmax 0.1\n", "missing a pressure"},
        {"fix r all box/relax iso 0 vmax 2\n", "vmax"},
        {"fix r all box/relax x 0 y 1 couple xy\n", "couple xy"},
        {"fix r all box/relax iso 0\nmin_style fire\nminimize 0 0 1 1\n", "cg or sd"},
        {"fix r all box/relax x 0\nfix s all box/relax y 0\nminimize 0 0 1 1\n", "second"},
        {"pair_style none\nfix r all box/relax x 1 vmax 0.3\nminimize 0 0 9 99\n", "to nothing"},
        {"create_atoms 1 single 1 1 1\nminimize 0 0 1 1\n", "not finite"},
    };
    for (int k = 0; k < COUNT_OF(cases); k++) {
        Interpreter *interpreter = new_crystal();
        assert_refused(interpreter_run(interpreter, cases[k][0]), cases[k][1]);
        interpreter_free(interpreter);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_line_search_backs_away_from_an_energy_that_is_not_a_number),
        cmocka_unit_test(a_line_search_that_finds_no_lower_energy_returns_to_its_start),
        cmocka_unit_test(every_method_pulls_overlapping_atoms_apart),
        cmocka_unit_test(precision_lists_timestep_and_columns_are_put_back),
        cmocka_unit_test(a_relaxed_box_is_at_its_pressure),
        cmocka_unit_test(the_force_on_the_cell_is_the_gradient_of_its_energy),
        cmocka_unit_test(bad_input_is_refused_by_name),
    };
    return cmocka_run_group_tests(tests, interpreter_start, interpreter_finish);
}
