#include "comm/post.h"

#include "base/memory.h"

#include <inttypes.h>
#include <limits.h>
#include <string.h>

static int checked_count(int64_t count) {
    if (count > INT_MAX)
        error_fatal("a rank cannot send or receive %" PRId64 " items at once; use more ranks",
                    count);
    return (int)count;
}

int post_exchange_counts(const Comm *comm, const int *sent, int *received) {
    int64_t total = 0;
    comm_exchange_counts(comm, sent, received);
    for (int rank = 0; rank < comm->size; rank++)
        total += received[rank];
    return checked_count(total);
}

Post post_plan(const Comm *comm, const int *ranks, int count) {
    Post post = {.comm = comm,
                 .sent = memory_zeroed((size_t)comm->size, sizeof(int)),
                 .received = memory_zeroed((size_t)comm->size, sizeof(int))};
    int *next = memory_zeroed((size_t)comm->size, sizeof(int));
    for (int i = 0; i < count; i++)
        if (ranks[i] != NO_RANK)
            post.sent[ranks[i]]++;
    for (int rank = 0; rank < comm->size; post.leaving += post.sent[rank++])
        next[rank] = post.leaving;
    post.order = memory_resize(NULL, (size_t)post.leaving, sizeof(int));
    for (int i = 0; i < count; i++)
        if (ranks[i] != NO_RANK)
            post.order[next[ranks[i]]++] = i;
    free(next);
    post.arriving = post_exchange_counts(comm, post.sent, post.received);
    return post;
}

void *post_send(const Post *post, const void *items, size_t item_size) {
    char *outbox = memory_resize(NULL, (size_t)post->leaving, item_size);
    for (int k = 0; k < post->leaving; k++)
        memcpy(outbox + k * item_size, (const char *)items + post->order[k] * item_size, item_size);
    if (post->comm->size == 1)
        return outbox;
    void *inbox = memory_resize(NULL, (size_t)post->arriving, item_size);
    comm_exchange(post->comm, item_size, outbox, post->sent, inbox, post->received);
    free(outbox);
    return inbox;
}

void post_answer(const Post *post, const void *answers, size_t item_size, void *replies) {
    char *inbox = memory_resize(NULL, (size_t)post->leaving, item_size);
    comm_exchange(post->comm, item_size, answers, post->received, inbox, post->sent);
    for (int k = 0; k < post->leaving; k++)
        memcpy((char *)replies + post->order[k] * item_size, inbox + k * item_size, item_size);
    free(inbox);
}

void post_release(Post *post) {
    free(post->sent);
    free(post->received);
    free(post->order);
    *post = (Post){0};
}

void letters_add(Letters *letters, int rank, const void *item) {
    if (letters->count == letters->capacity) {
        letters->capacity = 2 * letters->capacity + 1;
        letters->items = memory_resize(letters->items, letters->capacity, letters->item_size);
        letters->ranks = memory_resize(letters->ranks, letters->capacity, sizeof(int));
    }
    memcpy(letters->items + letters->count * letters->item_size, item, letters->item_size);
    letters->ranks[letters->count++] = rank;
}

void *letters_send(Letters *letters, const Comm *comm, int *count) {
    Post post = post_plan(comm, letters->ranks, checked_count((int64_t)letters->count));
    void *arrived = post_send(&post, letters->items, letters->item_size);
    *count = post.arriving;
    post_release(&post);
    free(letters->items);
    free(letters->ranks);
    *letters = (Letters){.item_size = letters->item_size};
    return arrived;
}
