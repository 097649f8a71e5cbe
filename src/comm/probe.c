#include "comm/probe.h"

#include "base/memory.h"
#include "comm/probe_link.h"
#include "comm/seating.h"

#include <stdio.h>

static const double SECONDS_A_POINT = 0.1;

enum { SMALLEST_MESSAGE = 4, SMALLEST_COPY = 1 << 10, SIZE_RATIO = 4 };

/* A host's ranks sweep at once, so they pass its caches together. */
static size_t bytes_past_caches(const Comm *comm, Side side) {
    enum { TIMES_THE_CACHES = 8, LEAST_BYTES = 512 << 20, LEAST_FOR_RANK = 16 << 20 };
    size_t caches = side == HOST ? hardware_cache_bytes() : hardware_gpu().cache_bytes;
    double bytes = fmax(TIMES_THE_CACHES * (double)caches, LEAST_BYTES);
    return (size_t)(side == HOST ? fmax(bytes / comm->node_size, LEAST_FOR_RANK) : bytes);
}

/* The values are 0 on the ranks that take no part. */
static void average(const Comm *comm, double *values, int count, bool takes_part) {
    int64_t ranks = comm_sum_int64(comm, takes_part);
    comm_sum(comm, values, count);
    for (int i = 0; i < count; i++)
        values[i] /= (double)ranks;
}

Roofline probe_roofline(const Comm *comm, Side side, Precision precision, bool takes_part) {
    Roofline roofline = {.stream_bytes = bytes_past_caches(comm, side)};
    ProbeStream stream = probe_stream_new(side, precision, takes_part ? roofline.stream_bytes : 0);
    for (int point = 0; point < ROOFLINE_POINTS; point++) {
        /* A double has twice the bytes, so both precisions get the same intensities. */
        stream.multiply_adds = (precision == PRECISION_DOUBLE ? 2 : 1) << point;
        roofline.intensity[point] = probe_stream_intensity(&stream);
        comm_barrier(comm);
        if (takes_part)
            roofline.flop_rate[point] = probe_stream_flop_rate(&stream, SECONDS_A_POINT);
    }
    probe_stream_release(&stream);
    average(comm, roofline.flop_rate, ROOFLINE_POINTS, takes_part);
    for (int point = 0; point < ROOFLINE_POINTS; point++) {
        double rate = roofline.flop_rate[point];
        roofline.peak = fmax(roofline.peak, rate);
        roofline.bandwidth = fmax(roofline.bandwidth, rate / roofline.intensity[point]);
    }
    return roofline;
}

static void fill_sizes(double *sizes, int count, double smallest) {
    for (int i = 0; i < count; i++)
        sizes[i] = smallest * pow(SIZE_RATIO, i);
}

static void measure_link(Probe *probe, const Comm *comm, bool same_host) {
    int partner = 1;
    while (partner < comm->size &&
           bindings_share_host(&probe->bindings[0], &probe->bindings[partner]) != same_host)
        partner++;
    if (partner == comm->size)
        return;
    Link *link = &probe->links[probe->link_count++];
    *link = (Link){.partner = partner, .same_host = same_host};
    probe_link(comm, partner, probe->message_sizes, MESSAGE_SIZES, SECONDS_A_POINT, link->seconds);
}

/* Of the ranks that share a GPU, only the first measures it. */
static void measure_gpus(Probe *probe, const Comm *comm) {
    bool first = true;
    for (int rank = 0; rank < comm->rank; rank++)
        first = first && !bindings_share_gpu(&probe->bindings[rank], &probe->bindings[comm->rank]);
    for (CopyKind kind = 0; kind < COPY_KINDS; kind++) {
        double *times = probe->copy_seconds[kind];
        if (first)
            probe_copies(kind, probe->copy_sizes, COPY_SIZES, SECONDS_A_POINT, times);
        average(comm, times, COPY_SIZES, first);
    }
    for (int precision = 0; precision < PRECISION_COUNT; precision++)
        probe->rooflines[DEVICE][precision] = probe_roofline(comm, DEVICE, precision, first);
}

/* Only a real GPU will do. */
static bool open_gpu(const DeviceBackend *backend, int place) {
    if (backend && !backend->runs_cuda)
        return FAIL("the device is '%s', whose speed means nothing", backend->name());
    return device_open(backend, place);
}

void probe_machine(Probe *probe, const Comm *comm, const DeviceBackend *backend) {
    *probe = (Probe){.rank_count = comm->size};
    fill_sizes(probe->message_sizes, MESSAGE_SIZES, SMALLEST_MESSAGE);
    fill_sizes(probe->copy_sizes, COPY_SIZES, SMALLEST_COPY);
    bool opened = open_gpu(backend, seating_gpu_place(comm));
    if (!comm_agree(comm, opened))
        snprintf(probe->no_gpu, sizeof probe->no_gpu, "%s", error_message());
    probe->bindings = bindings_gather(comm);
    probe->warnings = bindings_check(probe->bindings, comm->size);

    measure_link(probe, comm, true);
    measure_link(probe, comm, false);
    for (int precision = 0; precision < PRECISION_COUNT; precision++)
        probe->rooflines[HOST][precision] = probe_roofline(comm, HOST, precision, true);
    if (!*probe->no_gpu)
        measure_gpus(probe, comm);
    if (opened)
        device_close();
}

void probe_release(Probe *probe) {
    free(probe->bindings);
    warnings_release(&probe->warnings);
}
