/* Sending items on the host to whichever ranks they are for, and answering them. Items arrive in
 * the order of their senders' ranks, and those of one sender in the order that it had them in. */
#pragma once

#include "comm/comm.h"

enum { NO_RANK = -1 };

/* Where the items of a list go. One plan serves any number of lists. */
typedef struct {
    const Comm *comm;
    int leaving, arriving;
    int *sent, *received; /* by rank */
    int *order;           /* private: the items that leave, by rank */
} Post;

/* Item i goes to ranks[i], or nowhere if that is NO_RANK. These three are collective. */
Post post_plan(const Comm *comm, const int *ranks, int count);
/* Returns the items that arrive, which the caller frees. */
void *post_send(const Post *post, const void *items, size_t item_size);
/* Returns an answer for each item that arrived. That to item i becomes replies[i]. */
void post_answer(const Post *post, const void *answers, size_t item_size, void *replies);
void post_release(Post *post);

/* As comm_exchange_counts, and returns the sum of `received`. */
int post_exchange_counts(const Comm *comm, const int *sent, int *received);

/* Items that are addressed one by one. All zero but for the size, it is empty. */
typedef struct {
    size_t item_size;
    /* The rest is private. */
    char *items;
    int *ranks;
    size_t count, capacity;
} Letters;

void letters_add(Letters *letters, int rank, const void *item);
/* Empties the letters, and returns the *count that arrive, which the caller frees. Collective. */
void *letters_send(Letters *letters, const Comm *comm, int *count);
