#include "accel/array.h"

#include "accel/copy_ledger.h"
#include "accel/profile.h"
#include "base/memory.h"
#include "base/shared_pages.h"

#include <string.h>

/* Pinning costs more than a copy, so it waits until an array has shown that it travels. */
enum { COPIES_BEFORE_PINNING = 3 };
/* Growth leaves 1/16 spare, as atom and ghost counts waver from one rebuild to the next. */
enum { SPARE_FRACTION = 16, SPARE_ITEMS = 32 };
enum { POISON_BYTE = 0xff }; /* NaN as a float or double, -1 as an integer */

static ArrayStatistics statistics;

static Side other_side(Side side) {
    return side == HOST ? DEVICE : HOST;
}

static size_t used_bytes(const Array *array) {
    return array->count * array->item_size;
}

static size_t allocated_bytes(const Array *array) {
    return array->capacity * array->item_size;
}

static void allocate(Array *array, Side side) {
    if (array->data[side])
        return;
    if (array->capacity == 0)
        array->capacity = SPARE_ITEMS;
    size_t bytes = allocated_bytes(array);
    if (side == DEVICE)
        array->data[DEVICE] = device()->allocate(bytes, array->name);
    else
        array->data[HOST] = array->is_shared ? shared_pages_new(bytes, true) : memory_pages(bytes);
    profile_allocate(array->name, side, array->data[side], bytes);
    statistics.bytes[side] += bytes;
    if (statistics.bytes[side] > statistics.peak_bytes[side])
        statistics.peak_bytes[side] = statistics.bytes[side];
}

/* Holds `side` back until the array's last copy has ended. */
static void await_copy(Array *array, Side side) {
    if (side == HOST && array->host_must_wait) {
        profile_begin(ACTIVITY_COPY_WAIT, HOST, array->name);
        device()->host_wait(array->copied);
        profile_end();
        array->host_must_wait = false;
        array->streams_that_must_wait = 0;
    } else if (side == DEVICE && array->streams_that_must_wait >> device_stream() & 1) {
        device()->stream_wait(device_stream(), array->copied);
        array->streams_that_must_wait &= ~(1U << device_stream());
    }
}

/* Tells the profilers that the array gives up, or takes over, the memory of both sides. */
static void report_memory(const Array *array, bool released) {
    for (Side side = HOST; PROFILE_IS_ON && side < SIDE_COUNT; side++)
        (released ? profile_release : profile_allocate)(array->name, side, array->data[side],
                                                        allocated_bytes(array));
}

void array_release(Array *array) {
    await_copy(array, HOST);
    report_memory(array, true);
    for (Side side = HOST; side < SIDE_COUNT; side++)
        statistics.bytes[side] -= array->data[side] ? allocated_bytes(array) : 0;
    if (array->pinned)
        device()->unpin(array->data[HOST]);
    if (array->copied)
        device()->event_free(array->copied);
    if (array->data[DEVICE])
        device()->release(array->data[DEVICE]);
    (array->is_shared ? shared_pages_free : free)(array->data[HOST]);
    *array = (Array){.name = array->name, .item_size = array->item_size};
}

static void move_to_new_memory(Array *array, size_t count, bool is_shared) {
    Array grown = {.name = array->name,
                   .item_size = array->item_size,
                   .capacity = count + count / SPARE_FRACTION + SPARE_ITEMS,
                   .is_shared = is_shared,
                   .copies = array->copies};
    Side side = array->current[DEVICE] ? DEVICE : HOST;
    if (array->current[side] && array->count > 0) {
        const void *from = array_read(array, side);
        void *to = array_overwrite(&grown, side);
        if (side == HOST)
            memcpy(to, from, used_bytes(array));
        else
            PROFILE_KERNEL(DEVICE, "array_grow",
                           device()->copy(to, from, used_bytes(array), device_stream()));
    }
    array_release(array);
    *array = grown;
}

