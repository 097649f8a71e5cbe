#include "support/check.h"
#include "support/interpreter.h"

#include "io/links.h"

#include <stdlib.h>

/* Water across a face of the box, and a hydrogen molecule. Nothing moves. */
#define GAS                                                                                        \
    "units real\natom_style charge\nregion r block 0 20 0 20 0 20\ncreate_box 3 r\nmass * 1\n"     \
    "create_atoms 1 single 0.2 5 5\ncreate_atoms 2 single 19.25 5 5\n"                             \
    "create_atoms 3 single 0.45 5.9 5\ncreate_atoms 2 single 9 9 9\n"                              \
    "create_atoms 2 single 9.75 9 9\n"                                                             \
    "pair_style reaxff NULL checkqeq no\npair_coeff * * ffield.reax.cho O H H\n"

/* Runs the script, and compares the file `species` with single spaces between its words. */
static void assert_species(const char *script, const char *expected) {
    char text[1024] = "", word[64];
    assert_true(interpreter_run_fresh(script));
    FILE *file = fopen("species", "r");
    assert_non_null(file);
    while (fscanf(file, "%63s", word) == 1)
        if (!strstr("# Timestep No_Moles No_Specs", word))
            snprintf(text + strlen(text), sizeof text - strlen(text), " %s", word);
    fclose(file);
    assert_string_equal(text + 1, expected);
}

TEST(formulas_lead_with_c_h_o_n_and_join_the_types_of_an_element) {
    assert_species(GAS "fix s all reax/c/species 1 1 1 species\nrun 0", "H2O H2 0 2 2 1 1");
    assert_species(GAS "fix s all reaxff/species 1 1 1 species element Zn Al C\nrun 0",
                   "CZnAl Al2 0 2 2 1 1");
}

/* The hydrogen's bond, of an order near 0.95, is there on one of the first frame's three samples
 * and on none of the second's. */
#define SPLIT "run 2\nset atom 5 x 15\nrun 10"

TEST(bond_orders_are_averaged_over_full_frames) {
    assert_species(GAS "fix s all reaxff/species 2 3 6 species\n" SPLIT,
                   "H2O H2 6 2 2 1 1 H2O H 12 3 2 1 2");
    assert_species(GAS "fix s all reaxff/species 2 3 6 species cutoff * 2 0.4\n" SPLIT,
                   "H2O H 6 3 2 1 2 H2O H 12 3 2 1 2");
}

TEST(bad_settings_are_named) {
    assert_refused(interpreter_run_fresh(GAS "fix s all reaxff/species 2 4 6 species"), "exceed");
    assert_refused(interpreter_run_fresh(GAS "fix s all reaxff/species 1 1 1 species delete d"),
                   "'delete'");
    assert_refused(interpreter_run_fresh(GAS "fix b all reaxff/bonds 1 b\npair_style none\nrun 0"),
                   "needs pair style reaxff");
}

TEST(sums_of_links_survive_growth) {
    enum { ATOMS = 1000 };
    LinkSums sums = {0};
    Atoms atoms;
    atoms_init(&atoms);
    atoms_append(&atoms, ATOMS);
    int64_t *ids = array_modify(&atoms.id, HOST);
    for (int i = 0; i < ATOMS; i++)
        ids[i] = i + 1;
    for (int pass = 1; pass <= 2; pass++)
        for (int id = ATOMS; id >= 1; id--)
            link_sums_add(&sums, (Link){id, id + 1, pass * id});
    Links links = link_sums_collect(&sums, &atoms, comm_alone());
    assert_int_equal(links.count, ATOMS);
    for (int k = 0; k < ATOMS; k++)
        assert_near(links.at[k].order, 3 * (k + 1), 0);
    free(links.at);
    atoms_release(&atoms);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(formulas_lead_with_c_h_o_n_and_join_the_types_of_an_element),
        cmocka_unit_test(bond_orders_are_averaged_over_full_frames),
        cmocka_unit_test(bad_settings_are_named),
        cmocka_unit_test(sums_of_links_survive_growth),
    };
    return cmocka_run_group_tests(tests, interpreter_start, interpreter_finish);
}
