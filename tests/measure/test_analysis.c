#include "support/check.h"
#include "support/interpreter.h"

#include "base/memory.h"

#define CRYSTAL(lattice, cells)                                                                    \
    "lattice " lattice " 1\nregion r block 0 " cells " 0 " cells " 0 " cells "\n"                  \
    "create_box 2 r\ncreate_atoms 1 box\nmass * 1\npair_style lj/cut 2\npair_coeff * * 1 1\n"

/* Runs the script, and evaluates a formula afterwards. */
static double value_after(const char *script, const char *formula) {
    Interpreter *interpreter = interpreter_new();
    interpreter_say(interpreter, script);
    char *command = memory_printf("print \"value $(%s:%%.17g)\"", formula);
    const char *said = strstr(interpreter_say(interpreter, command), "value ");
    assert_non_null(said);
    double value = strtod(said + strlen("value "), NULL);
    free(command);
    interpreter_free(interpreter);
    return value;
}

TEST(a_perfect_bcc_crystal_is_recognised_even_in_one_cell) {
    const char *script = CRYSTAL("bcc", "1") "compute n all cna/atom 1.5\n"
                                             "compute c all centro/atom bcc axes yes\n"
                                             "compute z all coord/atom cutoff 1.5\n"
                                             "compute m all reduce ave c_n c_c[1] c_z\n"
                                             "compute a all reduce sumsq c_c[2*10]\nrun 0";
    assert_near(value_after(script, "c_m[1]"), 3, 0);
    assert_near(value_after(script, "c_m[2]"), 0, 1e-20);
    assert_near(value_after(script, "c_m[3]"), 14, 0);
    assert_near(value_after(script, "sum(c_a)"), 2 * 3, 1e-12);
}

TEST(the_centre_of_an_icosahedron_is_recognised) {
    const char *script = "region r block -9 9 -9 9 -9 9\ncreate_box 1 r\n"
                         "create_atoms 1 single 0 0 0\nvariable g equal (1+sqrt(5))/2\n"
                         "variable s index 1 -1\nlabel s\nvariable t index $g -$g\nlabel t\n"
                         "create_atoms 1 single 0 $s $t\ncreate_atoms 1 single $s $t 0\n"
                         "create_atoms 1 single $t 0 $s\n"
                         "next t\njump SELF t\nnext s\njump SELF s\n"
                         "compute n all cna/atom 2.2\ncompute m all reduce min c_n";
    assert_near(value_after(script, "c_m"), 4, 0);
}

TEST(neighbours_are_found_in_a_box_that_is_nearly_empty) {
    const char *script =
        "region r block 0 1e5 0 1e5 0 1e5\ncreate_box 1 r\n"
        "create_atoms 1 single 0.4 5 5\ncreate_atoms 1 single 99999.6 5 5\n"
        "create_atoms 1 single 5e4 5e4 5e4\ncreate_atoms 1 single 5e4 5e4 50000.9\n"
        "create_atoms 1 single 7e4 2e4 3e4\n"
        "compute z all coord/atom cutoff 1\ncompute m all reduce sum c_z";
    assert_near(value_after(script, "c_m"), 4, 0);
}

TEST(a_cutoff_too_short_to_invert_finds_no_neighbours) {
    const char *script = CRYSTAL("sc", "2") "compute z all coord/atom cutoff 5e-324\n"
                                            "compute m all reduce sum c_z";
    assert_near(value_after(script, "c_m"), 0, 0);
}

TEST(an_atom_that_is_made_later_starts_from_where_it_is) {
    const char *script = CRYSTAL("sc", "2") "compute d all msd\n"
                                            "displace_atoms all move 3 0 0 units box\n"
                                            "create_atoms 1 single 0.5 0.5 0.5\nrun 0";
    assert_near(value_after(script, "c_d[4]"), 9 * 8 / 9.0, 1e-12);
}

TEST(bad_input_is_named) {
    static const char *const faults[][2] = {
        {"compute x all rdf 0", "the number of bins"},
        {"compute x all rdf 10 1", "type"},
        {"compute x all rdf 10 1 3", "3"},
        {"compute x all rdf 9000000 1 1 1 2", "limit"},
        {"compute x all rdf 10 cutoff 1e4\nprint $(c_x[1][1])", "shorter"},
        {"compute x all rdf 10\nprint $(c_x[1][1])", "run 0"},
        {"compute x all coord/atom orientorder y 0.5", "orientorder"},
        {"compute x all coord/atom cutoff 1 group nobody", "nobody"},
        {"compute x all centro/atom 7", "even"},
        {"compute x all centro/atom hcp", "hcp"},
        {"compute x all msd drift yes", "drift"},
        {"compute x all displace/atom refresh v", "refresh"},
        {"compute x all property/atom radius", "radius"},
        {"compute x all property/atom element", "not a number"},
        {"compute x all stress/atom hot", "hot"},
        {"compute k all ke/atom\ncompute x all heat/flux k k k", "pe/atom is needed"},
        {"compute x all pe/atom\ncompute m all reduce sum c_x\nprint $(c_m)", "run 0"},
        {"compute x all pe/atom\ncompute m all reduce sum c_x\nrun 0\n"
         "create_atoms 1 single 0.5 0.5 0.5\nprint $(c_m)",
         "run 0"}};
    for (int k = 0; k < COUNT_OF(faults); k++) {
        Interpreter *interpreter = interpreter_new();
        interpreter_say(interpreter, CRYSTAL("sc", "2"));
        assert_refused(interpreter_run(interpreter, faults[k][0]), faults[k][1]);
        interpreter_free(interpreter);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_perfect_bcc_crystal_is_recognised_even_in_one_cell),
        cmocka_unit_test(the_centre_of_an_icosahedron_is_recognised),
        cmocka_unit_test(neighbours_are_found_in_a_box_that_is_nearly_empty),
        cmocka_unit_test(a_cutoff_too_short_to_invert_finds_no_neighbours),
        cmocka_unit_test(an_atom_that_is_made_later_starts_from_where_it_is),
        cmocka_unit_test(bad_input_is_named),
    };
    return cmocka_run_group_tests(tests, interpreter_start, interpreter_finish);
}
