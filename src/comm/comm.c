#include "comm/comm.h"

#include "accel/cores.h"
#include "accel/profile.h"
#include "base/memory.h"

#include <mpi.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>

struct CommState {
    MPI_Comm world;
    bool oversubscribed;
    MPI_Request *requests; /* room for a send and a receive for each rank */
};

/* MPI libraries spin while they wait. With more ranks than cores, that takes the core from the very
 * rank that is awaited, so every operation here is non-blocking and the waiting is ours. */
static void await(const Comm *comm, int count, const char *name, size_t bytes) {
    profile_begin_message(name, bytes);
    for (int i = 0; i < count; i++) {
        MPI_Request *request = &comm->state->requests[i];
        int done = 0;
        while (comm->state->oversubscribed && !done) {
            MPI_Test(request, &done, MPI_STATUS_IGNORE);
            if (!done)
                sched_yield();
        }
        MPI_Wait(request, MPI_STATUS_IGNORE);
    }
    profile_end();
}

/* Divides each core among the node's ranks that may run on it. */
static void share_cores(Comm *comm, MPI_Comm node) {
    cpu_set_t allowed = cores_allowed();
    int claims[CPU_SETSIZE];
    for (int core = 0; core < CPU_SETSIZE; core++)
        claims[core] = CPU_ISSET(core, &allowed) != 0;
    MPI_Allreduce(MPI_IN_PLACE, claims, CPU_SETSIZE, MPI_INT, MPI_SUM, node);
    double share = 1e-6; /* so that three thirds make one */
    for (int core = 0; core < CPU_SETSIZE; core++)
        if (CPU_ISSET(core, &allowed))
            share += 1.0 / claims[core];
    comm->cores = int_max(1, (int)share);
    comm->state->oversubscribed = share < 1;
}

