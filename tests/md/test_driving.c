/* What the fixes of md/driving promise beyond LAMMPS's numbers, which the cases pin. */
#include "base/memory.h"
#include "support/check.h"
#include "support/interpreter.h"

/* Four atoms that do not feel each other. The first is the group `probe`. */
static const char gas[] = "atom_style charge\n"
                          "boundary p f f\n"
                          "region cell block 0 4 0 4 0 4\n"
                          "create_box 1 cell\n"
                          "create_atoms 1 single 1.1 1.3 0.9\n"
                          "create_atoms 1 single 2.5 2.1 1.7\n"
                          "create_atoms 1 single 3.1 2.9 2.2\n"
                          "create_atoms 1 single 0.7 1.9 3.0\n"
                          "mass 1 2\n"
                          "set type 1 charge 0.7\n"
                          "group probe id 1\n"
                          "group left id 1 2\n"
                          "group right id 3 4\n"
                          "thermo_modify norm no\n";

static Interpreter *new_gas(const char *more) {
    Interpreter *interpreter = interpreter_new();
    interpreter_say(interpreter, gas);
    interpreter_say(interpreter, more);
    return interpreter;
}

static double value_of(Interpreter *interpreter, const char *formula) {
    char *command = memory_printf("print $(%s:%%.17g)\n", formula);
    double value = strtod(interpreter_say(interpreter, command), NULL);
    free(command);
    return value;
}

/* After moving the probe along (1, 2, -2). */
static double energy_after(Interpreter *interpreter, double shift) {
    char *commands = memory_printf("displace_atoms probe move %.17g %.17g %.17g\nrun 0\n", shift,
                                   2 * shift, -2 * shift);
    interpreter_say(interpreter, commands);
    free(commands);
    return value_of(interpreter, "f_f");
}

TEST(each_force_is_the_gradient_of_its_energy) {
    static const char *const fixes[] = {
        "fix f all addforce 0.3 -0.2 0.5\n",
        "fix f all efield 0.3 -0.2 0.5\n",
        "fix f all gravity 2 spherical 30 70\n",
        "fix f left spring tether 5 2 NULL 3 0.4\n",
        "fix f left spring couple right 5 0.1 0.2 0.3 4\n",
        "fix f all spring/self 5 xz\n",
        "fix f all indent 10 sphere 1 1 1 1\n",
        "fix f all indent 10 cylinder x 2 2 1 side in\n",
        "fix f all indent 10 plane z 0.5 hi\n",
        "fix f all wall/lj93 ylo EDGE 1 1 2.5 zlo EDGE 2 0.9 2.5\n",
        "fix f all wall/lj126 zlo EDGE 1 1 2.5\n",
        "fix f all wall/lj1043 zlo EDGE 1 1.1 2.5\n",
        "fix f all wall/harmonic yhi EDGE 3 0 3\n",
        "fix f all wall/morse zlo EDGE 1 1.5 1.2 2.5\n",
        "fix f all wall/region cell lj93 1 1 2.5\n",
        "region ball sphere 2 2.6 1.5 2.7\nfix f all wall/region ball lj126 1 1 2.5\n",
    };
    const double shift = 1e-6;
    for (int k = 0; k < COUNT_OF(fixes); k++) {
        Interpreter *interpreter = new_gas(fixes[k]);
        energy_after(interpreter, 0.01);
        double force = value_of(interpreter, "fcm(probe,x)+2*fcm(probe,y)-2*fcm(probe,z)");
        double ahead = energy_after(interpreter, shift);
        double behind = energy_after(interpreter, -2 * shift);
        if (fabs(force) < 0.01)
            fail_msg("the probe hardly feels %s", fixes[k]);
        assert_near(force, (behind - ahead) / (2 * shift), 1e-7 * fabs(force));
        interpreter_free(interpreter);
    }
}

TEST(an_energy_that_was_put_off_is_right_on_any_step) {
    Interpreter *interpreter = new_gas("fix move all nve\n"
                                       "fix f all addforce 3 0 0\n"
                                       "variable error equal abs(f_f+3*4*xcm(all,x))\n"
                                       "fix errors all vector 1 v_error\n"
                                       "run 10\n");
    assert_near(value_of(interpreter, "max(f_errors)"), 0, 1e-12);
    interpreter_free(interpreter);
}

TEST(an_atom_that_was_behind_a_wall_between_outputs_is_named) {
    Interpreter *interpreter = new_gas("variable floor equal (step==3)\n"
                                       "fix f all wall/harmonic zlo v_floor 1 0 0.1\n");
    assert_refused(interpreter_run(interpreter, "run 10\n"),
                   "atom 1 is on or behind the zlo wall of fix f on step 3");
    interpreter_free(interpreter);
}

