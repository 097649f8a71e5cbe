#include "accel/scalar_sum_real_kernels.h"

ScalarSum *WITH_PRECISION(scalar_sums_open)(Array *sums, size_t count, Side side) {
    if (sums->count == count)
        return array_modify(sums, side);
    array_reset(sums, count);
    return array_zero(sums, side);
}

void WITH_PRECISION(scalar_sums_take)(Array *sums, Side side, scalar *values) {
    take_sum_launch(side, (int)sums->count, &(TakeSumArgs){array_modify(sums, side), values});
}
