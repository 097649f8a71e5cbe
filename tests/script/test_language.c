#include "base/memory.h"
#include "support/check.h"
#include "support/interpreter.h"

static void assert_prints(const char *script, const char *expected) {
    Interpreter *interpreter = interpreter_new();
    assert_string_equal(interpreter_say(interpreter, script), expected);
    interpreter_free(interpreter);
}

TEST(quotes_protect_spaces_and_comment_marks) {
    assert_prints("print 'a \"b\" #c' # it's a remark\n\n  print \"it's\"", "a \"b\" #c\nit's\n");
    assert_prints("print \"\"\"one\ntwo\"\"\"", "one\ntwo\n");
}

TEST(an_ampersand_joins_lines_even_in_a_comment) {
    assert_prints("print & \r\n 'a &\nb'\n# print c &\nprint d", "a b\n");
}

TEST(variables_are_replaced_once) {
    assert_prints("variable a string 2\nvariable bb index '$a' x\nprint \"$ab ${bb} '$a'\"",
                  "2b $a '$a'\n");
    assert_prints("variable t equal 1/3\nprint '$t $(1/4) $(PI:%6.2f)'",
                  "0.333333333333333 0.25   3.14\n");
}

TEST(only_an_index_variable_keeps_its_first_definition) {
    assert_prints("variable i index 1\nvariable i index 2\n"
                  "variable e equal v_s * 2\nvariable s string 3\nvariable s string 4\n"
                  "print $i$e\nvariable i delete\nvariable i equal 5\nprint $i",
                  "18\n5\n");
}

TEST(a_variable_that_is_used_twice_is_worked_out_once) {
    Interpreter *interpreter = interpreter_new();
    interpreter_say(interpreter, "variable a0 equal 1");
    for (int i = 1; i <= 40; i++) {
        char *text = memory_printf("variable a%d equal v_a%d+v_a%d", i, i - 1, i - 1);
        interpreter_say(interpreter, text);
        free(text);
    }
    assert_string_equal(
        interpreter_say(interpreter, "print ${a40}\nvariable a0 equal 0\nprint ${a40}"),
        "1099511627776\n0\n");
    interpreter_free(interpreter);
}

TEST(print_and_log_write_files) {
    assert_prints("print 'print 1' file made screen no\nprint 'print 2' append made screen no\n"
                  "include made",
                  "1\n2\n");
    assert_prints("echo none\nlog kept\nprint 'print 3'\nlog none\nprint 4\ninclude kept",
                  "print 3\n4\n3\n");
}

TEST(an_error_names_the_innermost_file_and_line) {
    write_file("part", "print 1\n\nunits &\n reel\n");
    assert_false(interpreter_run_fresh("\ninclude part"));
    assert_string_equal(error_message(), "part:3: unknown unit style 'reel'; did you mean 'real'?");
}

TEST(faults_are_named) {
    static const char *const refusals[][2] = {
        {"\nlatice sc 1", "in:2: unknown command 'latice'; did you mean 'lattice'"},
        {"timestep", "usage: timestep DT"},
        {"timestep 1 2", "unexpected word '2'"},
        {"mass 1 1", "needs a box"},
        {"print 'a", "not closed"},
        {"print \"\"\"a\nb", "in:1: the triple quote"},
        {"print 'a'b", "followed by a space"},
        {"print $x", "'x' is not defined"},
        {"print ${x", "not closed"},
        {"print $(1:%s)", "real number"},
        {"print $(1:%g%n)", "one conversion"},
        {"variable a equal v_b\nvariable b equal v_a\nprint $a", "circular"},
        {"variable a equal 1/0\nvariable b equal v_a\nprint $b", "in:3: in variable 'a': division"},
        {"variable a string x\nprint $(v_a)", "not a number"},
        {"variable a index 1\nvariable a equal 2", "style index"},
        {"variable a python f", "'python'"},
        {"include ./in", "include itself"},
        {"include absent", "in:1: cannot open script 'absent'"},
        {"print a file /dev/full", "No space"},
        {"log /dev/full\nprint a", "log file"},
        {"neigh_modify include all\n", "'include'"},
        {"run_style respa 2 2", "'respa'"},
    };
    for (int i = 0; i < COUNT_OF(refusals); i++)
        assert_refused(interpreter_run_fresh(refusals[i][0]), refusals[i][1]);
}

TEST(time_keeps_count_when_the_timestep_changes) {
    Interpreter *interpreter = interpreter_new();
    interpreter_say(interpreter, "timestep 0.5\nreset_timestep 4\ntimestep 2\nreset_timestep 5");
    assert_near(simulation_time(&interpreter->script.simulation), 4, 0);
    interpreter_say(interpreter, "reset_timestep 0 time 7");
    assert_near(simulation_time(&interpreter->script.simulation), 7, 0);
    interpreter_free(interpreter);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quotes_protect_spaces_and_comment_marks),
        cmocka_unit_test(an_ampersand_joins_lines_even_in_a_comment),
        cmocka_unit_test(variables_are_replaced_once),
        cmocka_unit_test(only_an_index_variable_keeps_its_first_definition),
        cmocka_unit_test(a_variable_that_is_used_twice_is_worked_out_once),
        cmocka_unit_test(print_and_log_write_files),
        cmocka_unit_test(an_error_names_the_innermost_file_and_line),
        cmocka_unit_test(faults_are_named),
        cmocka_unit_test(time_keeps_count_when_the_timestep_changes),
    };
    return cmocka_run_group_tests(tests, interpreter_start, interpreter_finish);
}
