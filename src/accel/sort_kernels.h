/* Two ways to find where the buckets of sorted keys begin. The first does the least work if
 * they are small; the second never leaves a long run of empty buckets to one GPU thread. */
#pragma once

#include "accel/kernel.h"

typedef struct {
    const uint32_t *keys;
    int *starts;
    int key_count, bucket_count, shift, offset;
} BucketArgs;

PHYSICS void mark_buckets(const BucketArgs *a, int key) {
    int before = key == 0 ? -1 : (int)(a->keys[key - 1] >> a->shift);
    int own = key == a->key_count ? a->bucket_count : (int)(a->keys[key] >> a->shift);
    for (int bucket = before + 1; bucket <= own; bucket++)
        a->starts[bucket] = a->offset + key;
}
KERNEL(mark_buckets, BucketArgs)

PHYSICS void search_bucket(const BucketArgs *a, int bucket) {
    int low = 0, high = a->key_count;
    while (low < high) {
        int middle = low + (high - low) / 2;
        if ((int)(a->keys[middle] >> a->shift) < bucket)
            low = middle + 1;
        else
            high = middle;
    }
    a->starts[bucket] = a->offset + low;
}
KERNEL(search_bucket, BucketArgs)
