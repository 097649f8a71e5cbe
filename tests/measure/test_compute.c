#include "support/check.h"
#include "support/interpreter.h"

/* Two ions at the minimum of the Lennard-Jones potential. */
#define IONS                                                                                       \
    "atom_style charge\nregion r block 0 9 0 9 0 9\ncreate_box 1 r\nmass 1 1\n"                    \
    "create_atoms 1 single 1 1 1\ncreate_atoms 1 single 3 1 1\nset type 1 charge 1\n"              \
    "pair_style lj/cut/coul/cut 3\npair_coeff 1 1 4 $(2/2^(1/6))\n"

TEST(thermo_divides_a_pair_energy_by_the_atoms_and_formulas_do_not) {
    Interpreter *interpreter = interpreter_new();
    const char *said = interpreter_say(
        interpreter, IONS "compute both all pair lj/cut/coul/cut\n"
                          "compute vdw all pair lj/cut/coul/cut/omp evdwl\n"
                          "variable vdw equal c_vdw\nthermo_style custom c_both c_vdw v_vdw\n"
                          "thermo_modify format float %.3f\nrun 0");
    assert_non_null(strstr(said, "-1.750 -2.000 -4.000"));
    interpreter_free(interpreter);
}

TEST(a_bad_reference_is_named) {
    Interpreter *interpreter = interpreter_new();
    interpreter_say(interpreter, IONS "compute e all pair lj/cut/coul/cut\n"
                                      "compute s all stress/atom NULL");
    static const char *const faults[][2] = {
        {"thermo_style custom c_x", "no compute with the ID 'x'"},
        {"thermo_style custom c_e[1]", "takes no index"},
        {"thermo_style custom c_s[1]", "no global values"},
        {"dump d all custom 1 d c_e", "no per-atom values"},
        {"dump d all custom 1 d c_s", "needs an index from 1 to 6"},
        {"dump d all custom 1 d c_s[7]", "the index"},
        {"dump d all custom 1 d c_s[", "closing bracket"},
        {"print $(c_e)", "run 0"},
        {"compute e all pe/atom", "uncompute it first"},
        {"compute f all pe/atom ke", "'ke'"},
        {"compute f all pair reaxff", "not reaxff"},
        {"thermo_style custom c_e\nuncompute e\nrun 0", "no compute with the ID 'e'"}};
    for (size_t k = 0; k < sizeof faults / sizeof *faults; k++)
        assert_refused(interpreter_run(interpreter, faults[k][0]), faults[k][1]);
    interpreter_free(interpreter);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(thermo_divides_a_pair_energy_by_the_atoms_and_formulas_do_not),
        cmocka_unit_test(a_bad_reference_is_named),
    };
    return cmocka_run_group_tests(tests, interpreter_start, interpreter_finish);
}
