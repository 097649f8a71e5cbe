/* Sorting and prefix sums, on either side. */
#pragma once

#include "accel/array.h"

/* Sorts `keys` (uint32_t, each below key_limit), stably, and sets `order` (int) to where each
 * sorted key came from. `scratch` is an array of uint32_t. */
void sort_keys(Side side, Array *keys, uint32_t key_limit, Array *order, Array *scratch);

/* For sorted keys whose bucket is key >> shift: sets starts[b], for b = 0..bucket_count, to
 * `offset` plus the number of keys in the buckets before b. `starts` is memory of `side`. */
void find_bucket_starts(Side side, Array *keys, int shift, int bucket_count, int offset,
                        int *starts);

/* Replaces each int of `values` by the sum of those before it. The last item should be a spare,
 * whose value is ignored and which ends up as the total. */
void scan_counts(Side side, Array *values);
/* The same, and returns the total, which waits for the device. */
int scan_and_total(Side side, Array *values);
/* The same, and resets `list` to the total. If that `is_unchanged`, there is no wait. */
void scan_for_list(Side side, Array *values, Array *list, bool is_unchanged);
void scan_run(Side side, const Scan *scan);

/* The host's forms, in the shape of a DeviceBackend's. */
void host_sort(const uint32_t *keys, uint32_t *sorted_keys, int *order, int count, int key_bits);
void host_scan(const Scan *scan);