TEST(an_atom_that_is_made_later_is_tied_to_its_own_place) {
    Interpreter *interpreter =
        new_gas("fix f all spring/self 5\ncreate_atoms 1 single 3 3 3\nrun 0\n");
    assert_near(value_of(interpreter, "f_f"), 0, 0);
    interpreter_free(interpreter);
}

TEST(a_minimiser_balances_a_wall_against_a_load) {
    Interpreter *interpreter = new_gas("fix f probe wall/harmonic zlo EDGE 10 0 1\n"
                                       "fix load probe addforce 0 0 -4\n"
                                       "fix_modify f energy yes\n"
                                       "fix_modify load energy yes\n"
                                       "minimize 0 1e-10 100 1000\n");
    assert_near(value_of(interpreter, "z[1]"), 0.8, 1e-9);
    assert_near(value_of(interpreter, "f_f[1]"), -4, 1e-8);
    interpreter_free(interpreter);
}

TEST(bad_input_is_refused_by_name) {
    static const char *const cases[][2] = {
        {"fix f all addforce NULL 0 0\n", "NULL"},
        {"fix f all addforce 1 0 0 region nowhere\n", "nowhere"},
        {"fix f all addforce 1 0 0 energy v_e\n", "remove 'energy'"},
        {"fix f all addforce v_gone 0 0\nrun 0\n", "gone"},
        {"variable a atom x\nfix f all addforce v_a 0 0\nminimize 0 0 1 1\n", "energy v_name"},
        {"variable a atom x\nfix f all aveforce v_a 0 0\nrun 0\n", "style equal"},
        {"fix f all setforce 1 0 0\nminimize 0 0 1 1\n", "no energy"},
        {"fix f all setforce 0 0 0 region cell\nregion cell delete\nrun 0\n", "cell"},
        {"fix f all efield 1 0 0\nfix q all qeq/reaxff 1 0 10 1e-6 reaxff\nrun 0\n", "fix q"},
        {"fix f all lineforce 0 0 0\n", "length"},
        {"fix f all viscous 1 scale 2 1\n", "type"},
        {"fix f left spring couple left 1 0 0 0 0\nrun 0\n", "itself"},
        {"fix f all spring/self 1 zx\n", "zx"},
        {"fix f all momentum 10 rescale\n", "what to remove"},
        {"group none id 9\nfix f none recenter INIT INIT INIT\nrun 0\n", "no atoms"},
        {"fix f all move wiggle 1 0 0 0\n", "period"},
        {"fix f all move variable 1 NULL NULL NULL NULL NULL\n", "must be a variable"},
        {"fix f all move linear 1 0 0\nrun 1\ntimestep 1\nrun 1\n", "timestep has changed"},
        {"fix f all nve/limit 0\n", "xmax"},
        {"fix f all indent 1 units box\n", "name a shape"},
        {"fix f all heat 2 1\nrun 5\n", "too little thermal motion on step 2"},
        {"velocity all create 1 7\nfix f all heat 1 -1e6\nrun 1\n", "too little thermal motion"},
        {"velocity all create 1 7\nfix f probe ehex 1 1\nrun 1\n", "too little thermal motion"},
        {"fix f all ehex 1 1 constrain\n", "constrain"},
        {"fix f all thermal/conductivity 1 z 5\n", "must be even"},
        {"fix f all viscosity 1 x z 4 swap 1000000\n", "10000"},
        {"fix f all wall/reflect xlo EDGE\n", "periodic"},
        {"fix f all wall/reflect zlo EDGE zlo 1\n", "twice"},
        {"fix f all wall/lj93 units box\n", "at least one face"},
        {"fix f all wall/lj93 zlo EDGE 1 1 2.5 fld yes\n", "fld yes"},
        {"fix f all wall/region cell colloid 1 1 2.5\n", "colloid"},
        {"region r sphere 2 2 2 1.642\nfix f all wall/region r lj93 1 1 2\nrun 0\n", "atom 4"},
    };
    for (int k = 0; k < COUNT_OF(cases); k++) {
        Interpreter *interpreter = new_gas("");
        assert_refused(interpreter_run(interpreter, cases[k][0]), cases[k][1]);
        interpreter_free(interpreter);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_force_is_the_gradient_of_its_energy),
        cmocka_unit_test(an_energy_that_was_put_off_is_right_on_any_step),
        cmocka_unit_test(an_atom_that_was_behind_a_wall_between_outputs_is_named),
        cmocka_unit_test(an_atom_that_is_made_later_is_tied_to_its_own_place),
        cmocka_unit_test(a_minimiser_balances_a_wall_against_a_load),
        cmocka_unit_test(bad_input_is_refused_by_name),
    };
    return cmocka_run_group_tests(tests, interpreter_start, interpreter_finish);
}
