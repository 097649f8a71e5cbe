#include "base/memory.h"
#include "measure/averages/schedule.h"
#include "measure/reference.h"
#include "support/check.h"
#include "support/interpreter.h"

#include <omp.h>

/* 500 atoms that move freely, so that threads change nothing but the sums. */
#define GAS                                                                                        \
    "lattice fcc 0.8\nregion cell block 0 5 0 5 0 5\ncreate_box 1 cell\ncreate_atoms 1 box\n"      \
    "mass 1 1\npair_style zero 1\npair_coeff * *\nvelocity all create 1 5\nfix move all nve\n"     \
    "variable s equal step\ncompute layers all chunk/atom bin/1d x lower 0.5 units reduced\n"

static Interpreter *gas_with(const char *text) {
    Interpreter *interpreter = interpreter_new();
    interpreter_say(interpreter, GAS);
    interpreter_say(interpreter, text);
    return interpreter;
}

static double value_of(Interpreter *interpreter, const char *name) {
    double value = NAN;
    if (!reference_scalar(&interpreter->script.gauge, name, &value))
        fail_msg("%s", error_message());
    return value;
}

static void assert_file(const char *path, const char *expected) {
    char text[1024] = "";
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    fclose(file);
    assert_string_equal(text, expected);
}

TEST(a_set_of_samples_is_whole_and_ends_on_a_period) {
    static const struct {
        int repeat;
        int64_t now, start, first;
    } cases[] = {{1, 0, 0, 0},   {3, 0, 0, 6},   {3, 6, 0, 6},  {3, 7, 0, 16},
                 {5, 10, 0, 12}, {3, 0, 17, 16}, {1, 0, 11, 20}};
    for (int k = 0; k < COUNT_OF(cases); k++) {
        SampleSchedule schedule = {
            .every = 2, .repeat = cases[k].repeat, .period = 10, .start = cases[k].start};
        sample_schedule_restart(&schedule, cases[k].now);
        assert_int_equal(schedule.next, cases[k].first);
        for (int taken = 1; taken <= cases[k].repeat; taken++)
            assert_int_equal(sample_schedule_advance(&schedule), taken == cases[k].repeat);
        assert_int_equal(schedule.next, cases[k].first + 10);
    }
}

TEST(files_have_the_layouts_of_lammps) {
    write_file("appended", "before\n");
    Interpreter *interpreter = gas_with("fix a all ave/time 1 2 2 v_s append appended title1 T\n"
                                        "fix b all ave/time 1 2 2 v_s file b.yaml\n"
                                        "fix c all ave/correlate 2 2 4 v_s file c\n"
                                        "fix d all ave/histo 1 1 4 1 5 2 v_s start 1 file d\n"
                                        "compute types all chunk/atom type\n"
                                        "fix e all ave/chunk 1 1 2 types mass ave running "
                                        "overwrite file e\n"
                                        "run 4");
    interpreter_free(interpreter);
    assert_file("appended", "before\nT\n# TimeStep v_s\n2 1.5\n4 3.5\n");
    assert_file("b.yaml",
                "# Time-averaged data for fix b\n# TimeStep v_s\n---\n"
                "keywords: ['Step', 'v_s', ]\ndata:\n  - [2, 1.5, ]\n  - [4, 3.5, ]\n...\n");
    assert_file("c", "# Time-correlated data for fix c\n# Timestep Number-of-time-windows\n"
                     "# Index TimeDelta Ncount v_s*v_s\n0 2\n1 0 1 0\n2 2 0 0.0\n"
                     "4 2\n1 0 3 6.66667\n2 2 2 4\n");
    assert_file("d", "# Histogrammed data for fix d\n"
                     "# TimeStep Number-of-bins Total-counts Missing-counts Min-value Max-value\n"
                     "# Bin Coord Count Count/Total\n4 2 1 0 4 4\n1 2 0 0\n2 4 1 1\n");
    assert_file("e", "# Chunk-averaged data for fix e and group all\n"
                     "# Timestep Number-of-chunks Total-count\n# Chunk Ncount mass\n"
                     "4 1 1500\n  1 500 1\n");
}

TEST(a_minimisation_drops_the_set_that_it_interrupts) {
    Interpreter *interpreter = gas_with(
        "fix mean all ave/time 2 3 10 v_s ave running\nfix series all vector 5 v_s\nrun 7\n"
        "pair_style soft 1.5\npair_coeff * * 1\nminimize 0 0 10 100\nrun 13");
    assert_int_equal(interpreter->script.simulation.clock.step, 30);
    assert_near(value_of(interpreter, "f_mean"), 28, 0);
    assert_near(value_of(interpreter, "f_series[3]"), 20, 0);
    interpreter_free(interpreter);
}

TEST(reductions_take_magnitudes_and_any_number_of_inputs) {
    static const struct {
        const char *mode;
        double expected;
    } cases[] = {
        {"sumabs", 85000}, {"aveabs", 170}, {"minabs", 0.5}, {"maxabs", 399.5}, {"min", -399.5}};
    for (int k = 0; k < COUNT_OF(cases); k++) {
        char *text =
            memory_printf("variable a atom 100.5-id\ncompute a all reduce %s x y z x y z x y z v_a",
                          cases[k].mode);
        Interpreter *interpreter = gas_with(text);
        assert_near(value_of(interpreter, "c_a[10]"), cases[k].expected, 0);
        interpreter_free(interpreter);
        free(text);
    }
}

