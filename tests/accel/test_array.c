#include "accel/sort.h"
#include "support/target.h"

static Array ones(size_t count) {
    Array array = ARRAY_OF(int, "ones");
    array_reset(&array, count);
    int *values = array_overwrite(&array, HOST);
    for (size_t i = 0; i < count; i++)
        values[i] = 1;
    return array;
}

TEST_ON_TARGETS(an_array_is_copied_only_when_it_is_stale) {
    Array array = ones(100);
    int64_t before = array_statistics().copies;
    scan_counts(side, &array);
    array_read(&array, side);
    assert_int_equal(((const int *)array_read(&array, HOST))[99], 99);
    array_read(&array, HOST);
    array_read(&array, side);
    array_overwrite(&array, HOST);
    array_overwrite(&array, side);
    assert_int_equal(array_statistics().copies - before, side == DEVICE ? 2 : 0);
    array_release(&array);
}

TEST_ON_TARGETS(growing_keeps_the_items_where_they_are) {
    Array array = ones(100);
    scan_counts(side, &array);
    int64_t before = array_statistics().copies;
    array_resize(&array, 100000);
    assert_int_equal(array_statistics().copies, before);
    int item = 0;
    array_peek(&array, 42, 1, &item);
    assert_int_equal(item, 42);
    array_release(&array);
}

TEST_ON_TARGETS(copies_stay_in_order_with_kernels_across_marks_and_pinning) {
    Array array = ones(3);
    for (int round = 1; round < 10; round++) {
        int *values = array_modify(&array, HOST);
        values[0] = round;
        values[1] = 100;
        array_prefetch(&array, side);
        if (round % 2)
            device_mark();
        scan_counts(side, &array);
        if (round % 3)
            device_mark();
        array_prefetch(&array, HOST);
        assert_int_equal(((const int *)array_read(&array, HOST))[2], round + 100);
    }
    array_release(&array);
}

TEST(the_stand_in_poisons_a_stale_copy) {
    Side side = target_open(ON_STAND_IN);
    Array array = ones(4);
    const int *stale = array_read(&array, HOST);
    array_modify(&array, side);
    assert_int_equal(stale[0], -1);
    array_release(&array);
    target_close(ON_STAND_IN);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_TARGETS(an_array_is_copied_only_when_it_is_stale),
        ON_TARGETS(growing_keeps_the_items_where_they_are),
        ON_TARGETS(copies_stay_in_order_with_kernels_across_marks_and_pinning),
        cmocka_unit_test(the_stand_in_poisons_a_stale_copy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
