/* An array that has a copy on each side where it is used. It is fetched with a side and an intent,
 * and copies itself when the side asked for is stale. Host copies that travel often get pinned.
 *
 * A fetched pointer is good until the array is resized or fetched for writing on the other side.
 * Memory is page-aligned on the host, and 256-byte aligned on the device. */
#pragma once

#include "accel/device.h"

typedef struct {
    const char *name;
    size_t item_size, count;
    /* The rest is private. */
    size_t capacity;
    void *data[SIDE_COUNT];
    bool current[SIDE_COUNT];
    bool is_shared, pinned, host_must_wait;
    unsigned streams_that_must_wait; /* a bit for each */
    int copies;
    Event *copied;
    uint64_t device_read_epoch, device_write_epoch;
} Array;

/* An empty array, which owns nothing yet. `name` is borrowed. */
#define ARRAY_OF(Type, array_name) ((Array){.name = (array_name), .item_size = sizeof(Type)})

/* Keeps the items that remain; new ones are undefined. */
void array_resize(Array *array, size_t count);
/* Resizes, and forgets the contents. */
void array_reset(Array *array, size_t count);
/* Frees the memory and leaves an empty array. */
void array_release(Array *array);
/* Moves its host copy to shared_pages_new(), until it is released. */
void array_share(Array *array);
/* Exchanges the contents of two arrays with items of one size. */
void array_swap(Array *a, Array *b);

const void *array_read(Array *array, Side side);
void *array_modify(Array *array, Side side);
/* For a caller that writes every item that matters: nothing is copied. */
void *array_overwrite(Array *array, Side side);
/* Overwrites with zero bytes. */
void *array_zero(Array *array, Side side);
/* Starts the copy that a later fetch on `side` would need, without waiting for it. */
void array_prefetch(Array *array, Side side);
/* Copies `count` items to the host without bringing the whole array over. */
void array_peek(Array *array, size_t first, size_t count, void *items);

/* Totals over all arrays of the process. */
typedef struct {
    int64_t copies, bytes_copied; /* between the sides */
    size_t bytes[SIDE_COUNT], peak_bytes[SIDE_COUNT];
} ArrayStatistics;

ArrayStatistics array_statistics(void);