Comm *comm_start(int *argc, char ***argv) {
    int provided = 0;
    MPI_Init_thread(argc, argv, MPI_THREAD_FUNNELED, &provided);
    Comm *comm = NEW(Comm);
    comm->state = NEW(struct CommState);
    MPI_Comm_dup(MPI_COMM_WORLD, &comm->state->world);
    MPI_Comm_rank(comm->state->world, &comm->rank);
    MPI_Comm_size(comm->state->world, &comm->size);
    comm->state->requests = memory_zeroed(2 * (size_t)comm->size, sizeof(MPI_Request));

    MPI_Comm node = MPI_COMM_NULL;
    MPI_Comm_split_type(comm->state->world, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_rank(node, &comm->node_rank);
    MPI_Comm_size(node, &comm->node_size);
    share_cores(comm, node);
    MPI_Comm_free(&node);
    return comm;
}

void comm_finish(Comm *comm) {
    comm_barrier(comm);
    MPI_Comm_free(&comm->state->world);
    free(comm->state->requests);
    free(comm->state);
    free(comm);
    MPI_Finalize();
}

const Comm *comm_alone(void) {
    static MPI_Request requests[2];
    static struct CommState state = {.requests = requests};
    static const Comm alone = {.size = 1, .node_size = 1, .cores = 1, .state = &state};
    state.world = MPI_COMM_SELF;
    return &alone;
}

void comm_abort(int status) {
    fflush(NULL);
    MPI_Abort(MPI_COMM_WORLD, status);
    abort();
}

static void reduce(const Comm *comm, void *values, int count, MPI_Datatype type, MPI_Op operation) {
    if (comm->size == 1)
        return;
    MPI_Iallreduce(MPI_IN_PLACE, values, count, type, operation, comm->state->world,
                   comm->state->requests);
    await(comm, 1, "mpi_reduce", 0);
}

static void broadcast_from(const Comm *comm, int root, void *data, size_t bytes) {
    enum { LARGEST_PIECE = 1 << 30 };
    for (size_t done = 0; comm->size > 1 && done < bytes; done += LARGEST_PIECE) {
        int piece = bytes - done < LARGEST_PIECE ? (int)(bytes - done) : LARGEST_PIECE;
        MPI_Ibcast((char *)data + done, piece, MPI_BYTE, root, comm->state->world,
                   comm->state->requests);
        await(comm, 1, "mpi_broadcast", (size_t)piece);
    }
}

bool comm_agree(const Comm *comm, bool ok) {
    int first_failed = ok ? comm->size : comm->rank;
    reduce(comm, &first_failed, 1, MPI_INT, MPI_MIN);
    if (first_failed == comm->size)
        return true;
    char message[ERROR_MESSAGE_SIZE] = "";
    snprintf(message, sizeof message, "%s", error_message());
    broadcast_from(comm, first_failed, message, sizeof message);
    return FAIL("%s", message);
}

void comm_barrier(const Comm *comm) {
    comm_agree(comm, true);
}

void comm_broadcast(const Comm *comm, void *data, size_t bytes) {
    broadcast_from(comm, 0, data, bytes);
}

void comm_sum(const Comm *comm, double *values, int count) {
    reduce(comm, values, count, MPI_DOUBLE, MPI_SUM);
}

void comm_max(const Comm *comm, double *values, int count) {
    reduce(comm, values, count, MPI_DOUBLE, MPI_MAX);
}

int64_t comm_sum_int64(const Comm *comm, int64_t value) {
    reduce(comm, &value, 1, MPI_INT64_T, MPI_SUM);
    return value;
}

int64_t comm_max_int64(const Comm *comm, int64_t value) {
    reduce(comm, &value, 1, MPI_INT64_T, MPI_MAX);
    return value;
}

int64_t comm_sum_before(const Comm *comm, int64_t value) {
    int64_t through_mine = 0;
    MPI_Iscan(&value, &through_mine, 1, MPI_INT64_T, MPI_SUM, comm->state->world,
              comm->state->requests);
    await(comm, 1, "mpi_scan", 0);
    return through_mine - value;
}

void comm_sum_array(const Comm *comm, Array *values) {
    if (comm->size > 1)
        comm_sum(comm, array_modify(values, HOST), (int)values->count);
}

void comm_max_array(const Comm *comm, Array *values) {
    if (comm->size > 1)
        comm_max(comm, array_modify(values, HOST), (int)values->count);
}

void comm_gather_all(const Comm *comm, const void *mine, size_t bytes, void *all) {
    MPI_Iallgather(mine, (int)bytes, MPI_BYTE, all, (int)bytes, MPI_BYTE, comm->state->world,
                   comm->state->requests);
    await(comm, 1, "mpi_gather", bytes);
}

void comm_exchange_counts(const Comm *comm, const int *send_counts, int *receive_counts) {
    MPI_Ialltoall(send_counts, 1, MPI_INT, receive_counts, 1, MPI_INT, comm->state->world,
                  comm->state->requests);
    await(comm, 1, "mpi_exchange_counts", 0);
}

void comm_exchange(const Comm *comm, size_t item_size, const void *send, const int *send_counts,
                   void *receive, const int *receive_counts) {
    MPI_Datatype item = MPI_DATATYPE_NULL;
    MPI_Type_contiguous((int)item_size, MPI_BYTE, &item);
    MPI_Type_commit(&item);
    MPI_Request *requests = comm->state->requests;
    int pending = 0;
    size_t received = 0, sent = 0;
    for (int rank = 0; rank < comm->size; received += item_size * receive_counts[rank++])
        if (receive_counts[rank] > 0)
            MPI_Irecv((char *)receive + received, receive_counts[rank], item, rank, 0,
                      comm->state->world, &requests[pending++]);
    for (int rank = 0; rank < comm->size; sent += item_size * send_counts[rank++])
        if (send_counts[rank] > 0)
            MPI_Isend((const char *)send + sent, send_counts[rank], item, rank, 0,
                      comm->state->world, &requests[pending++]);
    await(comm, pending, "mpi_exchange", sent);
    MPI_Type_free(&item);
}
