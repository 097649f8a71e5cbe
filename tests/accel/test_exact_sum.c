#include "accel/exact_sum.h"
#include "base/memory.h"
#include "support/target.h"

enum { VALUES = 10007 }; /* a prime, so that any stride visits them all */

static double value_of(int item, double unit) {
    return unit * sin(item) * exp2(item % 41 - 30);
}

static double sum_by_stride(int stride, double unit) {
    ExactSum sum = {0};
    for (int k = 0; k < VALUES; k++)
        exact_sum_add(&sum, value_of(k * stride % VALUES, unit), unit);
    return exact_sum_value(sum);
}

TEST(a_sum_is_accurate_and_has_the_same_bits_in_any_order) {
    static const double units[] = {1, 332.06371, 2.3e-18};
    for (int u = 0; u < COUNT_OF(units); u++) {
        long double expected = 0;
        for (int k = 0; k < VALUES; k++)
            expected += value_of(k, units[u]);
        double first = sum_by_stride(1, units[u]);
        assert_true(fabsl(first - expected) <= 4e-16 * fabsl(expected));
        for (int stride = 2; stride < 40; stride++)
            assert_true(sum_by_stride(stride, units[u]) == first);
    }
}

TEST(huge_values_and_nan_are_not_lost) {
    ExactSum sum = {0};
    exact_sum_add(&sum, 3e40, 1);
    exact_sum_add(&sum, -1e40, 1);
    assert_true(fabs(exact_sum_value(sum) / 2e40 - 1) < 1e-15);
    exact_sum_add(&sum, NAN, 1);
    assert_true(isnan(exact_sum_value(sum)));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sum_is_accurate_and_has_the_same_bits_in_any_order),
        cmocka_unit_test(huge_values_and_nan_are_not_lost),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
