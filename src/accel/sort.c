#include "accel/sort.h"

#include "accel/bucket_sort_kernels.h"
#include "accel/profile.h"
#include "accel/sort_kernels.h"
#include "accel/threads.h"
#include "base/memory.h"

#include <omp.h>

enum { DIGIT_BITS = 11, DIGIT_VALUES = 1 << DIGIT_BITS, FEWEST_KEYS_PER_THREAD = 4096 };

typedef struct {
    uint32_t *keys;
    int *order;
} Pairs;

/* One stable pass of a least-significant-digit radix sort. No `order` means 0, 1, 2... */
static void sort_by_digit(const uint32_t *keys, const int *order, Pairs to, int count, int shift) {
    int parts = int_clamp(count / FEWEST_KEYS_PER_THREAD, 1, omp_get_max_threads());
    int(*next)[DIGIT_VALUES] = memory_zeroed((size_t)parts, sizeof *next);
#pragma omp parallel for if (parts > 1)
    for (int part = 0; part < parts; part++) {
        Span span = span_of_part(count, part, parts);
        for (int i = span.first; i < span.end; i++)
            next[part][(keys[i] >> shift) % DIGIT_VALUES]++;
    }
    for (int digit = 0, total = 0; digit < DIGIT_VALUES; digit++)
        for (int part = 0; part < parts; part++) {
            int found = next[part][digit];
            next[part][digit] = total;
            total += found;
        }
#pragma omp parallel for if (parts > 1)
    for (int part = 0; part < parts; part++) {
        Span span = span_of_part(count, part, parts);
        for (int i = span.first; i < span.end; i++) {
            int place = next[part][(keys[i] >> shift) % DIGIT_VALUES]++;
            to.keys[place] = keys[i];
            to.order[place] = order ? order[i] : i;
        }
    }
    free(next);
}

void host_sort(const uint32_t *keys, uint32_t *sorted_keys, int *order, int count, int key_bits) {
    Pairs buffers[2] = {{sorted_keys, order},
                        {memory_resize(NULL, (size_t)count, sizeof *keys),
                         memory_resize(NULL, (size_t)count, sizeof *order)}};
    const int *order_so_far = NULL;
    int passes = divide_up(key_bits, DIGIT_BITS);
    for (int pass = 0; pass < passes; pass++) {
        Pairs to = buffers[(passes - 1 - pass) % 2];
        sort_by_digit(keys, order_so_far, to, count, pass * DIGIT_BITS);
        keys = to.keys;
        order_so_far = to.order;
    }
    free(buffers[1].keys);
    free(buffers[1].order);
}

void host_scan(int *values, int count) {
    int total = 0;
    for (int i = 0; i < count - 1; i++) {
        int value = values[i];
        values[i] = total;
        total += value;
    }
    values[count - 1] = total;
}

void sort_keys(Side side, Array *keys, uint32_t key_limit, Array *order, Array *scratch) {
    array_reset(order, keys->count);
    array_reset(scratch, keys->count);
    if (keys->count == 0)
        return;
    int key_bits = 32 - __builtin_clz(key_limit | 1);
    const uint32_t *unsorted = array_read(keys, side);
    uint32_t *sorted = array_overwrite(scratch, side);
    int *origins = array_overwrite(order, side);
    profile_begin(ACTIVITY_KERNEL, side, "sort_keys");
    (side == HOST ? host_sort : device()->sort)(unsorted, sorted, origins, (int)keys->count,
                                                key_bits);
    profile_end();
    array_swap(keys, scratch);
}

static void scan(Side side, int *counts, int count) {
    profile_begin(ACTIVITY_SCAN, side, "scan_counts");
    (side == HOST ? host_scan : device()->scan)(counts, count);
    profile_end();
}

void scan_counts(Side side, Array *values) {
    scan(side, array_modify(values, side), (int)values->count);
}

void find_bucket_starts(Side side, Array *keys, int shift, int bucket_count, int offset,
                        int *starts) {
    BucketArgs arguments = {.keys = array_read(keys, side),
                            .key_count = (int)keys->count,
                            .bucket_count = bucket_count,
                            .shift = shift,
                            .offset = offset};
    arguments.starts = starts;
    if (side == HOST)
        mark_buckets_launch(side, arguments.key_count + 1, &arguments);
    else
        search_bucket_launch(side, bucket_count + 1, &arguments);
}

void sort_into_buckets(Side side, Array *keys, Buckets buckets, Array *order, Array *scratch) {
    if (side == HOST) {
        sort_keys(side, keys, (uint32_t)buckets.count << buckets.shift, order, scratch);
        find_bucket_starts(side, keys, buckets.shift, buckets.count, buckets.offset,
                           buckets.starts);
        return;
    }
    int count = (int)keys->count;
    array_reset(order, keys->count);
    array_reset(scratch, keys->count + (size_t)buckets.count + 1);
    int *space = array_zero(scratch, side);
    BucketSortArgs arguments = {.keys = array_read(keys, side),
                                .firsts = space,
                                .arrivals = space + buckets.count + 1,
                                .order = array_overwrite(order, side),
                                .starts = buckets.starts,
                                .key_count = count,
                                .bucket_count = buckets.count,
                                .shift = buckets.shift,
                                .offset = buckets.offset};
    count_in_bucket_launch(side, count, &arguments);
    scan(side, arguments.firsts, buckets.count + 1);
    drop_in_bucket_launch(side, int_max(count, buckets.count + 1), &arguments);
    rank_in_bucket_launch(side, count, &arguments);
}
