#include "api/options.h"
#include "base/memory.h"
#include "script/syntax.h"
#include "support/check.h"

static Options options;

/* The options stay until the next call. */
static bool read_line(const char *line) {
    static char text[256];
    static Words words;
    free(words.word);
    options_release(&options);
    snprintf(text, sizeof text, "duomd %s", line);
    assert_true(syntax_split(text, &words));
    return options_read(&options, words.count, words.word);
}

TEST(the_defaults_are_those_of_lammps) {
    assert_true(read_line(""));
    assert_null(options.input);
    assert_string_equal(options.log, "log.lammps");
    assert_int_equal(options.echo, ECHO_LOG);
    assert_true(options.placement.overlap);
}

TEST(a_variable_takes_values_up_to_the_next_option) {
    assert_true(read_line("-var t -1.5 -2e3 x -v s -x -i melt.in"));
    assert_int_equal(options.variable_count, 2);
    assert_int_equal(options.variables[0].count, 4);
    assert_string_equal(options.variables[1].word[1], "-x");
    assert_string_equal(options.input, "melt.in");
}

TEST(accelerator_flags_are_passed_over) {
    assert_true(read_line("-k on g 1 -sf kk -pk gpu 1 split -1 -nc --mode=cpu --precision double "
                          "--overlap off -sc none -e both"));
    assert_int_equal(options.placement.mode, MODE_CPU);
    assert_int_equal(options.placement.precision, PRECISION_DOUBLE);
    assert_false(options.placement.overlap);
    assert_string_equal(options.screen, "none");
    assert_int_equal(options.echo, ECHO_BOTH);
}

TEST(reports_and_tuning_are_asked_for) {
    assert_true(read_line(""));
    assert_true(options.placement.tune);
    assert_true(read_line("--tune off --profile --trace t.json --json=s.json"));
    assert_false(options.placement.tune);
    assert_true(options.reports.profile);
    assert_string_equal(options.reports.trace, "t.json");
    assert_string_equal(options.reports.json, "s.json");
}

TEST(times_are_taken_as_slurm_prints_them) {
    assert_true(read_line("--time-limit 1:30"));
    assert_true(options.batch.time_limit == 90);
    assert_true(read_line("--time-limit 2-01:00:05"));
    assert_true(options.batch.time_limit == 49 * 3600 + 5);
    assert_refused(read_line("--time-limit 2-01"), "D-H:M:S");
}

TEST(faults_are_named) {
    assert_refused(read_line("-in melt.in --json melt.in"), "would overwrite 'melt.in'");
    assert_refused(read_line("--trace --profile"), "needs a file name");
    assert_refused(read_line("-partition 2x2"), "'-partition'");
    assert_refused(read_line("-in"), "-in needs a value");
    assert_refused(read_line("-var n"), "at least one value");
    assert_refused(read_line("melt.in"), "-in FILE");
    assert_refused(read_line("--mode ofload"), "did you mean 'offload'");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_defaults_are_those_of_lammps),
        cmocka_unit_test(a_variable_takes_values_up_to_the_next_option),
        cmocka_unit_test(accelerator_flags_are_passed_over),
        cmocka_unit_test(reports_and_tuning_are_asked_for),
        cmocka_unit_test(times_are_taken_as_slurm_prints_them),
        cmocka_unit_test(faults_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
