/* Settings and systems that the long-range sums cannot serve get a message that names the cause. */
#include "support/kspace_rig.h"

#include <string.h>

static void assert_refused(const Charges *charges, const char *style, const char *modify,
                           const char *phrase) {
    LongRangeResult result;
    assert_false(rig_try(charges, style, modify, &result));
    if (!strstr(error_message(), phrase))
        fail_msg("'%s' is not in: %s", phrase, error_message());
}

static Charges some_charges(void) {
    return rig_random_charges(10, vec3_of(10, 11, 13));
}

static void bad_words_are_named(void **state) {
    (void)state;
    Charges charges = some_charges();
    assert_refused(&charges, "msm 1e-4", "", "msm");
    assert_refused(&charges, "pppm", "", "accuracy");
    assert_refused(&charges, "pppm 0", "", "accuracy");
    assert_refused(&charges, "pppm 1e5", "", "not below 1");
    assert_refused(&charges, "pppm 1e-4 extra", "", "extra");
    assert_refused(&charges, "none", "order 4", "no kspace style");
    assert_refused(&charges, "pppm 1e-4", "splittol 1", "splittol");
    assert_refused(&charges, "pppm 1e-4", "compute maybe", "maybe");
    assert_refused(&charges, "pppm 1e-4", "order 8", "order");
    assert_refused(&charges, "pppm 1e-4", "mesh 8 0 8", "at least 2");
    assert_refused(&charges, "pppm 1e-4", "slab 0.5", "not above 1");
}

static void the_box_must_suit_the_sum(void **state) {
    (void)state;
    Charges charges = some_charges();
    assert_refused(&charges, "pppm 1e-4", "slab 3", "non-periodic z");
    rig_make_slab(&charges);
    assert_refused(&charges, "ewald 1e-4", "", "kspace_modify slab");
    charges.box.boundary[0][0] = charges.box.boundary[0][1] = BOUNDARY_SHRINK;
    assert_refused(&charges, "pppm 1e-4", "slab 3", "periodic in x and y");
    charges.box.dimension = 2;
    assert_refused(&charges, "pppm 1e-4", "", "dimension 3");
}

static void no_charge_needs_a_given_g_and_then_gives_nothing(void **state) {
    (void)state;
    Charges charges = some_charges();
    memset(charges.charge, 0, sizeof charges.charge);
    assert_refused(&charges, "pppm 1e-4", "", "no atom has a charge");
    LongRangeResult result = rig_run(&charges, "pppm 1e-4", "gewald 0.3");
    assert_non_null(strstr(result.log, "no charge"));
    assert_true(result.energy == 0 && result.force[0].x == 0);
}

static void absurd_sizes_are_refused(void **state) {
    (void)state;
    Charges charges = some_charges();
    assert_refused(&charges, "pppm 1e-4", "mesh 2000000000 8 8", "too large");
    assert_refused(&charges, "pppm 1e-4", "mesh 9000 9000 9000", "too large");
    assert_refused(&charges, "pppm 1e-30", "", "too large");
    assert_refused(&charges, "pppm 1e-30", "diff ad", "too large");
    assert_refused(&charges, "pppm 1e-7", "order 2 diff ad", "too large");
    assert_refused(&charges, "pppm 1e-4", "gewald 1e300", "too large");
    assert_refused(&charges, "ewald 1e-4", "gewald 1e6", "wave vectors");
    assert_refused(&charges, "ewald 1e-4", "kmax/ewald 2000000000 1 1", "wave vectors");
}

static void mixed_precision_warns_of_what_it_cannot_reach(void **state) {
    (void)state;
    Charges charges = some_charges();
    LongRangeResult result = rig_run(&charges, "pppm 1e-8", "order 7");
    assert_null(strstr(result.log, "WARNING"));
    charges.precision = PRECISION_MIXED;
    result = rig_run(&charges, "pppm 1e-6", "order 7");
    assert_null(strstr(result.log, "WARNING"));
    result = rig_run(&charges, "pppm 1e-8", "order 7");
    assert_non_null(strstr(result.log, "--precision double"));
    result = rig_run(&charges, "pppm 1e-6", "order 7 diff ad");
    assert_non_null(strstr(result.log, "--precision double"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_words_are_named),
        cmocka_unit_test(the_box_must_suit_the_sum),
        cmocka_unit_test(no_charge_needs_a_given_g_and_then_gives_nothing),
        cmocka_unit_test(absurd_sizes_are_refused),
        cmocka_unit_test(mixed_precision_warns_of_what_it_cannot_reach),
    };
    return cmocka_run_group_tests(tests, rig_start, rig_finish);
}
