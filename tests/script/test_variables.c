#include "base/memory.h"
#include "base/text.h"
#include "script/syntax.h"
#include "script/variables.h"
#include "support/check.h"
#include "support/interpreter.h"
#include "support/stand_in_device.h"

#define CRYSTAL                                                                                    \
    "lattice fcc 0.8\nregion cell block 0 5 0 5 0 5\ncreate_box 1 cell\ncreate_atoms 1 box\nmass " \
    "1 1\n"
enum { CRYSTAL_ATOMS = 500 };

static Interpreter *interpreter_with(const char *text) {
    Interpreter *interpreter = interpreter_new();
    interpreter_say(interpreter, text);
    return interpreter;
}

/* The variable's text before each `next`, until it is used up. */
static void assert_sequence(const char *definition, const char *expected) {
    Interpreter *interpreter = interpreter_with(definition);
    Text seen = {0};
    char *name = "a";
    for (bool exhausted = false; !exhausted;) {
        text_append_all(&seen, interpreter_say(interpreter, "print \"$a\""));
        assert_true(variables_next(&interpreter->script, &(Words){&name, 1, 0}, &exhausted));
    }
    assert_string_equal(seen.chars, expected);
    assert_refused(interpreter_run(interpreter, "print $a"), "not defined");
    free(seen.chars);
    interpreter_free(interpreter);
}

TEST(sequences_end_and_are_then_removed) {
    write_file("values", "# comment\r\n\r\n one two # three\r\n4");
    assert_sequence("variable a index x y\nvariable a loop 9", "x\ny\n");
    assert_sequence("variable a loop 9 10 pad", "09\n10\n");
    assert_sequence("variable a loop -1 0", "-1\n0\n");
    assert_sequence("variable a uloop 2", "1\n2\n");
    assert_sequence("variable a file values", "one two\n4\n");
}

static const double *per_atom(Interpreter *interpreter, const char *name, Array *values) {
    Script *script = &interpreter->script;
    assert_true(script_variables(script).per_atom(script, name, GROUP_ALL, values));
    assert_int_equal(values->count, CRYSTAL_ATOMS);
    return array_read(values, HOST);
}

TEST(each_draw_for_an_atom_is_fresh) {
    Interpreter *interpreter =
        interpreter_with(CRYSTAL "variable even atom random(2,4,9)\n"
                                 "variable apart atom normal(1,3,9)-normal(0,4,9)");
    Array values = ARRAY_OF(double, "values");
    double first = per_atom(interpreter, "even", &values)[0], mean = 0, variance = 0;
    const double *even = per_atom(interpreter, "even", &values);
    assert_true(even[0] != first);
    for (int i = 0; i < CRYSTAL_ATOMS; i++) {
        assert_true(even[i] > 2 && even[i] < 4);
        mean += even[i] / CRYSTAL_ATOMS;
    }
    const double *apart = per_atom(interpreter, "apart", &values);
    for (int i = 0; i < CRYSTAL_ATOMS; i++)
        variance += (apart[i] - 1) * (apart[i] - 1) / CRYSTAL_ATOMS;
    /* Four standard errors. */
    assert_true(fabs(mean - 3) < 4 * sqrt(1.0 / 3 / CRYSTAL_ATOMS));
    assert_true(fabs(variance - 25) < 4 * 25 * sqrt(2.0 / CRYSTAL_ATOMS));
    array_release(&values);
    interpreter_free(interpreter);
}

/* a0 is `first`, and each further variable is twice the one before. */
static Interpreter *interpreter_with_doublings(const char *style, const char *first, int count) {
    Interpreter *interpreter = interpreter_with(CRYSTAL);
    for (int i = 0; i <= count; i++) {
        char *text = i == 0 ? memory_printf("variable a0 %s %s", style, first)
                            : memory_printf("variable a%d %s v_a%d+v_a%d", i, style, i - 1, i - 1);
        interpreter_say(interpreter, text);
        free(text);
    }
    return interpreter;
}

TEST(large_formulas_work_and_huge_ones_are_refused) {
    Interpreter *interpreter = interpreter_with_doublings("atom", "id*rmask(cell)", 50);
    assert_string_equal(interpreter_say(interpreter, "print $(v_a6[3])"), "192\n");
    assert_refused(interpreter_run(interpreter, "print $(v_a50[3])"), "operations for each value");
    interpreter_free(interpreter);
    interpreter = interpreter_with_doublings("equal", "random(0,1,1)", 50);
    assert_refused(interpreter_run(interpreter, "print ${a50}"), "more than 1000000 times");
    interpreter_free(interpreter);
}

