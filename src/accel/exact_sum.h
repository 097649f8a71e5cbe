/* Sums that many items add to at once, and whose bits do not depend on the order.
 *
 * A value is split into whole multiples of two quanta, and each piece is added atomically to a
 * double. Such additions round nothing, so they commute (Demmel and Nguyen, IEEE Trans. Comput. 64,
 * 2060). The caller names a `unit`, the same for all that goes into one sum. Values keep 2^-58 of
 * it. Beyond 2^27 units a sum stays right, but may differ in its last bits from run to run. */
#pragma once

#include "accel/array.h"
#include "accel/atomic.h"

typedef struct {
    double high, low;
} ExactSum;

PHYSICS double round_to_quantum(double value, double quantum) {
    double shift = 0x1.8p52 * quantum;
    return (value + shift) - shift;
}

PHYSICS void exact_sum_add(ExactSum *sum, double value, double unit) {
    double high = round_to_quantum(value, 0x1p-24 * unit);
    atomic_add(&sum->high, high);
    atomic_add(&sum->low, round_to_quantum(value - high, 0x1p-58 * unit));
}

PHYSICS double exact_sum_value(ExactSum sum) {
    return sum.high + sum.low;
}

/* Adds the values of `count` sums to as many doubles. */
void exact_sums_add_to(Side side, int count, const ExactSum *sums, double *totals);
