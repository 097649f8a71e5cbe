#include "io/dump/dump.h"
#include "support/check.h"
#include "support/two_ions.h"

#include <unistd.h>

static TwoIons *ions;
static Dumps *dumps;

static int set_up(void **state __attribute__((unused))) {
    ions = two_ions_new();
    dumps = dumps_new();
    return 0;
}

static int tear_down(void **state __attribute__((unused))) {
    dumps_free(dumps);
    two_ions_free(ions);
    return 0;
}

static bool define(const char *command, const char *settings) {
    char modification[200];
    snprintf(modification, sizeof modification, "d %s", settings ? settings : "flush yes");
    dumps_remove(dumps, two_ions_words(ions, "d"));
    DumpSubject subject = {.gauge = &ions->gauge, .group = GROUP_ALL};
    return dumps_add(dumps, "d", subject, two_ions_words(ions, command)) &&
           dumps_modify(dumps, two_ions_words(ions, modification));
}

static bool run(int steps) {
    return dumps_finish_run(dumps, two_ions_run(ions, dumps_observer(dumps, 0), steps, false));
}

static const char *first_frame(const char *command, const char *settings) {
    assert_true(define(command, settings) && run(0));
    return two_ions_read_file(ions, "out");
}

TEST(style_atom_lists_scaled_positions_by_id) {
    assert_string_equal(first_frame("atom 1 out", NULL),
                        "ITEM: TIMESTEP\n0\nITEM: NUMBER OF ATOMS\n2\nITEM: BOX BOUNDS pp pp pp\n"
                        "0.0000000000000000e+00 1.0000000000000000e+01\n"
                        "0.0000000000000000e+00 4.0000000000000000e+00\n"
                        "0.0000000000000000e+00 5.0000000000000000e+00\n"
                        "ITEM: ATOMS id type xs ys zs\n3 1 0.1 0.5 0.6\n7 2 0.5 0.25 0.8\n");
}

TEST(a_tilted_box_is_given_by_the_upright_one_around_it) {
    Box *box = system_modify_box(&ions->simulation.system, HOST);
    box->triclinic = true;
    box->xy = 2;
    box->xz = -1;
    assert_non_null(strstr(first_frame("atom 1 out", NULL),
                           "xy xz yz pp pp pp\n-1.0000000000000000e+00 1.2000000000000000e+01 "
                           "2.0000000000000000e+00\n"));
}

TEST(custom_columns_sort_by_any_of_them) {
    const char *command = "custom 1 out id element mass q xu xsu ix vy";
    assert_string_equal(first_frame(command, "header no element Na Cl sort 4"),
                        "7 Cl 4 -1 15 1.5 1 1\n3 Na 1 1 1 0.1 0 0\n");
    assert_string_equal(first_frame("custom 1 out id y", "header no sort -2"), "3 2\n7 1\n");
}

TEST(xyz_keeps_the_spacing_of_a_line_format) {
    assert_string_equal(first_frame("xyz 1 out", "format line %s~~%.1f,%g~%g;"),
                        "2\n Atoms. Timestep: 0\n1  1.0,2 3;\n2  5.0,1 4;\n");
}

TEST(consecutive_runs_write_each_step_once) {
    ions->simulation.clock.step = 1;
    assert_true(define("xyz 2 out", "first yes") && run(3) && run(1) && run(1) && run(0));
    char steps[16] = "";
    const char *text = two_ions_read_file(ions, "out");
    while ((text = strstr(text, ": ")))
        strncat(steps, text += 2, 1);
    assert_string_equal(steps, "1246");
}

TEST(a_star_makes_a_file_for_each_frame) {
    assert_true(define("atom 5 frame.*.txt", "pad 3 delay 1") && run(5));
    assert_int_equal(access("frame.005.txt", F_OK), 0);
    assert_int_not_equal(access("frame.000.txt", F_OK), 0);
}

TEST(append_keeps_what_the_file_held) {
    first_frame("custom 1 out id", "header no");
    assert_string_equal(first_frame("custom 1 out type", "header no append yes"), "3\n7\n1\n2\n");
}

TEST(maxfiles_keeps_the_latest_files) {
    assert_true(define("atom 1 frame.*", "maxfiles 2") && run(3) && run(1));
    assert_int_not_equal(access("frame.2", F_OK), 0);
    assert_true(access("frame.3", F_OK) == 0 && access("frame.4", F_OK) == 0);
}

TEST(pbc_brings_a_stray_atom_back_in_the_frame_alone) {
    vec3 *position = array_modify(&ions->simulation.system.atoms.position, HOST);
    position[0].x = 10.5;
    assert_string_equal(first_frame("custom 1 out x ix xu", "header no pbc yes thresh x < 1"),
                        "0.5 2 20.5\n");
    assert_near(position[0].x, 10.5, 0);
}

TEST(a_failed_run_keeps_its_frames_and_its_message) {
    assert_true(define("custom 2 out id", "header no flush no"));
    assert_true(two_ions_run(ions, dumps_observer(dumps, 0), 3, false));
    assert_refused(dumps_finish_run(dumps, FAIL("lost atoms")), "lost atoms");
    assert_string_equal(two_ions_read_file(ions, "out"), "3\n7\n3\n7\n");
}

TEST(files_that_cannot_be_written_are_reported) {
    assert_refused(define("atom 1 missing/out", NULL), "missing");
    assert_refused(define("atom 1 out.bin", NULL), "drop the .bin");
    assert_refused(define("atom 2 /dev/full", NULL) && run(3), "dump d: cannot write '/dev/full'");
    assert_refused(define("dcd 1 /dev/full", NULL) && run(3), "No space");
    assert_refused(define("image 1 missing*/out.png type type", NULL), "missing");
    assert_refused(define("atom 1 /dev/full", "flush no") && run(3), "No space");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(style_atom_lists_scaled_positions_by_id, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_tilted_box_is_given_by_the_upright_one_around_it, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(custom_columns_sort_by_any_of_them, set_up, tear_down),
        cmocka_unit_test_setup_teardown(xyz_keeps_the_spacing_of_a_line_format, set_up, tear_down),
        cmocka_unit_test_setup_teardown(consecutive_runs_write_each_step_once, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_star_makes_a_file_for_each_frame, set_up, tear_down),
        cmocka_unit_test_setup_teardown(append_keeps_what_the_file_held, set_up, tear_down),
        cmocka_unit_test_setup_teardown(maxfiles_keeps_the_latest_files, set_up, tear_down),
        cmocka_unit_test_setup_teardown(pbc_brings_a_stray_atom_back_in_the_frame_alone, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(a_failed_run_keeps_its_frames_and_its_message, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(files_that_cannot_be_written_are_reported, set_up,
                                        tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
