#include "support/check.h"
#include "support/interpreter.h"

#include "base/memory.h"
#include "base/text.h"
#include "pair/reaxff/style.h"

#include <glob.h>

#define BOX "units real\natom_style charge\nregion r block 0 9 0 9 0 9\ncreate_box 3 r\n"

/* Two made-up elements. The entries begin on line 55. */
static const char elements[] = "2 ! elements\nlegend\nlegend\nlegend\n"
                               "Aa 1 4 12 2 0.1 0.5 1 4\n9 2 3 0 0 5 7 2\n"
                               "1 0 0 4 9 1 0 0\n-2 2 0 4 2 0 0 0\n"
                               "Bb 2 2 40 8 0.4 2 -1 6\n4 8 3 0 0 8 9 1\n"
                               "-1 0 0 1 4 9 0 0\n-3 2 0 5 2 0 0 0\n";
static const char entries[] = "1 ! bonds\nlegend\n"
                              "2 1 100 50 0 -0.5 -0.4 1 30 0.4\n0.4 -0.1 9 1 -0.07 6\n"
                              "1\n1 2 0.3 -1 -1 1.25 -1 -1\n"
                              "4\n1 1 2 60 10 1 0 1 0 1\n2 1 1 70 20 1 0 1 0 1\n"
                              "2 2 2 80 0 1 0 1 5 1\n1 3 1 90 30 1 0 1 0 1\n"
                              "3\n1 1 2 2 1 0 0 0 0\n0 1 2 0 2 0 0 0 0\n2 2 1 0 3 0 0 0 0\n"
                              "1\n1 2 2 2.1 -4 1.5 19\n";

/* Writes the file `ffield`, in which the first `old` becomes `new`. */
static void write_ffield(const char *old, const char *new) {
    Text text = {0};
    text_append_all(&text, "A title\n39 ! general\n");
    for (int number = 1; number <= 39; number++)
        text_append_all(&text, number == 13 ? "10\n" : "0.1\n");
    text_append_all(&text, elements);
    text_append_all(&text, "\n");
    text_append_all(&text, entries);
    const char *at = strstr(text.chars, old);
    assert_non_null(at);
    char *changed =
        memory_printf("%.*s%s%s", (int)(at - text.chars), text.chars, new, at + strlen(old));
    write_file("ffield", changed);
    free(changed);
    free(text.chars);
}

static bool load(const char *old, const char *new) {
    write_ffield(old, new);
    return interpreter_run_fresh(BOX "pair_style reaxff NULL\npair_coeff * * ffield Aa Bb NULL");
}

/* Types 0 and 1 are Bb and Aa, the file's elements in reverse. */
static const ReaxModel *made_up_model(Interpreter *interpreter) {
    write_ffield("", "");
    interpreter_say(interpreter, BOX "pair_style reax/c NULL\npair_coeff * * ffield bB 1 NULL");
    return reax_model_of(interpreter->script.simulation.pair);
}

TEST(pairs_are_mixed_and_then_overridden) {
    Interpreter *interpreter = interpreter_new();
    const ReaxModel *model = made_up_model(interpreter);
    const ReaxBond *bond = &model->bonds[reax_pair_index(3, 1, 0)];
    const ReaxNonbonded *nonbonded = &model->nonbonded[reax_pair_index(3, 0, 1)];
    assert_string_equal(model->types[1].name, "Aa");
    assert_near(model->types[1].valence_boc, 3, 0);
    assert_near(model->types[0].valence_boc, 5, 0);
    assert_true(bond->has_sigma && !bond->has_pi && !bond->corrects_overcoordination);
    assert_near(bond->r_sigma, 1.25, 0);
    assert_near(bond->p_boc3, 6, 0);
    assert_near(nonbonded->depth, 0.3, 0);
    assert_near(nonbonded->r_vdw, 8, 0);
    assert_true(model->bonds[reax_pair_index(3, 0, 0)].is_missing);
    assert_true(model->types[2].is_null && !model->bonds[reax_pair_index(3, 0, 2)].is_missing);
    interpreter_free(interpreter);
}

static double torsion_v1(const ReaxModel *model, int i, int j, int k, int l) {
    int index = model->torsion_of[reax_quadruple_index(3, i, j, k, l)];
    return index == NO_TORSION ? NAN : model->torsions[index].v1;
}

TEST(angles_add_up_named_torsions_win_and_hydrogen_bonds_have_a_direction) {
    Interpreter *interpreter = interpreter_new();
    const ReaxModel *model = made_up_model(interpreter);
    assert_int_equal(model->angle_ranges[reax_triple_index(3, 0, 1, 1)].count, 2);
    assert_int_equal(model->angle_ranges[reax_triple_index(3, 0, 0, 0)].count, 0);
    assert_near(torsion_v1(model, 0, 0, 1, 1), 1, 0);
    assert_near(torsion_v1(model, 1, 1, 0, 1), 3, 0);
    assert_true(isnan(torsion_v1(model, 1, 1, 1, 1)) && isnan(torsion_v1(model, 2, 1, 0, 1)));
    assert_true(model->types[0].is_in_torsion_axis && model->types[1].is_in_torsion_axis);
    assert_false(model->types[2].is_in_torsion_axis);
    assert_near(model->hbonds[reax_triple_index(3, 1, 0, 0)].r0, 2.1, 0);
    assert_near(model->hbonds[reax_triple_index(3, 0, 0, 1)].r0, 0, 0);
    interpreter_free(interpreter);
}

