/* A counting sort. Keys arrive in their buckets in any order, and each then finds its rank there.
 */
#pragma once

#include "accel/kernel.h"

typedef struct {
    const uint32_t *keys;
    const int *starts; /* of the buckets, plus the offset */
    int *arrivals;     /* the keys' indices, bucket by bucket */
    int *order;        /* until the ranking, when each key arrived */
    int shift, offset;
} BucketSortArgs;

PHYSICS int bucket_start(const BucketSortArgs *a, uint32_t bucket) {
    return a->starts[bucket] - a->offset;
}

PHYSICS void drop_in_bucket(const BucketSortArgs *a, int i) {
    a->arrivals[bucket_start(a, a->keys[i] >> a->shift) + a->order[i]] = i;
}
KERNEL(drop_in_bucket, BucketSortArgs)

PHYSICS void rank_in_bucket(const BucketSortArgs *a, int i) {
    uint32_t key = a->keys[i], bucket = key >> a->shift;
    int first = bucket_start(a, bucket), end = bucket_start(a, bucket + 1), rank = 0;
    for (int k = first; k < end; k++) {
        int other = a->arrivals[k];
        rank += a->keys[other] < key || (a->keys[other] == key && other < i);
    }
    a->order[first + rank] = i;
}
KERNEL(rank_in_bucket, BucketSortArgs)
