#include "accel/kernel.h"

#include "accel/profile.h"
#include "accel/threads.h"

#include <omp.h>
#include <string.h>

/* Waking the team costs about as much as this many light items. */
enum { FEWEST_ITEMS_FOR_THREADS = 512 };

static void run_on_threads(const Kernel *kernel, int count, const void *arguments, double *result) {
    int threads = omp_get_max_threads();
    double totals[threads][MOST_REDUCED_VALUES];
#pragma omp parallel for schedule(static, 1)
    for (int thread = 0; thread < threads; thread++) {
        Span span = span_of_part(count, thread, threads);
        kernel->run_range(arguments, span.first, span.end, totals[thread]);
    }
    for (int k = 0; k < kernel->width; k++) {
        result[k] = totals[0][k];
        for (int thread = 1; thread < threads; thread++)
            result[k] = reduction_combine(kernel->reduction, result[k], totals[thread][k]);
    }
}

void kernel_launch(const Kernel *kernel, Side side, int count, const void *arguments,
                   double *result) {
    if (count == 0 && kernel->width == 0)
        return;
    profile_begin(kernel->width ? ACTIVITY_REDUCTION : ACTIVITY_KERNEL, side, kernel->name);
    if (side == DEVICE)
        device()->launch(kernel, count, arguments, result);
    else if (count < FEWEST_ITEMS_FOR_THREADS || omp_get_max_threads() == 1)
        kernel->run_range(arguments, 0, count, result);
    else
        run_on_threads(kernel, count, arguments, result);
    profile_end();
}

double *kernel_mailbox(Side side) {
    static _Thread_local double host_mailbox[MOST_REDUCED_VALUES];
    return side == HOST ? host_mailbox : device()->mailbox();
}

void kernel_collect(Side side, double *results, int width) {
    if (side == DEVICE)
        device_wait();
    memcpy(results, kernel_mailbox(side), sizeof *results * (size_t)width);
}