TEST(legends_and_hydrogen_bonds_may_be_left_out) {
    assert_true(load("legend\nlegend\nlegend\n", ""));
    assert_true(load("1\n1 2 2 2.1 -4 1.5 19\n", ""));
    assert_true(load("A title\n", "\nA title\n\n"));
}

TEST(a_malformed_file_names_line_section_and_field) {
    assert_refused(load("0.4 -0.1 9", "0.4 -0,1 9"), "ffield:58: bonds, entry 1 of 1: p_bo3");
    assert_refused(load("4 8 3 0 0 8 9 1", "4 8 3 0 0 8"),
                   "ffield:51: atoms, entry 2 of 2: missing eta");
    assert_refused(load("4\n1 1 2 60", "3\n1 1 2 60"), "ffield:65: torsions: an entry stands");
    assert_refused(load("1\n1 2 2 2.1", "2\n1 2 2 2.1"), "entry 2 of 2: the file ends too early");
    assert_refused(load("0 1 2 0 2", "0 0 2 0 2"), "torsions, entry 2 of 3: the second element");
    assert_refused(load("A title", "UNITS: metal"), "'units metal'");
    assert_refused(load("Bb", "Cc"), "no element 'Bb'; it has Aa Cc");
    assert_refused(load("Bb", "AA"), "both named 'Aa'");
    assert_refused(load("9 2 3", "9 0 3"), "Aa has neither shielding");
}

TEST(a_file_cut_short_anywhere_is_refused_or_read) {
    for (const char *rest = entries; *rest; rest++)
        assert_true(load(rest, "") || strstr(error_message(), "ffield:"));
}

TEST(every_force_field_of_lammps_data_loads) {
    glob_t found;
    assert_int_equal(glob("/usr/share/lammps/potentials/ffield.reax.*", 0, NULL, &found), 0);
    for (size_t k = 0; k < found.gl_pathc; k++) {
        const char *name = strrchr(found.gl_pathv[k], '/') + 1;
        char *script = memory_printf(BOX "pair_style reaxff NULL lgvdw %s\npair_coeff * * %s H O 3",
                                     strstr(name, ".lg") ? "yes" : "no", name);
        if (!interpreter_run_fresh(script))
            fail_msg("%s", error_message());
        free(script);
    }
    globfree(&found);
}

TEST(the_wrong_lgvdw_is_named) {
    assert_refused(
        interpreter_run_fresh(BOX "pair_style reaxff NULL\npair_coeff * * ffield.reax.lg C H O"),
        "add 'lgvdw yes'");
    assert_refused(interpreter_run_fresh(BOX "pair_style reaxff NULL lgvdw yes\n"
                                             "pair_coeff * * ffield.reax.cho C H O"),
                   "C_lg (for 'lgvdw yes')");
}

TEST(a_control_file_warns_of_idle_keywords_and_refuses_unknown_ones) {
    Interpreter *interpreter = interpreter_new();
    write_file("control", "traj_title a b\nhbond_cutoff 6 ! remark\natom_info 1\n");
    const char *said = interpreter_say(
        interpreter, BOX "pair_style reaxff control\npair_coeff * * ffield.reax.cho C H O");
    assert_non_null(strstr(said, "no effect: traj_title atom_info"));
    assert_near(reax_model_of(interpreter->script.simulation.pair)->control.hbond_cutoff, 6, 0);
    write_file("control", "\nhbond_cutof 6\n");
    assert_refused(interpreter_run(interpreter, "pair_style reaxff control"),
                   "control:2: unknown control keyword 'hbond_cutof'");
    interpreter_free(interpreter);
}

TEST(a_run_needs_a_force_field_and_charge_equilibration) {
    assert_refused(interpreter_run_fresh(BOX "mass * 1\npair_style reaxff NULL\nrun 0"),
                   "no force field");
    assert_refused(interpreter_run_fresh(BOX "mass * 1\npair_style reaxff NULL\n"
                                             "pair_coeff * * ffield.reax.cho C H O\nrun 0"),
                   "checkqeq no");
    assert_refused(
        interpreter_run_fresh(BOX "pair_style reaxff NULL\npair_coeff * * ffield.reax.cho C H"),
        "3 atom types but 2 elements");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pairs_are_mixed_and_then_overridden),
        cmocka_unit_test(angles_add_up_named_torsions_win_and_hydrogen_bonds_have_a_direction),
        cmocka_unit_test(legends_and_hydrogen_bonds_may_be_left_out),
        cmocka_unit_test(a_malformed_file_names_line_section_and_field),
        cmocka_unit_test(a_file_cut_short_anywhere_is_refused_or_read),
        cmocka_unit_test(every_force_field_of_lammps_data_loads),
        cmocka_unit_test(the_wrong_lgvdw_is_named),
        cmocka_unit_test(a_control_file_warns_of_idle_keywords_and_refuses_unknown_ones),
        cmocka_unit_test(a_run_needs_a_force_field_and_charge_equilibration),
    };
    return cmocka_run_group_tests(tests, interpreter_start, interpreter_finish);
}
