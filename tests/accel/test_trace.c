#include "accel/array.h"
#include "accel/stopwatch.h"
#include "accel/timer.h"
#include "accel/totals.h"
#include "support/target.h"

enum { ITEMS = 1000, STEPS = STOPWATCH_QUEUE + 10 };
/* How far the device's clock may be from the host's, on a machine that is busy. */
static const double CLOCK_SECONDS = 0.05;

static void take_steps(Side side, int count) {
    Array array = ARRAY_OF(int, "numbers");
    array_resize(&array, ITEMS);
    for (int step = 1; step <= count; step++) {
        profile_begin_step(step);
        profile_enter_phase("first");
        profile_enter_phase("second");
        PROFILE_KERNEL(side, "outer", array_zero(&array, side));
        array_read(&array, HOST);
        profile_end();
    }
    array_release(&array);
}

TEST_ON_TARGETS(a_step_has_what_it_launched_on_one_clock) {
    Trace *trace = trace_start(10 * STEPS);
    take_steps(side, STEPS);
    trace_stop(trace);
    for (int step = 1; step <= STEPS; step++) {
        TraceSpans found = trace_step(trace, step);
        assert_int_equal(found.count, side == HOST ? 4 : 6);
        const TraceSpan *whole = found.spans, *kernel = whole + 3, *copy = whole + 4;
        assert_string_equal(kernel->name, "outer");
        assert_int_equal(kernel->lane, side == HOST ? LANE_HOST : LANE_GPU);
        assert_int_equal(kernel->depth, 2);
        assert_true(kernel->start > whole->start - CLOCK_SECONDS && kernel->end >= kernel->start);
        assert_true(kernel->end < whole->end + CLOCK_SECONDS);
        assert_true(side == HOST || (copy->lane == LANE_COPY && copy->bytes == sizeof(int[ITEMS])));
    }
    assert_int_equal(trace_step(trace, STEPS + 1).count, 0);
    trace_free(trace);
}

TEST(a_full_trace_counts_what_it_drops) {
    Trace *trace = trace_start(6);
    take_steps(HOST, 3);
    trace_stop(trace);
    assert_int_equal(trace_spans(trace).count, 6);
    assert_int_equal(trace_dropped(trace), 6);
    trace_free(trace);
}

TEST(a_trace_outlives_the_device) {
    Trace *trace = trace_start(100);
    for (int opening = 0; opening < 2; opening++) {
        take_steps(target_open(ON_STAND_IN), 1);
        target_close(ON_STAND_IN);
    }
    trace_stop(trace);
    TraceSpans latest = trace_step(trace, 1);
    assert_true(latest.spans > trace_spans(trace).spans);
    assert_true(latest.spans[3].start >= trace_spans(trace).spans[0].end);
    trace_free(trace);
}

TEST(memory_follows_its_array_through_a_swap) {
    Totals *totals = totals_start();
    Array large = ARRAY_OF(int, "large"), empty = ARRAY_OF(int, "empty");
    array_resize(&large, ITEMS);
    array_zero(&large, HOST);
    for (int swap = 0; swap < 3; swap++)
        array_swap(&large, &empty);
    const TotalList *peaks = totals_peaks(totals);
    assert_int_equal(peaks->count, 2);
    for (int i = 0; i < peaks->count; i++)
        assert_near(peaks->items[i].bytes, (double)array_statistics().bytes[HOST], 0);
    array_release(&empty);
    totals_free(totals);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_TARGETS(a_step_has_what_it_launched_on_one_clock),
        cmocka_unit_test(a_full_trace_counts_what_it_drops),
        cmocka_unit_test(a_trace_outlives_the_device),
        cmocka_unit_test(memory_follows_its_array_through_a_swap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
