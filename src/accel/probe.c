#include "accel/probe.h"

#include "accel/probe_sweep.h"
#include "accel/timer.h"
#include "base/memory.h"

#include <omp.h>
#include <string.h>

DECLARE_PER_PRECISION(StreamSweep, stream_sweep);

enum { BATCHES_WANTED = 10, MOST_BATCHES = 64 };

static int by_value(const void *a, const void *b) {
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

double probe_median(double *values, int count) {
    qsort(values, (size_t)count, sizeof *values, by_value);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

/* Batches double until they are long enough to count; those before them are the warm-up. */
double probe_rate(ProbeWork *work, void *context, double seconds) {
    double rates[MOST_BATCHES];
    int count = 0;
    work(context, 1);
    double now = wall_seconds(), deadline = now + seconds;
    for (int64_t units = 1; count == 0 || (now < deadline && count < MOST_BATCHES);) {
        double started = now;
        work(context, units);
        now = wall_seconds();
        if (now - started > seconds / BATCHES_WANTED) {
            rates[count++] = (double)units / (now - started);
        } else {
            units *= 2;
            /* A shorter batch that took as long was interrupted. */
            count = 0;
        }
    }
    return probe_median(rates, count);
}

ProbeStream probe_stream_new(Side side, Precision precision, size_t bytes) {
    ProbeStream stream = {.side = side,
                          .precision = precision,
                          .parts = side == HOST ? omp_get_max_threads() : 1,
                          .multiply_adds = 1};
    stream.blocks = divide_up((int)(bytes / STREAM_BLOCK_BYTES) + 1, stream.parts);
    size_t part_bytes = (size_t)stream.blocks * STREAM_BLOCK_BYTES;
    if (side == DEVICE) {
        stream.items = device()->allocate(part_bytes, "probe stream");
        device()->fill(stream.items, 0, part_bytes);
        return stream;
    }
    stream.items = memory_pages(stream.parts * part_bytes);
#pragma omp parallel for schedule(static, 1)
    for (int part = 0; part < stream.parts; part++)
        memset((char *)stream.items + part * part_bytes, 0, part_bytes);
    return stream;
}

void probe_stream_release(ProbeStream *stream) {
    if (stream->side == DEVICE)
        device()->release(stream->items);
    else
        free(stream->items);
}

void probe_stream_sweep(void *context, int64_t blocks) {
    ProbeStream *stream = context;
    while (blocks > 0) {
        int left = stream->blocks - stream->position, now = blocks < left ? (int)blocks : left;
        FOR_PRECISION(stream_sweep, stream->precision)(stream, now);
        stream->position = (stream->position + now) % stream->blocks;
        blocks -= now;
    }
    if (stream->side == DEVICE)
        device_wait();
}

double probe_stream_intensity(const ProbeStream *stream) {
    double item_bytes = stream->precision == PRECISION_DOUBLE ? sizeof(double) : sizeof(float);
    return 2.0 * stream->multiply_adds / (2 * item_bytes);
}

double probe_stream_flop_rate(ProbeStream *stream, double seconds) {
    double bytes_moved = 2.0 * STREAM_BLOCK_BYTES * stream->parts;
    return probe_rate(probe_stream_sweep, stream, seconds) * bytes_moved *
           probe_stream_intensity(stream);
}

typedef struct {
    void *to, *from;
    size_t bytes;
} Copy;

static void repeat_copy(void *context, int64_t times) {
    const Copy *copy = context;
    for (int64_t i = 0; i < times; i++) {
        device()->copy(copy->to, copy->from, copy->bytes, COMPUTE_STREAM);
        device_wait();
    }
}

void probe_copies(CopyKind kind, const double *sizes, int count, double seconds, double *times) {
    bool pinned = copy_is_pinned(kind), to_host = copy_is_to_host(kind);
    size_t largest = (size_t)sizes[count - 1];
    void *on_host = memset(memory_pages(largest), 0, largest);
    void *on_device = device()->allocate(largest, "probe copies");
    if (pinned)
        device()->pin(on_host, largest);
    for (int i = 0; i < count; i++) {
        Copy copy = {to_host ? on_host : on_device, to_host ? on_device : on_host,
                     (size_t)sizes[i]};
        times[i] = 1 / probe_rate(repeat_copy, &copy, seconds);
    }
    if (pinned)
        device()->unpin(on_host);
    device()->release(on_device);
    free(on_host);
}
