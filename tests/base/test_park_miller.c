#include "base/park_miller.h"
#include "support/check.h"

TEST(the_stream_passes_the_check_in_park_and_millers_paper) {
    assert_int_equal(park_miller_start(1, 10000).state, 1043618065);
}

TEST(gaussians_have_mean_zero_and_unit_variance) {
    enum { DRAWS = 100000 };
    ParkMiller random = park_miller_start(7, 0);
    double sum = 0, squares = 0;
    for (int i = 0; i < DRAWS; i++) {
        double drawn = park_miller_gaussian(&random);
        sum += drawn;
        squares += drawn * drawn;
    }
    assert_near(sum / DRAWS, 0, 4 / sqrt(DRAWS));
    assert_near(squares / DRAWS, 1, 4 * sqrt(2.0 / DRAWS));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_stream_passes_the_check_in_park_and_millers_paper),
        cmocka_unit_test(gaussians_have_mean_zero_and_unit_variance),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
