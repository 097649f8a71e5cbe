#include "accel/exact_sum_kernels.h"

void exact_sums_add_to(Side side, int count, const ExactSum *sums, double *totals) {
    add_exact_sum_launch(side, count, &(AddExactSumArgs){sums, totals});
}
