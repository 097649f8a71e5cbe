#include "accel/bucket_sort.h"

#include "accel/bucket_sort_kernels.h"
#include "accel/sort.h"

void bucket_sort_init(BucketSort *sort, Side side, int shift) {
    *sort = (BucketSort){.order = ARRAY_OF(int, "sort order"),
                         .keys = ARRAY_OF(uint32_t, "sort keys"),
                         .scratch = ARRAY_OF(uint32_t, "sort scratch"),
                         .counts = ARRAY_OF(int, "sort counts"),
                         .side = side,
                         .shift = shift};
}

void bucket_sort_release(BucketSort *sort) {
    array_release(&sort->order);
    array_release(&sort->keys);
    array_release(&sort->scratch);
    array_release(&sort->counts);
}

KeyEntry bucket_sort_open(BucketSort *sort, int key_count, int bucket_count) {
    sort->bucket_count = bucket_count;
    array_reset(&sort->keys, (size_t)key_count);
    KeyEntry entry = {.keys = array_overwrite(&sort->keys, sort->side), .shift = sort->shift};
    if (sort->side == HOST)
        return entry;
    if (sort->counts.count <= (size_t)bucket_count) {
        array_reset(&sort->counts, (size_t)bucket_count + 1);
        array_zero(&sort->counts, DEVICE);
    }
    array_reset(&sort->order, (size_t)key_count);
    entry.counts = array_modify(&sort->counts, DEVICE);
    entry.turns = array_overwrite(&sort->order, DEVICE);
    return entry;
}

void bucket_sort_finish(BucketSort *sort, int offset, int *starts) {
    if (sort->side == HOST) {
        sort_keys(HOST, &sort->keys, (uint32_t)sort->bucket_count << sort->shift, &sort->order,
                  &sort->scratch);
        find_bucket_starts(HOST, &sort->keys, sort->shift, sort->bucket_count, offset, starts);
        return;
    }
    scan_run(DEVICE, &(Scan){.counts = array_modify(&sort->counts, DEVICE),
                             .sums = starts,
                             .length = sort->bucket_count,
                             .offset = offset});
    array_reset(&sort->scratch, sort->keys.count);
    BucketSortArgs arguments = {.keys = array_read(&sort->keys, DEVICE),
                                .starts = starts,
                                .arrivals = array_overwrite(&sort->scratch, DEVICE),
                                .order = array_modify(&sort->order, DEVICE),
                                .shift = sort->shift,
                                .offset = offset};
    drop_in_bucket_launch(DEVICE, (int)sort->keys.count, &arguments);
    rank_in_bucket_launch(DEVICE, (int)sort->keys.count, &arguments);
}