TEST(a_fault_on_the_device_shows_by_the_end_of_the_run) {
    Interpreter *interpreter = interpreter_with(CRYSTAL "variable a atom 1/(id-7)");
    Script *script = &interpreter->script;
    Array values = ARRAY_OF(double, "values");
    assert_true(device_open(stand_in_backend(), 0));
    script->simulation.placement.atoms = DEVICE;
    script->gauge.running = true;
    assert_true(per_atom(interpreter, "a", &values)[6] == 0);
    assert_refused(variables_check(script),
                   "in variable 'a': division by zero in 1 / 0, for atom 7");
    assert_true(variables_check(script));
    array_release(&values);
    interpreter_free(interpreter);
    device_close();
}

TEST(a_text_demands_what_its_variables_use) {
    Interpreter *interpreter =
        interpreter_with("variable a equal v_b+step\nvariable b equal v_a+x[v_c]\n"
                         "variable c equal pe\nvariable f format a %g\n"
                         "variable plain equal lx+v_plain+v_undefined");
    Script *script = &interpreter->script;
    assert_int_equal(syntax_demand(script, "${plain} $(step:%g) '$a' $( $").level, TALLY_FORCES);
    assert_int_equal(syntax_demand(script, "$f").level, TALLY_ENERGY);
    assert_int_equal(syntax_demand(script, "$(1) $(2*v_b:%g)").level, TALLY_ENERGY);
    interpreter_free(interpreter);
}

TEST(faults_name_the_offending_word) {
    static const char *const refusals[][2] = {
        {"variable a loop 0", "not 0"},
        {"variable a loop 5 4", "not 4"},
        {"variable a world 1 2", "one partition"},
        {"variable a file nowhere", "nowhere"},
        {"variable a file blank", "holds no value"},
        {"variable a atomfile short", "short:2"},
        {"variable a format b %g", "'b' is not defined"},
        {"variable a vector [1,x]", "'x'"},
        {"variable a vector 2\nprint $a", "holds no vector"},
        {"variable a vector [1,2]\nprint $(v_a[3])", "v_a[3]"},
        {"variable a vector [1,2]\nprint $(v_a)", "'a' is a vector"},
        {"variable a vector [1,2]\nvariable b vector [1]\nvariable c vector v_a+v_b\nprint $c",
         "b has 1 items"},
        {"variable a vector [1,0]\nvariable b vector ln(v_a)\nprint $b", "x > 0, for item 2"},
        {"variable a vector v_a\nprint $a", "circular"},
        {"variable a atom v_a\nprint $(v_a[1])", "circular"},
        {"variable a atom x\nprint $a", "style atom"},
        {"variable a atom sqrt(499-id)\nvariable b atom 2*v_a\nprint $(v_b[1])",
         "in variable 'a': sqrt(-1) has no finite value; it needs x >= 0, for atom 500"},
        {"variable a atom exp(2*id)\nprint $(v_a[1])", "no finite value"},
        {"variable a atom stride(id,9,1)\nprint $(v_a[1])", "stride()"},
        {"print $(vx)", "'vx' is a per-atom value"},
        {"print $(gmask(all))", "'gmask' is a per-atom value"},
        {"print $(x[501])", "x[501]"},
        {"print $(x[0])", "count from 1"},
        {"print $(x[1+1])", "'1+1'"},
        {"print $(q[1])", "atom_style"},
        {"print $(c_none)", "'none'"},
        {"print $(pe)", "run 0"},
        {"print $(xcm(all))", "xcm(GROUP,x|y|z[,REGION])"},
        {"print $(xcm(all,w))", "'w'"},
        {"print $(count(all,nowhere))", "'nowhere'"},
        {"print $(gyraton(all))", "did you mean 'gyration'"},
        {"print $(sqr(2*(1+2)))", "did you mean 'sqrt'"},
        {"variable a index 1\nprint $(next(a))", "style index"}};
    write_file("blank", "# nothing\n");
    write_file("short", "2\n1 0.5\n");
    for (int i = 0; i < COUNT_OF(refusals); i++) {
        Interpreter *interpreter = interpreter_with(CRYSTAL);
        assert_refused(interpreter_run(interpreter, refusals[i][0]), refusals[i][1]);
        interpreter_free(interpreter);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sequences_end_and_are_then_removed),
        cmocka_unit_test(each_draw_for_an_atom_is_fresh),
        cmocka_unit_test(large_formulas_work_and_huge_ones_are_refused),
        cmocka_unit_test(a_fault_on_the_device_shows_by_the_end_of_the_run),
        cmocka_unit_test(a_text_demands_what_its_variables_use),
        cmocka_unit_test(faults_name_the_offending_word),
    };
    return cmocka_run_group_tests(tests, interpreter_start, interpreter_finish);
}
