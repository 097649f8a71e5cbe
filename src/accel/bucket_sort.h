/* A stable sort of keys into buckets of a few keys each. On a device it takes few passes, but time
 * that grows as the square of a bucket. A kernel of the caller's enters the keys. */
#pragma once

#include "accel/array.h"
#include "accel/atomic.h"

typedef struct {
    uint32_t *keys;
    int *counts, *turns; /* on a device: of each bucket, and when each key came to its bucket */
    int shift;           /* a key's bucket is key >> shift */
} KeyEntry;

PHYSICS void enter_key(const KeyEntry *entry, int i, uint32_t key) {
    entry->keys[i] = key;
    if (entry->counts)
        entry->turns[i] = atomic_increment(&entry->counts[key >> entry->shift]);
}

typedef struct {
    Array order; /* int: where each sorted key came from */
    /* The rest is private. */
    Array keys, scratch;
    Array counts; /* zeros between sorts */
    Side side;
    int shift, bucket_count;
} BucketSort;

void bucket_sort_init(BucketSort *sort, Side side, int shift);
void bucket_sort_release(BucketSort *sort);

/* Every one of the keys must then be entered. */
KeyEntry bucket_sort_open(BucketSort *sort, int key_count, int bucket_count);
/* Sets `order`, and starts[b], for b = 0..bucket_count, to `offset` plus the number of keys in the
 * buckets before b. `starts` is memory of the sort's side. */
void bucket_sort_finish(BucketSort *sort, int offset, int *starts);
