/* A rank's messages to and from its neighbours, over whichever transport, in three parts so that
 * work can be done while they travel. Its cost depends on the neighbours, not on the rank count. */
#pragma once

#include "accel/peer.h"
#include "comm/transport.h"

/* OUTWARD is the way that the counts were given for; BACK is the reverse. */
typedef enum { OUTWARD, BACK, DIRECTIONS } Direction;

/* Where the items of all messages lie, numbered in the order of their ranks. Some runs of them have
 * a window to themselves, and the rest follow one another. */
typedef struct {
    char *rest;
    int window_count;
    struct {
        int first, count;
        char *items;
    } windows[MOST_PEERS + 1]; /* one may be what a rank sends to itself */
} Mailbag;

PHYSICS char *mailbag_item(const Mailbag *bag, int index, size_t item_size) {
    int in_windows = 0;
    for (int w = 0; w < bag->window_count && index >= bag->windows[w].first; w++) {
        int place = index - bag->windows[w].first;
        if (place < bag->windows[w].count)
            return bag->windows[w].items + (size_t)place * item_size;
        in_windows += bag->windows[w].count;
    }
    return bag->rest + (size_t)(index - in_windows) * item_size;
}

PHYSICS void copy_item(void *to, const void *from, size_t item_size) {
    for (size_t word = 0; word < item_size / sizeof(uint32_t); word++)
        ((uint32_t *)to)[word] = ((const uint32_t *)from)[word];
}

typedef struct {
    const Comm *comm;
    Transport transport; /* borrowed; it may be changed between two exchanges */
    bool puts_on_host;   /* for the halo alone, since others may trade while its messages travel */
    /* The rest is private. */
    struct Neighbor *neighbors;
    int neighbor_count;
    Array outbox, inbox, kept; /* 4-byte words */
    Direction direction;
    Side side;
    size_t item_size;
    bool has_boxed_items;
} Exchange;

void exchange_init(Exchange *exchange, const Comm *comm);
void exchange_release(Exchange *exchange);
/* How many items go outward to each rank, and come from it. This rank may be among them. */
void exchange_set_counts(Exchange *exchange, const int *send_counts, const int *receive_counts);
/* The ranks that have a count, in their order. The items of each lie in one piece. */
int exchange_neighbor_count(const Exchange *exchange);
int exchange_item_count(const Exchange *exchange, int neighbor, Direction direction);

/* Gives memory of `side` to be filled with items, each a multiple of 4 bytes. All neighbours call
 * these three in turn, and a process has one exchange that puts open at a time. On the device, all
 * three and the kernels that fill and read the bags must be on one stream. */
Mailbag exchange_open(Exchange *exchange, Direction direction, Side side, size_t item_size);
/* Waits for nothing. */
void exchange_send(Exchange *exchange);
/* What has come is good until the next exchange is opened. */
Mailbag exchange_receive(Exchange *exchange);

/* How the latest exchange on `side` went from rank to rank, as text to be freed. Collective. */
char *exchange_describe(const Exchange *exchange, Side side);
