#include "pair/term.h"
#include "support/check.h"
#include "support/random_box.h"

static RandomBox *three_types(const char *style) {
    RandomBoxShape shape = {.dimension = 3, .type_count = 3, .sites = {{2, 2, 2}}, .spacing = 2};
    RandomBox *box = random_box_new(shape, HOST, PRECISION_DOUBLE);
    assert_true(random_box_pair_command(box, style));
    return box;
}

static void assert_coefficients(RandomBox *box, int type_i, int type_j, const char *expected) {
    char text[100] = "";
    FILE *file = fmemopen(text, sizeof text, "w");
    assert_true(pair_print_coefficients(box->simulation.pair, type_i, type_j, true, file));
    fclose(file);
    assert_string_equal(text, expected);
}

TEST(unlike_types_mix_unless_they_are_given) {
    RandomBox *box = three_types("pair_style lj/cut 4");
    assert_true(random_box_pair_command(box, "pair_coeff 1 1 1 1"));
    assert_true(random_box_pair_command(box, "pair_coeff 2* 2* 4 9 16"));
    assert_true(random_box_pair_command(box, "pair_coeff 3 1 7 7"));
    assert_coefficients(box, 1, 2, " 2 3 8");
    assert_coefficients(box, 1, 3, " 7 7 4");
    assert_true(random_box_pair_command(box, "pair_modify mix arithmetic"));
    assert_coefficients(box, 2, 1, " 2 5 10");
    random_box_free(box);
}

TEST(naming_the_style_again_keeps_coefficients_and_resets_cutoffs) {
    RandomBox *box = three_types("pair_style lj/cut/coul/cut 4");
    assert_true(random_box_pair_command(box, "pair_coeff * * 1 2 3"));
    assert_coefficients(box, 3, 3, " 1 2 3");
    assert_true(random_box_pair_command(box, "pair_style lj/cut/coul/cut 5 6"));
    assert_coefficients(box, 3, 3, " 1 2 5 6");
    random_box_free(box);
}

TEST(missing_coefficients_are_named) {
    PairNeeds needs;
    RandomBox *box = three_types("pair_style buck 4");
    Simulation *simulation = &box->simulation;
    assert_refused(pair_check(simulation->pair, &(PairRun){.system = &simulation->system}, &needs),
                   "types 1 and 1");
    assert_true(random_box_pair_command(box, "pair_coeff *2 *2 1 1 1"));
    assert_true(random_box_pair_command(box, "pair_coeff 3 3 1 1 1"));
    assert_refused(pair_check(simulation->pair, &(PairRun){.system = &simulation->system}, &needs),
                   "does not mix");
    random_box_free(box);
}

TEST(bad_words_are_named) {
    RandomBox *box = three_types("pair_style buck 4");
    assert_refused(random_box_pair_command(box, "pair_style lj/cutt 1"), "did you mean 'lj/cut'");
    assert_refused(random_box_pair_command(box, "pair_coeff 1 4 1 1 1"), "not within 1 to 3");
    assert_refused(random_box_pair_command(box, "pair_coeff 1 1 1 0 1"), "rho must be greater");
    assert_refused(random_box_pair_command(box, "pair_coeff 1 1 1 1"), "missing C");
    assert_refused(random_box_pair_command(box, "pair_coeff 1 1 1 1 1 2 3"), "unexpected word '3'");
    assert_refused(random_box_pair_command(box, "pair_modify mix harmonic"), "geometric");
    random_box_free(box);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(unlike_types_mix_unless_they_are_given),
        cmocka_unit_test(naming_the_style_again_keeps_coefficients_and_resets_cutoffs),
        cmocka_unit_test(missing_coefficients_are_named),
        cmocka_unit_test(bad_words_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
