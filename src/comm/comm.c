#include "comm/comm.h"

#include "accel/cores.h"
#include "accel/peer.h"
#include "accel/profile.h"
#include "base/memory.h"

#include <dlfcn.h>
#include <mpi.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

/* Two rounds of counts can be under way at once, so they take turns at two tags. */
enum { TAG_EXCHANGE, TAG_POSTED, TAG_COUNTS };
enum { LARGEST_PIECE = 1 << 30 }; /* bytes; MPI counts in ints */

/* Messages that are under way. */
typedef struct {
    MPI_Request *requests;
    int count, room;
    size_t bytes_sent;
} Traffic;

struct CommState {
    MPI_Comm world, node;
    bool oversubscribed, any_oversubscribed;
    Traffic exchanged, posted;
    unsigned count_rounds;
    Pastime *pastime;
    void *pastime_context;
};

/* Another rank's GPU may need this one's launches before that rank can answer. And whatever is
 * printed or written passes here first, so nothing that follows from a failed put gets out. */
static void begin_waiting(const char *name, size_t bytes) {
    device_hand_over_launches();
    peer_check();
    profile_begin_message(name, bytes);
}

void comm_set_pastime(const Comm *comm, Pastime *pastime, void *context) {
    comm->state->pastime = pastime;
    comm->state->pastime_context = context;
}

static bool try_pastime(const Comm *comm) {
    return comm->state->pastime && comm->state->pastime(comm->state->pastime_context);
}

/* With more ranks than cores, spinning takes the core from the very rank that is awaited. */
static void pass_time(const Comm *comm) {
    if (!try_pastime(comm) && comm->state->oversubscribed)
        sched_yield();
}

/* MPI libraries only spin while they wait, so operations are non-blocking and the waiting is ours.
 */
static void await(const Comm *comm, MPI_Request *requests, int count, const char *name,
                  size_t bytes) {
    begin_waiting(name, bytes);
    for (int i = 0; i < count; i++) {
        int done = 0;
        while ((comm->state->oversubscribed || comm->state->pastime) && !done) {
            MPI_Test(&requests[i], &done, MPI_STATUS_IGNORE);
            if (!done)
                pass_time(comm);
        }
        MPI_Wait(&requests[i], MPI_STATUS_IGNORE);
    }
    profile_end();
}

static MPI_Request *next_request(Traffic *traffic) {
    if (traffic->count == traffic->room) {
        traffic->room = 2 * traffic->room + 1;
        traffic->requests =
            memory_resize(traffic->requests, (size_t)traffic->room, sizeof(MPI_Request));
    }
    return &traffic->requests[traffic->count++];
}

static void await_traffic(const Comm *comm, Traffic *traffic) {
    await(comm, traffic->requests, traffic->count, "mpi_exchange", traffic->bytes_sent);
    traffic->count = 0;
    traffic->bytes_sent = 0;
}

static MPI_Request *collective_request(const Comm *comm) {
    return next_request(&comm->state->exchanged);
}

static void await_collective(const Comm *comm, const char *name, size_t bytes) {
    Traffic *traffic = &comm->state->exchanged;
    await(comm, &traffic->requests[--traffic->count], 1, name, bytes);
}

static int piece_at(size_t done, size_t bytes) {
    return bytes - done < LARGEST_PIECE ? (int)(bytes - done) : LARGEST_PIECE;
}

/* Divides each core among the node's ranks that may run on it. */
static void share_cores(Comm *comm) {
    cpu_set_t allowed = cores_allowed();
    int claims[CPU_SETSIZE];
    for (int core = 0; core < CPU_SETSIZE; core++)
        claims[core] = CPU_ISSET(core, &allowed) != 0;
    MPI_Allreduce(MPI_IN_PLACE, claims, CPU_SETSIZE, MPI_INT, MPI_SUM, comm->state->node);
    double share = 1e-6; /* so that three thirds make one */
    for (int core = 0; core < CPU_SETSIZE; core++)
        if (CPU_ISSET(core, &allowed))
            share += 1.0 / claims[core];
    comm->cores = int_max(1, (int)share);
    comm->state->oversubscribed = comm->state->any_oversubscribed = share < 1;
    MPI_Allreduce(MPI_IN_PLACE, &comm->state->any_oversubscribed, 1, MPI_C_BOOL, MPI_LOR,
                  comm->state->world);
}

static bool check_usable(MPI_Comm ranks) {
    int has_started = 0, has_finished = 0;
    MPI_Initialized(&has_started);
    MPI_Finalized(&has_finished);
    if (!has_started || has_finished)
        return FAIL("MPI is not running; call MPI_Init_thread first");
    return ranks != MPI_COMM_NULL || FAIL("the communicator is MPI_COMM_NULL");
}

