#include "base/memory.h"
#include "measure/format.h"
#include "support/check.h"

#include <float.h>
#include <stdio.h>

static const char *printed(Format format, double value) {
    static char text[LONGEST_VALUE];
    int length = format_print(&format, value, NULL, text);
    assert_int_equal(length, strlen(text));
    return text;
}

static void assert_as_printf(double value, int digits) {
    char format[16], expected[LONGEST_VALUE];
    snprintf(format, sizeof format, "%%.%dg", digits);
    snprintf(expected, sizeof expected, "%.*g", digits, value);
    assert_string_equal(printed(format_of(format), value), expected);
}

TEST(general_format_agrees_with_printf_on_random_values) {
    unsigned short seed[3] = {1, 2, 3};
    for (int trial = 0; trial < 100000; trial++)
        assert_as_printf((erand48(seed) - 0.5) * pow(10, trial % 23 - 8), 1 + trial % 14);
}

TEST(general_format_agrees_with_printf_at_ties_and_powers_of_ten) {
    const double values[] = {0, -0.0, 1, 1.5, 2.5, 1.25, 9.5, 9.999995, 1.000005, INFINITY, NAN};
    for (int v = 0; v < COUNT_OF(values); v++)
        for (int exponent = -7; exponent <= 14; exponent++)
            for (int digits = 1; digits <= 13; digits++) {
                double value = values[v] * pow(10, exponent);
                assert_as_printf(value, digits);
                assert_as_printf(nextafter(value, 0), digits);
                assert_as_printf(-nextafter(value, INFINITY), digits);
            }
}

TEST(integers_keep_64_bits_whatever_the_length_modifier) {
    assert_string_equal(printed(format_of("%d"), -5000000000.0), "-5000000000");
    assert_string_equal(printed(format_of("%d"), 0), "0");
    assert_string_equal(printed(format_of("%12ld|"), 5000000000.0), "  5000000000|");
    assert_string_equal(printed(format_of("%5.1Lf%%"), 2.5), "  2.5%");
}

TEST(round_trip_format_is_short_and_exact) {
    assert_string_equal(printed(format_round_trip(), 0.1), "0.1");
    assert_string_equal(printed(format_round_trip(), 0.1 + 0.2), "0.30000000000000004");
}

TEST(the_widest_value_fits) {
    assert_true(strlen(printed(format_of("%99.99f"), -DBL_MAX)) == 410);
}

TEST(formats_that_printf_could_misread_are_refused) {
    const char *const texts[] = {"", "plain", "%", "%%", "%n", "%p", "%*d", "%1$d", "%g%g", "%g%"};
    Format format;
    for (int t = 0; t < COUNT_OF(texts); t++)
        assert_refused(format_parse(&format, texts[t], strlen(texts[t])), "one conversion");
    assert_refused(format_parse(&format, "%100d", 5), "over 99");
    assert_refused(format_parse(&format, "%.100f", 6), "over 99");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(general_format_agrees_with_printf_on_random_values),
        cmocka_unit_test(general_format_agrees_with_printf_at_ties_and_powers_of_ten),
        cmocka_unit_test(integers_keep_64_bits_whatever_the_length_modifier),
        cmocka_unit_test(round_trip_format_is_short_and_exact),
        cmocka_unit_test(the_widest_value_fits),
        cmocka_unit_test(formats_that_printf_could_misread_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