void array_resize(Array *array, size_t count) {
    if (count > array->capacity || array->capacity == 0)
        move_to_new_memory(array, count, array->is_shared);
    array->count = count;
}

void array_reset(Array *array, size_t count) {
    array->current[HOST] = array->current[DEVICE] = false;
    array_resize(array, count);
}

void array_share(Array *array) {
    size_t count = array->count;
    move_to_new_memory(array, count, true);
    array->count = count;
}

void array_swap(Array *a, Array *b) {
    report_memory(a, true);
    report_memory(b, true);
    Array first = *a, second = *b;
    first.name = b->name;
    second.name = a->name;
    *a = second;
    *b = first;
    report_memory(a, false);
    report_memory(b, false);
}

static void count_copy(size_t bytes) {
    statistics.copies++;
    statistics.bytes_copied += (int64_t)bytes;
}

static void copy_to_host_or_device(Array *array, Side side, void *to, const void *from,
                                   size_t bytes) {
    if (!array->copied)
        array->copied = device()->event_new(false);
    uint64_t epoch = array->device_write_epoch;
    if (side == DEVICE && array->device_read_epoch > epoch)
        epoch = array->device_read_epoch;
    device_copy_after(epoch);
    profile_begin_copy(array->name, side, to, from, bytes);
    device()->copy(to, from, bytes, COPY_STREAM);
    profile_end();
    device()->record(array->copied, COPY_STREAM);
    array->host_must_wait = true;
    array->streams_that_must_wait = ~0U;
    count_copy(bytes);
    copy_ledger_add(array->name, side);
}

void array_prefetch(Array *array, Side side) {
    allocate(array, side);
    Side source = other_side(side);
    if (!array->current[side] && array->current[source] && array->count > 0) {
        if (!array->pinned && ++array->copies > COPIES_BEFORE_PINNING) {
            await_copy(array, HOST);
            device()->pin(array->data[HOST], allocated_bytes(array));
            array->pinned = true;
        }
        copy_to_host_or_device(array, side, array->data[side], array->data[source],
                               used_bytes(array));
    }
    array->current[side] = true;
}

const void *array_read(Array *array, Side side) {
    array_prefetch(array, side);
    await_copy(array, side);
    if (side == DEVICE)
        array->device_read_epoch = device_epoch();
    return array->data[side];
}

static void poison(Array *array, Side side) {
    await_copy(array, side);
    if (side == HOST) {
        memset(array->data[HOST], POISON_BYTE, used_bytes(array));
    } else {
        device()->fill(array->data[DEVICE], POISON_BYTE, used_bytes(array));
        array->device_write_epoch = device_epoch();
    }
}

void *array_modify(Array *array, Side side) {
    array_read(array, side);
    Side stale = other_side(side);
    if (array->current[stale] && device()->poisons_stale_copies)
        poison(array, stale);
    array->current[stale] = false;
    if (side == DEVICE)
        array->device_write_epoch = device_epoch();
    return array->data[side];
}

void *array_overwrite(Array *array, Side side) {
    array->current[side] = true;
    return array_modify(array, side);
}

void *array_zero(Array *array, Side side) {
    void *data = array_overwrite(array, side);
    profile_begin(ACTIVITY_KERNEL, side, "array_zero");
    if (side == HOST)
        memset(data, 0, used_bytes(array));
    else
        device()->fill(data, 0, used_bytes(array));
    profile_end();
    return data;
}

void array_peek(Array *array, size_t first, size_t count, void *items) {
    size_t offset = first * array->item_size, bytes = count * array->item_size;
    if (array->current[HOST] || !array->current[DEVICE]) {
        memcpy(items, (const char *)array_read(array, HOST) + offset, bytes);
        return;
    }
    copy_to_host_or_device(array, HOST, items, (const char *)array->data[DEVICE] + offset, bytes);
    await_copy(array, HOST);
}

ArrayStatistics array_statistics(void) {
    return statistics;
}
