/* A counting sort. Keys arrive in their buckets in any order, and each then finds its rank there.
 */
#pragma once

#include "accel/atomic.h"
#include "accel/kernel.h"

typedef struct {
    const uint32_t *keys;
    int *firsts;   /* of each bucket; its count before the scan */
    int *arrivals; /* the keys' indices, bucket by bucket */
    int *order;    /* until the ranking, when each key arrived */
    int *starts;
    int key_count, bucket_count, shift, offset;
} BucketSortArgs;

PHYSICS void count_in_bucket(const BucketSortArgs *a, int i) {
    a->order[i] = atomic_increment(&a->firsts[a->keys[i] >> a->shift]);
}
KERNEL(count_in_bucket, BucketSortArgs)

/* An item is a key and a bucket, as far as there are any. */
PHYSICS void drop_in_bucket(const BucketSortArgs *a, int i) {
    if (i < a->key_count)
        a->arrivals[a->firsts[a->keys[i] >> a->shift] + a->order[i]] = i;
    if (i <= a->bucket_count)
        a->starts[i] = a->offset + a->firsts[i];
}
KERNEL(drop_in_bucket, BucketSortArgs)

PHYSICS void rank_in_bucket(const BucketSortArgs *a, int i) {
    uint32_t key = a->keys[i];
    int first = a->firsts[key >> a->shift], end = a->firsts[(key >> a->shift) + 1], rank = 0;
    for (int k = first; k < end; k++) {
        int other = a->arrivals[k];
        rank += a->keys[other] < key || (a->keys[other] == key && other < i);
    }
    a->order[first + rank] = i;
}
KERNEL(rank_in_bucket, BucketSortArgs)
