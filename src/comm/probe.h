/* Measuring the machine as the ranks of a run see it. Every point of a curve gets a fixed time, so
 * the whole takes about as long on any number of ranks. The functions are collective. */
#pragma once

#include "accel/probe.h"
#include "base/error.h"
#include "comm/probe_bindings.h"

enum { ROOFLINE_POINTS = 11, MESSAGE_SIZES = 12, COPY_SIZES = 9, PRECISION_COUNT = 2 };

typedef struct {
    double intensity[ROOFLINE_POINTS]; /* flop/byte */
    double flop_rate[ROOFLINE_POINTS]; /* flop/s */
    double peak, bandwidth;            /* the most flop/s, and byte/s, at any point */
    size_t stream_bytes;
} Roofline;

/* Messages that go to and fro between rank 0 and one other. */
typedef struct {
    int partner;
    bool same_host;
    double seconds[MESSAGE_SIZES]; /* one way */
} Link;

typedef struct {
    int rank_count;
    Binding *bindings;
    Warnings warnings;

    double message_sizes[MESSAGE_SIZES]; /* bytes */
    Link links[2]; /* within rank 0's host and to another, if there are such */
    int link_count;

    char no_gpu[ERROR_MESSAGE_SIZE]; /* why there are no figures for a GPU; "" if there are */
    double copy_sizes[COPY_SIZES];
    double copy_seconds[COPY_KINDS][COPY_SIZES]; /* the mean over the GPUs */
    Roofline rooflines[SIDE_COUNT][PRECISION_COUNT];
} Probe;

/* The mean over the ranks that take part, which all measure at once. A GPU is open if `side` is the
 * device. */
Roofline probe_roofline(const Comm *comm, Side side, Precision precision, bool takes_part);

/* Measures everything. The times of the links are on rank 0 alone. */
void probe_machine(Probe *probe, const Comm *comm, const DeviceBackend *backend);
void probe_release(Probe *probe);
