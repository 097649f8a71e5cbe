/* A test of one of an atom's properties, as in `dump_modify thresh`. */
#pragma once

#include "measure/atom_properties.h"

typedef enum {
    THRESHOLD_BELOW,
    THRESHOLD_AT_MOST,
    THRESHOLD_ABOVE,
    THRESHOLD_AT_LEAST,
    THRESHOLD_EQUAL,
    THRESHOLD_UNEQUAL,
    THRESHOLD_EITHER_OR, /* exactly one of the two is 0 */
} ThresholdTest;

typedef struct {
    AtomProperty property;
    ThresholdTest test;
    double value;
} Threshold;

PHYSICS bool threshold_passes(double actual, ThresholdTest test, double value) {
    switch (test) {
    case THRESHOLD_BELOW:
        return actual < value;
    case THRESHOLD_AT_MOST:
        return actual <= value;
    case THRESHOLD_ABOVE:
        return actual > value;
    case THRESHOLD_AT_LEAST:
        return actual >= value;
    case THRESHOLD_EQUAL:
        return actual == value;
    case THRESHOLD_UNEQUAL:
        return actual != value;
    case THRESHOLD_EITHER_OR:
        return (actual == 0) != (value == 0);
    }
    return false;
}
