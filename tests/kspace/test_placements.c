/* Every side, precision, instruction set and thread count gives the host's numbers in double. */
#include "support/kspace_rig.h"

#include "accel/variant.h"
#include "base/memory.h"
#include "support/stand_in_device.h"

#include <omp.h>

static const struct {
    const char *style, *modify;
    int atoms;
    bool slab;
} cases[] = {
    {"pppm 1e-5", "", 300, false},
    {"pppm 1e-5", "diff ad", 300, false},
    {"pppm 1e-5", "gewald 0.3 mesh 45 32 27 order 2", 50, false},
    {"pppm 1e-5", "gewald 0.3 mesh 15 25 64 order 3 diff ad", 50, false},
    {"pppm 1e-4", "order 4 slab 3", 51, true},
    {"pppm 1e-4", "order 6 slab 3 diff ad", 51, true},
    {"pppm 1e-5", "gewald 0.6 mesh 2 3 2 order 5", 20, false}, /* with aliases */
    {"pppm 1e-5", "gewald 0.2 mesh 3 2 5 order 7 diff ad", 20, false},
    {"pppm 1e-4", "", 2, false},
    {"ewald 1e-5", "slab 3", 512, true},
};

static void assert_cases_match_the_host(Side side, Side atom_side, void (*arrange)(bool on)) {
    for (int i = 0; i < COUNT_OF(cases); i++) {
        Charges charges = rig_random_charges(cases[i].atoms, vec3_of(10, 11, 13));
        if (cases[i].slab)
            rig_make_slab(&charges);
        else
            rig_strain(&charges, i % 2, 2, 0.2);
        LongRangeResult host = rig_run(&charges, cases[i].style, cases[i].modify);
        charges.side = side;
        charges.atom_side = atom_side;
        if (arrange)
            arrange(true);
        for (Precision p = PRECISION_MIXED; p <= PRECISION_DOUBLE; p++) {
            charges.precision = p;
            LongRangeResult result = rig_run(&charges, cases[i].style, cases[i].modify);
            rig_assert_close(&charges, &result, &host, p == PRECISION_DOUBLE ? 1e-11 : 1e-5);
            if (side == atom_side && rig_rank_count() == 1)
                assert_int_equal(result.copies, 0);
        }
        if (arrange)
            arrange(false);
    }
}

static void assert_device_matches_the_host(void) {
    assert_cases_match_the_host(DEVICE, DEVICE, NULL);
    assert_cases_match_the_host(HOST, DEVICE, NULL);
    assert_cases_match_the_host(DEVICE, HOST, NULL);
    device_close();
}

static void the_stand_in_device_matches_the_host(void **state) {
    (void)state;
    assert_true(device_open(stand_in_backend(), 0));
    assert_device_matches_the_host();
}

static void a_gpu_matches_the_host(void **state) {
    (void)state;
    if (!cuda_backend() || !device_open(cuda_backend(), 0))
        skip();
    assert_device_matches_the_host();
}

static void use_baseline(bool on) {
    setenv("DUOMD_ISA", isa_name(on ? ISA_BASELINE : ISA_AVX512), true);
}

static void use_avx2(bool on) {
    setenv("DUOMD_ISA", isa_name(on ? ISA_AVX2 : ISA_AVX512), true);
}

static void instruction_sets_agree(void **state) {
    (void)state;
    assert_cases_match_the_host(HOST, HOST, use_baseline);
    assert_cases_match_the_host(HOST, HOST, use_avx2);
}

static void use_three_threads(bool on) {
    omp_set_num_threads(on ? 3 : 1);
}

static void thread_counts_agree(void **state) {
    (void)state;
    assert_cases_match_the_host(HOST, HOST, use_three_threads);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_stand_in_device_matches_the_host),
        cmocka_unit_test(a_gpu_matches_the_host),
        cmocka_unit_test(instruction_sets_agree),
        cmocka_unit_test(thread_counts_agree),
    };
    return cmocka_run_group_tests(tests, rig_start, rig_finish);
}
