/* The ranks of a run, and the collective operations on them. Only comm.c calls MPI. */
#pragma once

#include "accel/array.h"

typedef struct {
    int rank, size;
    int node_rank, node_size; /* among the ranks that share this node */
    int cores;                /* this rank's share of the cores that it may run on */
    struct CommState *state;  /* private */
} Comm;

/* Starts MPI and opens all its ranks. Once for a process. */
Comm *comm_start(int *argc, char ***argv);
void comm_finish(Comm *comm);
/* The ranks of an MPI_Comm, in a process that has started MPI itself. NULL on failure. */
Comm *comm_open(const void *communicator);
void comm_close(Comm *comm);
/* As in "MPICH Version: 4.0.2". The caller frees it. */
char *comm_library_name(void);
/* This rank as if it were the only one, for work that the others take no part in. */
const Comm *comm_alone(void);
/* Ends every rank, from any one of them. For `main` alone. */
void comm_abort(int status) __attribute__((noreturn));

/* True if `ok` on every rank. If not, all ranks get the error message of the first that failed. */
bool comm_agree(const Comm *comm, bool ok);
void comm_barrier(const Comm *comm);
void comm_broadcast(const Comm *comm, void *data, size_t bytes); /* from rank 0 */

/* In place, with the result on every rank. */
void comm_sum(const Comm *comm, double *values, int count);
void comm_max(const Comm *comm, double *values, int count);
int64_t comm_sum_int64(const Comm *comm, int64_t value);
int64_t comm_max_int64(const Comm *comm, int64_t value);
/* The sum over the ranks before this one. */
int64_t comm_sum_before(const Comm *comm, int64_t value);
/* For an array of doubles. On one rank they do nothing, so the array stays on its side. */
void comm_sum_array(const Comm *comm, Array *values);
void comm_max_array(const Comm *comm, Array *values);
/* `all` gets `bytes` from each rank, in rank order. */
void comm_gather_all(const Comm *comm, const void *mine, size_t bytes, void *all);
/* The same among the ranks of this node. */
void comm_gather_node(const Comm *comm, const void *mine, size_t bytes, void *all);

/* Tells each rank r send_counts[r], and learns receive_counts[r] from it. It takes a message for
 * each count that is not 0, and a barrier. */
void comm_exchange_counts(const Comm *comm, const int *send_counts, int *receive_counts);
/* Sends send_counts[r] items to each rank r, this one too, and receives receive_counts[r] from it.
 * Both buffers are on the host and packed in rank order. Only ranks with a count are spoken to. */
void comm_exchange(const Comm *comm, size_t item_size, const void *send, const int *send_counts,
                   void *receive, const int *receive_counts);

/* Messages between two ranks, which travel until comm_await_posted; their memory must be left alone
 * till then. They match in the order of posting, and one of no bytes is not sent. The operations
 * above may be called meanwhile. */
void comm_post_send(const Comm *comm, int rank, const void *data, size_t bytes);
void comm_post_receive(const Comm *comm, int rank, void *data, size_t bytes);
void comm_await_posted(const Comm *comm);
/* Waits until another rank of the node has raised a counter in shared memory to `count`. Like MPI's
 * waits, it has no time-out. `name` is for profiles. */
void comm_await_count(const Comm *comm, const uint64_t *counter, uint64_t count, const char *name);

/* Does a short piece of work that needs no message, or returns false if it has none. */
typedef bool Pastime(void *context);
/* What a rank does while it waits; NULL for nothing. All ranks set it at the same point. */
void comm_set_pastime(const Comm *comm, Pastime *pastime, void *context);

/* Whether the MPI library says that messages cannot be in a GPU's memory. Some do not say. */
bool comm_refuses_gpu_memory(void);
