#include "comm/probe_link.h"

#include "accel/probe.h"
#include "base/memory.h"

#include <string.h>

/* Rank 0 alone watches the clock, and tells its partner what to do. No trips means the end. */
typedef struct {
    int64_t trips, bytes;
} Order;

typedef struct {
    const Comm *comm;
    int other;
    int *counts, *no_counts; /* for each rank */
    char *out, *in;
    Order order;
} Rally;

static void send(const Rally *rally, const void *data, int64_t bytes) {
    rally->counts[rally->other] = (int)bytes;
    comm_exchange(rally->comm, 1, data, rally->counts, NULL, rally->no_counts);
}

static void receive(const Rally *rally, void *data, int64_t bytes) {
    rally->counts[rally->other] = (int)bytes;
    comm_exchange(rally->comm, 1, NULL, rally->no_counts, data, rally->counts);
}

static void serve(void *context, int64_t trips) {
    Rally *rally = context;
    rally->order.trips = trips;
    send(rally, &rally->order, sizeof rally->order);
    for (int64_t trip = 0; trip < trips; trip++) {
        send(rally, rally->out, rally->order.bytes);
        receive(rally, rally->in, rally->order.bytes);
    }
}

static void answer(Rally *rally) {
    do {
        receive(rally, &rally->order, sizeof rally->order);
        for (int64_t trip = 0; trip < rally->order.trips; trip++) {
            receive(rally, rally->in, rally->order.bytes);
            send(rally, rally->out, rally->order.bytes);
        }
    } while (rally->order.trips > 0);
}

static Rally rally_new(const Comm *comm, int other, size_t largest) {
    return (Rally){.comm = comm,
                   .other = other,
                   .counts = memory_zeroed((size_t)comm->size, sizeof(int)),
                   .no_counts = memory_zeroed((size_t)comm->size, sizeof(int)),
                   .out = memset(memory_pages(largest), 1, largest),
                   .in = memset(memory_pages(largest), 1, largest)};
}

static void rally_release(Rally *rally) {
    free(rally->counts);
    free(rally->no_counts);
    free(rally->out);
    free(rally->in);
}

void probe_link(const Comm *comm, int partner, const double *sizes, int count, double seconds,
                double *one_way_seconds) {
    size_t largest = (size_t)sizes[count - 1];
    if (comm->rank == 0) {
        Rally rally = rally_new(comm, partner, largest);
        for (int i = 0; i < count; i++) {
            rally.order.bytes = (int64_t)sizes[i];
            one_way_seconds[i] = 0.5 / probe_rate(serve, &rally, seconds);
        }
        serve(&rally, 0);
        rally_release(&rally);
    } else if (comm->rank == partner) {
        Rally rally = rally_new(comm, 0, largest);
        answer(&rally);
        rally_release(&rally);
    }
    comm_barrier(comm);
}
