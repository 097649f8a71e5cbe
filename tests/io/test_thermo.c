#include "io/thermo.h"
#include "support/check.h"
#include "support/two_ions.h"

static TwoIons *ions;
static Thermo *thermo;

static int set_up(void **state __attribute__((unused))) {
    ions = two_ions_new();
    thermo = thermo_new(&ions->gauge);
    return 0;
}

static int tear_down(void **state __attribute__((unused))) {
    thermo_free(thermo);
    two_ions_free(ions);
    return 0;
}

#define APPLY(function, text) function(thermo, two_ions_words(ions, text))

static bool run(int steps) {
    return two_ions_run(ions, thermo_observer(thermo), steps, thermo_is_per_atom(thermo));
}

/* What a run prints after the line on memory. */
static const char *table_of_run(int steps) {
    size_t start = strlen(two_ions_log(ions));
    assert_true(run(steps));
    return strchr(two_ions_log(ions) + start, '\n') + 1;
}

TEST(rows_have_the_column_widths_of_lammps) {
    assert_true(APPLY(thermo_set_style, "custom step atoms ke v_next"));
    assert_string_equal(table_of_run(0), "   Step        Atoms        KinEng         v_next    \n"
                                         "         0           2   2              1            \n");
}

TEST(rows_fall_on_multiples_and_at_both_ends) {
    assert_true(APPLY(thermo_set_style, "custom step"));
    assert_true(APPLY(thermo_modify, "format int %d every 4"));
    assert_string_equal(table_of_run(5), "   Step    \n0\n4\n5\n");
    assert_string_equal(table_of_run(7), "   Step    \n5\n8\n12\n");
}

TEST(a_variable_names_the_next_row) {
    assert_true(APPLY(thermo_set_style, "custom step"));
    assert_true(APPLY(thermo_modify, "format int %d"));
    assert_true(APPLY(thermo_set_interval, "v_next"));
    assert_string_equal(table_of_run(30), "   Step    \n0\n1\n4\n25\n30\n");
}

TEST(a_columns_format_beats_its_kinds_which_beats_the_lines) {
    assert_true(APPLY(thermo_set_style, "custom step lx ly"));
    assert_true(APPLY(thermo_modify, "format -1 %.1f format float %.2f format line %03d~~%g~%g"));
    assert_non_null(strstr(table_of_run(0), "\n000 10.00 4.0\n"));
}

TEST(multi_puts_three_named_values_on_a_line) {
    assert_true(APPLY(thermo_set_style, "custom lx ly lz vol"));
    assert_true(APPLY(thermo_modify, "line multi format float %g"));
    assert_string_equal(strchr(table_of_run(0), '\n'),
                        "\nLx       = 10 Ly       = 4 Lz       = 5 \nVolume   = 200\n");
}

TEST(standard_styles_show_the_volume_only_while_it_can_change) {
    Boundary *face = &system_modify_box(&ions->simulation.system, HOST)->boundary[2][1];
    *face = BOUNDARY_SHRINK;
    assert_non_null(strstr(table_of_run(0), "Volume"));
    *face = BOUNDARY_PERIODIC;
    assert_null(strstr(table_of_run(0), "Volume"));
}

TEST(a_new_style_resets_the_modified_settings) {
    assert_true(APPLY(thermo_modify, "lost ignore norm no"));
    assert_int_equal(ions->simulation.lost, LOST_IGNORE);
    assert_false(thermo_is_per_atom(thermo));
    assert_true(APPLY(thermo_set_style, "one"));
    assert_int_equal(ions->simulation.lost, LOST_ERROR);
    assert_true(thermo_is_per_atom(thermo));
}

TEST(bad_columns_and_formats_are_refused) {
    assert_refused(APPLY(thermo_modify, "format float %d"), "cannot show real numbers");
    assert_refused(APPLY(thermo_modify, "format 2 %s"), "cannot show real numbers");
    assert_refused(APPLY(thermo_modify, "format 7 %g"), "not within 1 to 6");
    assert_true(APPLY(thermo_modify, "format line %d~%g"));
    assert_refused(run(0), "fewer conversions");
    assert_refused(APPLY(thermo_set_style, "custom step tmep"), "tmep");
    assert_true(APPLY(thermo_set_style, "custom v_missing"));
    assert_refused(run(0), "v_missing");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(rows_have_the_column_widths_of_lammps, set_up, tear_down),
        cmocka_unit_test_setup_teardown(rows_fall_on_multiples_and_at_both_ends, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_variable_names_the_next_row, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_columns_format_beats_its_kinds_which_beats_the_lines,
                                        set_up, tear_down),
        cmocka_unit_test_setup_teardown(multi_puts_three_named_values_on_a_line, set_up, tear_down),
        cmocka_unit_test_setup_teardown(standard_styles_show_the_volume_only_while_it_can_change,
                                        set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_new_style_resets_the_modified_settings, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(bad_columns_and_formats_are_refused, set_up, tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
