/* cmocka, with what it must be included after, and a few more assertions. */
#pragma once

#include "base/error.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#define TEST(name) static void name(void **state __attribute__((unused)))

/* Fails on NaN too. */
#define assert_near(actual, expected, tolerance)                                                   \
    do {                                                                                           \
        double got = (actual), wanted = (expected);                                                \
        if (!(fabs(got - wanted) <= (tolerance)))                                                  \
            fail_msg("%s is %.17g, not %.17g", #actual, got, wanted);                              \
    } while (0)

/* The call returns false, with `phrase` in its message. */
#define assert_refused(call, phrase)                                                               \
    do {                                                                                           \
        assert_false(call);                                                                        \
        if (!strstr(error_message(), phrase))                                                      \
            fail_msg("'%s' does not say '%s'", error_message(), phrase);                           \
    } while (0)
