/* Put with notification between the GPUs or the hosts of a node, after dCUDA (Gysi, Baer and
 * Hoefler, SC16).
 *
 * Each rank of a linked pair owns a window, with a flag and two buffers, that the other has mapped.
 * The sender's packing kernel writes a buffer, and its stream then raises the flag. The receiver's
 * stream waits for the flag, and then unpacks. The hosts only launch kernels.
 *
 * A buffer is never overwritten unread. Messages use the two in turn, and both ranks raise and
 * await a flag for each, even if it is one-way. So a rank writes message n + 2 after it has seen
 * flag n + 1, which the other raised after it had unpacked message n.
 *
 * There is no deadlock. A rank queues its raise before its wait, and hands its launches over to the
 * GPU before it blocks in MPI. So a wait needs only that the other host gets as far as this one. */
#pragma once

#include "accel/peer.h"
#include "comm/comm.h"

typedef struct Links Links;
typedef struct Link Link;

/* Unless it `insists`, it links only ranks for which put is known to be sound and quick. A device
 * is open and has peers. These two are collective. */
Links *links_open(const Comm *comm, Side side, bool insists, double timeout_seconds);
void links_close(Links *links);
/* See transport_regroup(). */
void links_regroup(const Links *links);

/* A message each way is: links_add for each neighbour, links_connect, filling the outboxes,
 * links_raise, links_await, and reading the inboxes. Only then may the next begin. Both ranks of a
 * pair must add each other, with the same `bytes`, which the larger of their two messages fits. */
void links_add(Links *links, int rank, size_t bytes);
/* Makes or enlarges windows where needed, and only then waits for the device. */
void links_connect(Links *links);
void links_raise(Links *links);
void links_await(Links *links);

/* NULL if messages to that rank need another way; both ranks get the same answer. */
Link *links_find(Links *links, int rank);
/* Memory of the links' side. The inbox is that of the latest message, until the next is raised. */
void *link_outbox(const Link *link);
void *link_inbox(const Link *link);

/* Why a neighbour on this node is not linked; "" if all are. */
const char *links_obstacle(const Links *links);
