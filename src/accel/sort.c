#include "accel/sort.h"

#include "accel/profile.h"
#include "accel/reply.h"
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

void host_scan(const Scan *scan) {
    const Scan copy = *scan; /* which the sums cannot overwrite */
    int sum = copy.offset;
    for (int k = 0; k < copy.length; k++) {
        int count = copy.counts[k];
        scan_store(&copy, k, sum);
        sum += count;
    }
    scan_store_total(&copy, sum);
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

void scan_run(Side side, const Scan *scan) {
    profile_begin(ACTIVITY_SCAN, side, "scan_counts");
    (side == HOST ? host_scan : device()->scan)(scan);
    profile_end();
}

static Scan scan_in_place(Side side, Array *values) {
    int *counts = array_modify(values, side);
    return (Scan){.counts = counts, .sums = counts, .length = (int)values->count - 1};
}

void scan_counts(Side side, Array *values) {
    Scan scan = scan_in_place(side, values);
    scan_run(side, &scan);
}

int scan_and_total(Side side, Array *values) {
    Reply reply;
    Scan scan = scan_in_place(side, values);
    scan.total = reply_open(&reply, side);
    scan_run(side, &scan);
    double total = 0;
    reply_read(&reply, &total, 1);
    return (int)total;
}

void scan_for_list(Side side, Array *values, Array *list, bool is_unchanged) {
    if (is_unchanged)
        scan_counts(side, values);
    array_reset(list, is_unchanged ? list->count : (size_t)scan_and_total(side, values));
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
