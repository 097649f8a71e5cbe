#include "accel/bucket_sort.h"
#include "accel/reply.h"
#include "accel/sort.h"
#include "base/memory.h"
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

/* Enters them on the host, last first, and copies the outcome to the sort's side. */
static void enter_keys(BucketSort *sort, Side side, Array *keys) {
    int count = (int)keys->count, counts[BUCKETS] = {0};
    KeyEntry wanted = bucket_sort_open(sort, count, BUCKETS), made = wanted;
    if (side == DEVICE)
        made = (KeyEntry){memory_zeroed(keys->count + 1, sizeof *made.keys), counts,
                          memory_zeroed(keys->count + 1, sizeof *made.turns), wanted.shift};
    for (int i = count - 1; i >= 0; i--)
        enter_key(&made, i, ((const uint32_t *)array_read(keys, HOST))[i]);
    if (side == HOST)
        return;
    device()->copy(wanted.keys, made.keys, keys->count * sizeof *made.keys, COMPUTE_STREAM);
    device()->copy(wanted.turns, made.turns, keys->count * sizeof *made.turns, COMPUTE_STREAM);
    device()->copy(wanted.counts, counts, sizeof counts, COMPUTE_STREAM);
    device_wait();
    free(made.keys);
    free(made.turns);
}

TEST_ON_TARGETS(sorting_into_buckets_is_stable_and_finds_their_starts) {
    enum { SHIFT = 3 };
    static const int counts[] = {0, 1, 700, 3000};
    Array keys = ARRAY_OF(uint32_t, "keys"), starts = ARRAY_OF(int, "starts");
    BucketSort sort;
    bucket_sort_init(&sort, side, SHIFT);
    array_reset(&starts, BUCKETS + 1);
    for (int k = 0; k < 4; k++) {
        array_reset(&keys, (size_t)counts[k]);
        uint32_t *key = array_overwrite(&keys, HOST);
        for (int i = 0; i < counts[k]; i++)
            key[i] = key_of(i, SHIFT);
        enter_keys(&sort, side, &keys);
        bucket_sort_finish(&sort, 5, array_overwrite(&starts, side));
        const int *from = array_read(&sort.order, HOST);
        key = array_overwrite(&keys, HOST);
        for (int i = 0; i < counts[k]; i++)
            key[i] = key_of(from[i], SHIFT);
        check_sorted(&keys, &sort.order, &starts, SHIFT);
    }
    bucket_sort_release(&sort);
    array_release(&keys);
    array_release(&starts);
}

/* Totals that were never read, as after an error, must not use the mailbox up. */
TEST_ON_TARGETS(a_total_can_be_read_after_many_later_ones) {
    enum { LENGTH = 5000, ROUNDS = 20 };
    Array values = ARRAY_OF(int, "counts");
    array_reset(&values, LENGTH + 1);
    Reply early;
    for (int round = 0; round < ROUNDS; round++)
        reply_open(&early, side);
    int *counts = array_zero(&values, side);
    scan_run(side, &(Scan){counts, counts, LENGTH, 7, reply_open(&early, side)});
    for (int round = 0; round < ROUNDS; round++) {
        counts = array_overwrite(&values, HOST);
        for (int i = 0; i < LENGTH; i++)
            counts[i] = round;
        assert_int_equal(scan_and_total(side, &values), round * LENGTH);
    }
    double total = 0;
    reply_read(&early, &total, 1);
    assert_true(total == 7);
    array_release(&values);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_TARGETS(a_sort_is_stable_and_its_buckets_are_found),
        ON_TARGETS(sorting_into_buckets_is_stable_and_finds_their_starts),
        ON_TARGETS(a_total_can_be_read_after_many_later_ones)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
