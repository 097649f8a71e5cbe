#include "cli/help.h"
#include "support/check.h"
#include "support/interpreter.h"

#include <stdlib.h>
#include <unistd.h>

#define GAS                                                                                        \
    "region cell block 0 9 0 9 0 9\ncreate_box 1 cell\ncreate_atoms 1 single 1 1 1\nmass 1 1\n"    \
    "velocity all set 1 0 0\nfix move all nve\n"

static void assert_prints(const char *script, const char *expected) {
    Interpreter *interpreter = interpreter_new();
    assert_string_equal(interpreter_say(interpreter, script), expected);
    interpreter_free(interpreter);
}

static void assert_says(const char *script, const char *phrase) {
    Interpreter *interpreter = interpreter_new();
    const char *said = interpreter_say(interpreter, script);
    if (!strstr(said, phrase))
        fail_msg("'%s' is not in: %s", phrase, said);
    interpreter_free(interpreter);
}

TEST(the_first_branch_that_holds_is_taken) {
    assert_prints("if 0 then 'print a' elif '1 < 2' 'print b' 'print c' else 'print d'", "b\nc\n");
    assert_prints("if 0 then 'print a' elif 0 'print b' else 'print d'", "d\n");
    assert_prints("if 1 then 'print a' elif '${undefined}' 'print b'\nif 0 then quit", "a\n");
}

TEST(a_loop_ends_by_skipping_one_jump) {
    assert_prints("variable i loop 3\nlabel top # again\nprint $i\nnext i\njump SELF top\n"
                  "jump SELF end\nprint skipped\nlabel end\nprint done",
                  "1\n2\n3\ndone\n");
}

TEST(a_jump_to_a_label_passes_over_the_rest_of_its_branch) {
    assert_prints("if 1 then 'print a' 'jump SELF end' 'print b'\nprint c\nlabel end\nprint d",
                  "a\nd\n");
}

TEST(no_formula_gives_a_negative_zero) {
    assert_prints("variable z equal -1*0\nprint '$z $(ceil(-0.2))'", "0 0\n");
}

TEST(a_jump_within_an_included_file_returns_to_the_includer) {
    write_file("first", "jump second here\nprint a");
    write_file("second", "print b\nlabel here\nprint c");
    assert_prints("include first\nprint d", "c\nd\n");
}

TEST(a_file_may_include_itself_a_few_times) {
    write_file("down", "print $n\nvariable n equal $(v_n-1)\nif '$n > 0' then 'include down'");
    assert_prints("variable n equal 2\ninclude down", "2\n1\n");
}

TEST(quit_ends_every_file_and_keeps_its_status) {
    Interpreter *interpreter = interpreter_new();
    write_file("inner", "if 1 then 'quit 3' 'print a'\nprint b");
    assert_string_equal(interpreter_say(interpreter, "include inner\nprint c"), "");
    assert_int_equal(interpreter->script.exit_status, 3);
    interpreter_free(interpreter);
}

TEST(clear_keeps_only_the_variables) {
    assert_says("variable k equal dt\nunits metal\n" GAS "run 2\nclear\n" GAS
                "print 'now $k $(step) $(atoms)'",
                "now 0.005 0 1\n");
}

TEST(a_soft_halt_skips_later_runs_until_the_timer_is_reset) {
    assert_says(GAS "variable s equal step\nfix h all halt 4 v_s > 5\nrun 100\nunfix h\nrun 100\n"
                    "timer timeout off\nrun 1\nprint 'at $s'",
                "at 9\n");
}

TEST(an_expired_timer_skips_the_run) {
    assert_says(GAS "timer timeout 0:00 every 5\nrun 100\nprint 'at $(step)'", "at 0\n");
}

TEST(timeremain_counts_down_to_the_timeout) {
    assert_prints("timer timeout 10:00:00\nprint $(ceil(timeremain/3600))\n"
                  "timer timeout off\nprint $(timeremain)",
                  "10\n0\n");
}

TEST(shell_makes_moves_and_removes) {
    assert_prints("shell mkdir a/b\nprint x file note screen no\nshell mv note a/b", "");
    assert_int_equal(access("a/b/note", F_OK), 0);
    assert_prints("shell rm a/b/note\nshell rm -f a/none\nshell rmdir a/b a", "");
    assert_int_not_equal(access("a", F_OK), 0);
    assert_says("shell rm a", "WARNING: shell rm a failed");
    assert_says("shell putenv CODE=4\nshell 'exit $CODE'", "ended with status 4");
}