TEST(a_limit_acts_before_or_after_compression) {
    Interpreter *interpreter =
        gas_with("variable label atom 10*(id%5+1)\n"
                 "compute a all chunk/atom v_label limit 25 max compress yes\n"
                 "compute b all chunk/atom v_label compress yes limit 3 max "
                 "discard no\n"
                 "compute of_a all property/chunk a id count\n"
                 "compute of_b all property/chunk b id count\nrun 0");
    assert_near(value_of(interpreter, "c_a"), 2, 0);
    assert_near(value_of(interpreter, "c_of_a[2][1]"), 20, 0);
    assert_near(value_of(interpreter, "c_of_a[2][2]"), 100, 0);
    assert_near(value_of(interpreter, "c_b"), 3, 0);
    assert_near(value_of(interpreter, "c_of_b[3][2]"), 300, 0);
    interpreter_free(interpreter);
}

static double profile_on_threads(int threads) {
    int before = omp_get_max_threads();
    omp_set_num_threads(threads);
    Interpreter *interpreter =
        gas_with("replicate 2 1 1\nfix profile all ave/chunk 1 5 5 layers temp\nrun 5");
    double temperature = value_of(interpreter, "f_profile[1][3]");
    interpreter_free(interpreter);
    omp_set_num_threads(before);
    return temperature;
}

TEST(sums_by_chunk_repeat_on_threads) {
    double threaded = profile_on_threads(3);
    assert_near(profile_on_threads(3), threaded, 0);
    assert_near(profile_on_threads(1), threaded, 1e-13);
}

TEST(faults_name_the_offending_word) {
    static const char *const cases[][2] = {
        {"compute a all reduce summ x", "did you mean 'sum'"},
        {"compute a all reduce sum x vx replace 1 2", "needs the mode min or max"},
        {"compute a all reduce sum x inputs local", "'inputs local'"},
        {"region r block 0 1 0 1 0 1\ncompute a all reduce/region r sum x\nregion r delete\n"
         "print $(c_a)",
         "'r'"},
        {"compute a all chunk/atom molecule", "mol"},
        {"compute a all chunk/atom bin/2d x lower 1 x lower 1", "x is named twice"},
        {"compute a all chunk/atom bin/3d x lower 1e-3 y lower 1e-3 z lower 1e-3",
         "over the limit"},
        {"compute a all chunk/atom bin/sphere 0 0 0 0 4 2 pbc yes", "within half the box"},
        {"variable big atom 1e12\ncompute a all chunk/atom v_big\nprint $(c_a)", "'compress yes'"},
        {"compute a all property/chunk layers coord2", "no coord2"},
        {"compute a all reduce sum x\ncompute b all com/chunk a", "not chunk/atom"},
        {"variable a atom c_a\ncompute a all chunk/atom v_a\nprint $(c_a)", "circular"},
        {"fix a all ave/time 3 1 10 v_s", "not a multiple of Nevery"},
        {"fix a all ave/time 2 6 10 v_s", "lower Nrepeat"},
        {"fix a all ave/time 1 1 1 v_s fiel out", "unknown keyword 'fiel'"},
        {"fix a all ave/time 1 1 1 v_s off 2", "'off 2'"},
        {"fix a all ave/time 1 1 1 v_s overwrite", "needs 'ave running'"},
        {"fix a all ave/time 1 1 1 v_s format %s", "does not suit real numbers"},
        {"fix a all ave/time 1 1 1 v_s format %g%n", "one conversion"},
        {"fix a all ave/time 1 1 1 v_s file no/folder", "cannot write 'no/folder'"},
        {"fix a all ave/time 1 1 1 v_s file /dev/full", "No space left"},
        {"fix a all ave/time 1 1 1 v_s\nvariable s delete\nrun 0", "'s'"},
        {"fix a all ave/time 1 1 1 v_s\nreset_timestep 0", "fix 'a'"},
        {"fix a all ave/time 1 1 4 v_s\nfix b all vector 2 f_a\nrun 4", "not computed on step 2"},
        {"fix a all vector 1 v_s\nfix b all ave/time 1 2 2 f_a mode vector\nrun 2", "has changed"},
        {"fix a all vector 1 v_s\nrun 2\nprint $(f_a[4])", "past the end"},
        {"fix a all ave/correlate 1 9 4 v_s", "lower Nrepeat"},
        {"fix a all ave/correlate 1 2000000000 1 v_s ave running", "over the limit"},
        {"fix a all ave/histo 1 1 1 0 1 5 vx", "need 'mode vector'"},
        {"fix a all ave/histo 1 1 1 1 1 5 v_s", "no room for bins"},
        {"fix a all ave/histo/weight 1 1 1 0 1 5 v_s", "one value and its weight"},
        {"fix a all ave/atom 1 1 1 v_s\nrun 0", "not a per-atom value"},
        {"fix a all ave/chunk 1 1 1 layers vx\nuncompute layers\nrun 0", "'layers'"},
    };
    for (int k = 0; k < COUNT_OF(cases); k++) {
        Interpreter *interpreter = gas_with("");
        assert_refused(interpreter_run(interpreter, cases[k][0]), cases[k][1]);
        interpreter_free(interpreter);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_set_of_samples_is_whole_and_ends_on_a_period),
        cmocka_unit_test(files_have_the_layouts_of_lammps),
        cmocka_unit_test(a_minimisation_drops_the_set_that_it_interrupts),
        cmocka_unit_test(reductions_take_magnitudes_and_any_number_of_inputs),
        cmocka_unit_test(a_limit_acts_before_or_after_compression),
        cmocka_unit_test(sums_by_chunk_repeat_on_threads),
        cmocka_unit_test(faults_name_the_offending_word),
    };
    return cmocka_run_group_tests(tests, interpreter_start, interpreter_finish);
}