Comm *comm_open(const void *communicator) {
    MPI_Comm ranks = *(const MPI_Comm *)communicator;
    if (!check_usable(ranks))
        return NULL;
    Comm *comm = NEW(Comm);
    comm->state = NEW(struct CommState);
    MPI_Comm_dup(ranks, &comm->state->world);
    MPI_Comm_rank(comm->state->world, &comm->rank);
    MPI_Comm_size(comm->state->world, &comm->size);

    MPI_Comm *node = &comm->state->node;
    MPI_Comm_split_type(comm->state->world, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, node);
    MPI_Comm_rank(*node, &comm->node_rank);
    MPI_Comm_size(*node, &comm->node_size);
    share_cores(comm);
    return comm;
}

void comm_close(Comm *comm) {
    comm_barrier(comm);
    MPI_Comm_free(&comm->state->node);
    MPI_Comm_free(&comm->state->world);
    free(comm->state->exchanged.requests);
    free(comm->state->posted.requests);
    free(comm->state);
    free(comm);
}

Comm *comm_start(int *argc, char ***argv) {
    int provided = 0;
    MPI_Init_thread(argc, argv, MPI_THREAD_FUNNELED, &provided);
    return comm_open(&(MPI_Comm){MPI_COMM_WORLD});
}

/* MPICH 4.0 over TCP hangs in MPI_Finalize if a rank that is still in an earlier call answers
 * another's farewell, for that one then stops listening. The pause lets all leave the barrier. */
void comm_finish(Comm *comm) {
    bool spans_nodes = comm->node_size < comm->size;
    comm_close(comm);
    if (spans_nodes)
        nanosleep(&(struct timespec){.tv_nsec = 200000000}, NULL);
    MPI_Finalize();
}

char *comm_library_name(void) {
    char name[MPI_MAX_LIBRARY_VERSION_STRING] = "";
    int length = 0;
    MPI_Get_library_version(name, &length);
    name[strcspn(name, ",\n")] = '\0';
    for (char *tab = name; (tab = strchr(tab, '\t'));)
        *tab = ' ';
    return memory_text(name);
}

const Comm *comm_alone(void) {
    static struct CommState state;
    static const Comm alone = {.size = 1, .node_size = 1, .cores = 1, .state = &state};
    state.world = state.node = MPI_COMM_SELF;
    return &alone;
}

void comm_abort(int status) {
    fflush(NULL);
    MPI_Abort(MPI_COMM_WORLD, status);
    abort();
}

/* Steps wait for these, and MPI libraries have their fastest algorithms in the blocking form. */
static void reduce(const Comm *comm, void *values, int count, MPI_Datatype type, MPI_Op operation) {
    if (comm->size == 1)
        return;
    if (comm->state->any_oversubscribed || comm->state->pastime) {
        MPI_Iallreduce(MPI_IN_PLACE, values, count, type, operation, comm->state->world,
                       collective_request(comm));
        await_collective(comm, "mpi_reduce", 0);
        return;
    }
    begin_waiting("mpi_reduce", 0);
    MPI_Allreduce(MPI_IN_PLACE, values, count, type, operation, comm->state->world);
    profile_end();
}