TEST(a_script_that_is_only_timed_runs_no_shell_command) {
    Interpreter *interpreter = interpreter_new();
    interpreter->script.holds_run = true;
    write_file("kept", "x");
    interpreter_say(interpreter, "shell rm kept\nshell touch made");
    assert_int_equal(access("kept", F_OK), 0);
    assert_int_not_equal(access("made", F_OK), 0);
    interpreter_free(interpreter);
}

TEST(bad_control_is_named) {
    static const char *const faults[][2] = {
        {"print a\njump SELF nowhere", "in:2: 'in' has no 'label nowhere'"},
        {"jump absent", "'absent'"},
        {"if 1 < 2 then quit", "needs quotes"},
        {"if 1 then else quit", "missing a command"},
        {"shell mv one", "takes two names"},
        {"timer timeout 1:2:3:4", "H:M:S"},
        {GAS "run 10 start 5", "after the run's first step"},
        {GAS "run 10 stop 5", "before the run's last step"},
        {GAS "run 10 every 2 clear", "cleared the box"},
        {GAS "fix t all temp/berendsen 1 1 1\nrun 0\nuncompute t_temp\nrun 1", "in:10: fix t"},
        {GAS "fix p all print 0 x", "at least 1"},
        {GAS "fix h all halt 1 v_none > 0\nrun 1", "'none' is not defined"},
        {GAS "fix h all halt 2 tlimit >= 0 error hard\nrun 9", "step 2: fix h: the halt"},
        {GAS "fix h all halt 2", "usage: halt EVERY"}};
    for (size_t k = 0; k < sizeof faults / sizeof *faults; k++)
        assert_refused(interpreter_run_fresh(faults[k][0]), faults[k][1]);
}

TEST(help_tells_of_a_style_and_suggests_a_near_miss) {
    char *text = NULL;
    size_t size = 0;
    Log log = {.screen = open_memstream(&text, &size)};
    assert_true(help_print(&log, &(Words){(char *[]){"fix", "halt"}, 2, 0}));
    assert_true(help_print(&log, &(Words){(char *[]){"msd"}, 1, 0}));
    assert_refused(help_print(&log, &(Words){(char *[]){"jumpp"}, 1, 0}), "did you mean 'jump'");
    fclose(log.screen);
    assert_non_null(strstr(text, "fix ID GROUP halt EVERY"));
    assert_non_null(strstr(text, "compute ID GROUP msd"));
    free(text);
}

TEST(the_list_of_commands_gives_one_sentence_for_each) {
    char *text = NULL;
    size_t size = 0;
    Log log = {.screen = open_memstream(&text, &size)};
    assert_true(help_print(&log, &(Words){0}));
    fclose(log.screen);
    assert_non_null(strstr(text, "Names a part of space.\n"));
    free(text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_branch_that_holds_is_taken),
        cmocka_unit_test(a_loop_ends_by_skipping_one_jump),
        cmocka_unit_test(a_jump_to_a_label_passes_over_the_rest_of_its_branch),
        cmocka_unit_test(no_formula_gives_a_negative_zero),
        cmocka_unit_test(a_jump_within_an_included_file_returns_to_the_includer),
        cmocka_unit_test(a_file_may_include_itself_a_few_times),
        cmocka_unit_test(quit_ends_every_file_and_keeps_its_status),
        cmocka_unit_test(clear_keeps_only_the_variables),
        cmocka_unit_test(a_soft_halt_skips_later_runs_until_the_timer_is_reset),
        cmocka_unit_test(an_expired_timer_skips_the_run),
        cmocka_unit_test(timeremain_counts_down_to_the_timeout),
        cmocka_unit_test(shell_makes_moves_and_removes),
        cmocka_unit_test(a_script_that_is_only_timed_runs_no_shell_command),
        cmocka_unit_test(bad_control_is_named),
        cmocka_unit_test(help_tells_of_a_style_and_suggests_a_near_miss),
        cmocka_unit_test(the_list_of_commands_gives_one_sentence_for_each),
    };
    return cmocka_run_group_tests(tests, interpreter_start, interpreter_finish);
}
