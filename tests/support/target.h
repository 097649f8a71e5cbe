/* Running one test on the host, on the stand-in device and on a GPU. */
#pragma once

#include "accel/device.h"
#include "support/check.h"

typedef enum { ON_HOST, ON_STAND_IN, ON_GPU } Target;

/* Opens the target's device and returns its side. Skips the test if it needs a GPU and has none. */
Side target_open(Target target);
void target_close(Target target);

/* Defines a test whose body has the parameter `side`, with the target open. */
#define TEST_ON_TARGETS(name)                                                                      \
    static void name(Side side);                                                                   \
    static void name##_on(Target target) {                                                         \
        name(target_open(target));                                                                 \
        target_close(target);                                                                      \
    }                                                                                              \
    TEST(name##_on_host) {                                                                         \
        name##_on(ON_HOST);                                                                        \
    }                                                                                              \
    TEST(name##_on_stand_in) {                                                                     \
        name##_on(ON_STAND_IN);                                                                    \
    }                                                                                              \
    TEST(name##_on_gpu) {                                                                          \
        name##_on(ON_GPU);                                                                         \
    }                                                                                              \
    static void name(Side side)

#define ON_TARGETS(name)                                                                           \
    cmocka_unit_test(name##_on_host), cmocka_unit_test(name##_on_stand_in),                        \
        cmocka_unit_test(name##_on_gpu)