static void broadcast_from(const Comm *comm, int root, void *data, size_t bytes) {
    for (size_t done = 0; comm->size > 1 && done < bytes; done += LARGEST_PIECE) {
        int piece = piece_at(done, bytes);
        MPI_Ibcast((char *)data + done, piece, MPI_BYTE, root, comm->state->world,
                   collective_request(comm));
        await_collective(comm, "mpi_broadcast", (size_t)piece);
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
              collective_request(comm));
    await_collective(comm, "mpi_scan", 0);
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

static void gather(const Comm *comm, MPI_Comm among, const void *mine, size_t bytes, void *all) {
    MPI_Iallgather(mine, (int)bytes, MPI_BYTE, all, (int)bytes, MPI_BYTE, among,
                   collective_request(comm));
    await_collective(comm, "mpi_gather", bytes);
}

void comm_gather_all(const Comm *comm, const void *mine, size_t bytes, void *all) {
    gather(comm, comm->state->world, mine, bytes, all);
}

void comm_gather_node(const Comm *comm, const void *mine, size_t bytes, void *all) {
    gather(comm, comm->state->node, mine, bytes, all);
}

static void take_count_if_any(const Comm *comm, int tag, int *counts) {
    int has_come = 0;
    MPI_Status status;
    MPI_Iprobe(MPI_ANY_SOURCE, tag, comm->state->world, &has_come, &status);
    if (has_come)
        MPI_Recv(&counts[status.MPI_SOURCE], 1, MPI_INT, status.MPI_SOURCE, tag, comm->state->world,
                 MPI_STATUS_IGNORE);
    else
        pass_time(comm);
}

static void take_counts_until(const Comm *comm, MPI_Request *request, int tag, int *counts) {
    for (int done = 0; MPI_Test(request, &done, MPI_STATUS_IGNORE), !done;)
        take_count_if_any(comm, tag, counts);
}

/* The non-blocking consensus of Hoefler, Siebert and Lumsdaine (PPoPP 2010): a rank enters a
 * barrier once its own counts have been taken, and goes on taking the others' until the barrier
 * opens. */
void comm_exchange_counts(const Comm *comm, const int *send_counts, int *receive_counts) {
    Traffic *traffic = &comm->state->exchanged;
    int tag = TAG_COUNTS + (int)(comm->state->count_rounds++ % 2);
    memset(receive_counts, 0, sizeof *receive_counts * (size_t)comm->size);
    receive_counts[comm->rank] = send_counts[comm->rank];
    if (comm->size == 1)
        return;
    begin_waiting("mpi_exchange_counts", 0);
    for (int rank = 0; rank < comm->size; rank++)
        if (send_counts[rank] != 0 && rank != comm->rank)
            MPI_Issend(&send_counts[rank], 1, MPI_INT, rank, tag, comm->state->world,
                       next_request(traffic));
    while (traffic->count > 0)
        take_counts_until(comm, &traffic->requests[--traffic->count], tag, receive_counts);
    MPI_Request barrier = MPI_REQUEST_NULL;
    MPI_Ibarrier(comm->state->world, &barrier);
    take_counts_until(comm, &barrier, tag, receive_counts);
    profile_end();
}

static Traffic *traffic_of(const Comm *comm, int tag) {
    return tag == TAG_POSTED ? &comm->state->posted : &comm->state->exchanged;
}

static void start_send(const Comm *comm, int tag, int rank, const char *data, size_t bytes) {
    Traffic *traffic = traffic_of(comm, tag);
    for (size_t done = 0; done < bytes; done += LARGEST_PIECE)
        MPI_Isend(data + done, piece_at(done, bytes), MPI_BYTE, rank, tag, comm->state->world,
                  next_request(traffic));
    traffic->bytes_sent += bytes;
}

static void start_receive(const Comm *comm, int tag, int rank, char *data, size_t bytes) {
    for (size_t done = 0; done < bytes; done += LARGEST_PIECE)
        MPI_Irecv(data + done, piece_at(done, bytes), MPI_BYTE, rank, tag, comm->state->world,
                  next_request(traffic_of(comm, tag)));
}

void comm_exchange(const Comm *comm, size_t item_size, const void *send, const int *send_counts,
                   void *receive, const int *receive_counts) {
    size_t received = 0, sent = 0;
    for (int rank = 0; rank < comm->size; received += item_size * receive_counts[rank++])
        if (receive_counts[rank] > 0)
            start_receive(comm, TAG_EXCHANGE, rank, (char *)receive + received,
                          item_size * receive_counts[rank]);
    for (int rank = 0; rank < comm->size; sent += item_size * send_counts[rank++])
        if (send_counts[rank] > 0)
            start_send(comm, TAG_EXCHANGE, rank, (const char *)send + sent,
                       item_size * send_counts[rank]);
    await_traffic(comm, &comm->state->exchanged);
}

void comm_post_send(const Comm *comm, int rank, const void *data, size_t bytes) {
    start_send(comm, TAG_POSTED, rank, data, bytes);
}

void comm_post_receive(const Comm *comm, int rank, void *data, size_t bytes) {
    start_receive(comm, TAG_POSTED, rank, data, bytes);
}

void comm_await_posted(const Comm *comm) {
    if (comm->state->posted.count > 0)
        await_traffic(comm, &comm->state->posted);
}

static bool is_raised(const uint64_t *counter, uint64_t count) {
    return __atomic_load_n(counter, __ATOMIC_ACQUIRE) >= count;
}

static bool is_soon_raised(const uint64_t *counter, uint64_t count) {
    enum { LOOKS = 100 };
    for (int look = 0; look < LOOKS; look++) {
        if (is_raised(counter, count))
            return true;
#ifdef __x86_64__
        __builtin_ia32_pause(); /* leaves the core to its other hardware thread */
#endif
    }
    return false;
}

/* The rank that is awaited may need a message that this rank's MPI still holds, or this core, if
 * another job has its own. */
void comm_await_count(const Comm *comm, const uint64_t *counter, uint64_t count, const char *name) {
    profile_begin_message(name, 0);
    while (!is_raised(counter, count)) {
        bool is_idle = !try_pastime(comm);
        if (is_idle && is_soon_raised(counter, count))
            break;
        int has_message = 0;
        MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, comm->state->world, &has_message,
                   MPI_STATUS_IGNORE);
        if (is_idle)
            sched_yield();
    }
    profile_end();
}

/* Open MPI and MPICH have this query, in some versions. */
bool comm_refuses_gpu_memory(void) {
    int (*takes_it)(void) = (int (*)(void))dlsym(RTLD_DEFAULT, "MPIX_Query_cuda_support");
    return takes_it && !takes_it();
}
