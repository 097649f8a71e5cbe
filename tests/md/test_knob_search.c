/* The search, on made-up machines whose step times follow a formula. */
#include "md/knob_search.h"
#include "support/check.h"

/* Seconds at the script's settings: a cutoff of 10 and a skin of 2. */
typedef struct {
    double pair, kspace, rebuild;
    double host_factor;   /* how much slower the cpu mode is */
    double atomic_factor; /* how much slower kspace is with atomic spreading */
    double slow_scale;    /* a Coulomb scale at which kspace takes three times as long */
} Machine;

static Trial try_on(Machine machine, Knobs knobs) {
    double cutoff = 10 * knobs.coulomb_scale, growth = pow((cutoff + knobs.skin) / 12, 3);
    double speed = knobs.mode == MODE_CPU ? machine.host_factor : 1;
    Trial trial = {.knobs = knobs,
                   .cutoff = cutoff,
                   .pair = speed * machine.pair * growth,
                   .kspace = speed * machine.kspace / pow(knobs.coulomb_scale, 3),
                   .rebuild = speed * machine.rebuild * growth * 2 / knobs.skin};
    if (knobs.coulomb_scale == machine.slow_scale)
        trial.kspace *= 3;
    if (knobs.spreading == SPREAD_ATOMIC)
        trial.kspace *= machine.atomic_factor;
    if (knobs.mode == MODE_REVERSE_OFFLOAD)
        trial.kspace = fmax(trial.kspace - trial.pair, 0);
    trial.step = trial.pair + trial.kspace + trial.rebuild;
    return trial;
}

static KnobSearch search_on(Machine machine, SearchScope scope, Mode mode) {
    KnobSearch search = {.scope = scope};
    Knobs knobs = {.mode = mode, .skin = 2, .coulomb_scale = 1};
    for (Trial trial = try_on(machine, knobs); knob_search_next(&search, &trial, &knobs);) {
        assert_true(search.trials < 12);
        trial = try_on(machine, knobs);
    }
    return search;
}

static const SearchScope cutoff_only = {.largest_coulomb_scale = 2.5, .mesh = {{108, 108, 108}}};

TEST(the_cutoff_grows_until_the_two_sides_balance) {
    Machine machine = {.pair = 1e-3, .kspace = 10e-3};
    Trial best = search_on(machine, cutoff_only, MODE_REVERSE_OFFLOAD).best;
    assert_near(best.knobs.coulomb_scale, 1.5, 0.1);
    assert_near(remainder(108 / best.knobs.coulomb_scale, 1), 0, 1e-9);
}

TEST(one_slow_try_does_not_end_the_search_while_the_host_lags) {
    Machine machine = {.pair = 1e-3, .kspace = 10e-3, .slow_scale = 1.2};
    assert_near(search_on(machine, cutoff_only, MODE_REVERSE_OFFLOAD).best.knobs.coulomb_scale, 1.5,
                0.1);
}

TEST(the_cutoff_keeps_within_its_limit) {
    SearchScope scope = cutoff_only;
    scope.largest_coulomb_scale = 1.3;
    Machine machine = {.pair = 1e-3, .kspace = 100e-3};
    assert_near(search_on(machine, scope, MODE_REVERSE_OFFLOAD).best.knobs.coulomb_scale, 1.2,
                1e-9);
}

TEST(nothing_is_tried_that_cannot_pay) {
    SearchScope scope = cutoff_only;
    scope.mode = scope.skin = scope.spreading = true;
    Machine machine = {.pair = 10e-3, .kspace = 1e-3, .rebuild = 7e-3, .host_factor = 50};
    assert_int_equal(search_on(machine, scope, MODE_HOMOGENEOUS).trials, 1);
}

TEST(the_skin_follows_the_cost_of_rebuilds) {
    SearchScope scope = {.skin = true};
    Machine cheap = {.pair = 1e-3, .rebuild = 1e-5}, dear = {.pair = 1e-3, .rebuild = 1e-2};
    assert_true(search_on(cheap, scope, MODE_HOMOGENEOUS).best.knobs.skin < 1);
    assert_true(search_on(dear, scope, MODE_HOMOGENEOUS).best.knobs.skin > 2);
}

TEST(the_faster_mode_and_spreading_form_are_kept) {
    SearchScope scope = {.mode = true, .is_small = true, .spreading = true};
    Machine machine = {.pair = 1e-4, .kspace = 1e-4, .host_factor = 0.5, .atomic_factor = 0.5};
    assert_int_equal(search_on(machine, scope, MODE_HOMOGENEOUS).best.knobs.mode, MODE_CPU);
    machine.host_factor = 2;
    Knobs knobs = search_on(machine, scope, MODE_CPU).best.knobs;
    assert_int_equal(knobs.mode, MODE_HOMOGENEOUS);
    assert_int_equal(knobs.spreading, SPREAD_ATOMIC);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_cutoff_grows_until_the_two_sides_balance),
        cmocka_unit_test(one_slow_try_does_not_end_the_search_while_the_host_lags),
        cmocka_unit_test(the_cutoff_keeps_within_its_limit),
        cmocka_unit_test(nothing_is_tried_that_cannot_pay),
        cmocka_unit_test(the_skin_follows_the_cost_of_rebuilds),
        cmocka_unit_test(the_faster_mode_and_spreading_form_are_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
