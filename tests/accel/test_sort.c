#include "accel/sort.h"
#include "support/target.h"

enum { BUCKETS = 1000 };

static uint32_t key_of(int item, int shift) {
    return (uint32_t)item * 2654435761U % ((uint32_t)BUCKETS << shift);
}

static void check_sorted(Array *keys, Array *order, Array *starts, int shift) {
    const uint32_t *key = array_read(keys, HOST);
    const int *from = array_read(order, HOST), *start = array_read(starts, HOST);
    for (int i = 0; i < (int)keys->count; i++) {
        assert_int_equal(key[i], key_of(from[i], shift));
        assert_true(i == 0 || key[i - 1] < key[i] ||
                    (key[i - 1] == key[i] && from[i - 1] < from[i]));
        assert_in_range(i + 5, start[key[i] >> shift], start[(key[i] >> shift) + 1] - 1);
    }
    assert_int_equal(start[0], 5);
    assert_int_equal(start[BUCKETS], keys->count + 5);
}

TEST_ON_TARGETS(a_sort_is_stable_and_its_buckets_are_found) {
    static const int counts[] = {0, 1, 700, 30000};
    Array keys = ARRAY_OF(uint32_t, "keys"), scratch = keys;
    Array order = ARRAY_OF(int, "order"), starts = order;
    array_reset(&starts, BUCKETS + 1);
    for (int k = 0; k < 4; k++)
        for (int shift = 0; shift <= 20; shift += 10) {
            array_reset(&keys, (size_t)counts[k]);
            uint32_t *key = array_overwrite(&keys, HOST);
            for (int i = 0; i < counts[k]; i++)
                key[i] = key_of(i, shift);
            sort_keys(side, &keys, (uint32_t)BUCKETS << shift, &order, &scratch);
            find_bucket_starts(side, &keys, shift, BUCKETS, 5, array_overwrite(&starts, side));
            check_sorted(&keys, &order, &starts, shift);
        }
    array_release(&keys);
    array_release(&scratch);
    array_release(&order);
    array_release(&starts);
}

TEST_ON_TARGETS(sorting_into_buckets_is_stable_and_finds_their_starts) {
    enum { SHIFT = 3 };
    static const int counts[] = {0, 1, 700, 3000};
    Array keys = ARRAY_OF(uint32_t, "keys"), scratch = keys;
    Array order = ARRAY_OF(int, "order"), starts = order;
    array_reset(&starts, BUCKETS + 1);
    for (int k = 0; k < 4; k++) {
        array_reset(&keys, (size_t)counts[k]);
        uint32_t *key = array_overwrite(&keys, HOST);
        for (int i = 0; i < counts[k]; i++)
            key[i] = key_of(i, SHIFT);
        sort_into_buckets(side, &keys, (Buckets){SHIFT, BUCKETS, 5, array_overwrite(&starts, side)},
                          &order, &scratch);
        const int *from = array_read(&order, HOST);
        key = array_overwrite(&keys, HOST);
        for (int i = 0; i < counts[k]; i++)
            key[i] = key_of(from[i], SHIFT);
        check_sorted(&keys, &order, &starts, SHIFT);
    }
    Array *arrays[] = {&keys, &scratch, &order, &starts};
    for (int k = 0; k < 4; k++)
        array_release(arrays[k]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_TARGETS(a_sort_is_stable_and_its_buckets_are_found),
        ON_TARGETS(sorting_into_buckets_is_stable_and_finds_their_starts)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
