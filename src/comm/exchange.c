#include "comm/exchange.h"

#include "base/memory.h"
#include "comm/links.h"

typedef struct Neighbor {
    int rank;
    int sent[DIRECTIONS]; /* items; what it sends one way is what this rank sends it the other */
    bool is_self;
    Link *link; /* in the present exchange; NULL unless the items are put */
} Neighbor;

// NOLINTBEGIN(bugprone-macro-parentheses): it declares a name
#define FOR_NEIGHBORS(neighbor, exchange)                                                          \
    for (Neighbor *neighbor = (exchange)->neighbors;                                               \
         neighbor < (exchange)->neighbors + (exchange)->neighbor_count; neighbor++)
// NOLINTEND(bugprone-macro-parentheses)

void exchange_init(Exchange *exchange, const Comm *comm) {
    *exchange = (Exchange){.comm = comm,
                           .neighbors = memory_zeroed((size_t)comm->size, sizeof(Neighbor)),
                           .outbox = ARRAY_OF(uint32_t, "outbox"),
                           .inbox = ARRAY_OF(uint32_t, "inbox"),
                           .kept = ARRAY_OF(uint32_t, "kept mail")};
}

void exchange_release(Exchange *exchange) {
    free(exchange->neighbors);
    array_release(&exchange->outbox);
    array_release(&exchange->inbox);
    array_release(&exchange->kept);
}

void exchange_set_counts(Exchange *exchange, const int *send_counts, const int *receive_counts) {
    exchange->neighbor_count = 0;
    for (int rank = 0; rank < exchange->comm->size; rank++)
        if (send_counts[rank] > 0 || receive_counts[rank] > 0)
            exchange->neighbors[exchange->neighbor_count++] =
                (Neighbor){.rank = rank,
                           .sent = {send_counts[rank], receive_counts[rank]},
                           .is_self = rank == exchange->comm->rank};
}

int exchange_neighbor_count(const Exchange *exchange) {
    return exchange->neighbor_count;
}

int exchange_item_count(const Exchange *exchange, int neighbor, Direction direction) {
    return exchange->neighbors[neighbor].sent[direction];
}

static Links *links_on(const Exchange *exchange, Side side) {
    return side == DEVICE || exchange->puts_on_host ? exchange->transport.links[side] : NULL;
}

static Links *links_in_use(const Exchange *exchange) {
    return links_on(exchange, exchange->side);
}

/* Where the memory is that MPI is given. */
static Side side_for_mpi(const Exchange *exchange) {
    return exchange->transport.kind == TRANSPORT_DIRECT ? exchange->side : HOST;
}

static int count_in(const Exchange *exchange, const Neighbor *neighbor, const Array *box) {
    bool is_outward = (exchange->direction == OUTWARD) == (box == &exchange->outbox);
    return neighbor->sent[is_outward ? OUTWARD : BACK];
}

static bool is_boxed(const Neighbor *neighbor) {
    return !neighbor->is_self && !neighbor->link;
}

static size_t bytes_in(const Exchange *exchange, const Neighbor *neighbor, const Array *box) {
    return is_boxed(neighbor) ? exchange->item_size * (size_t)count_in(exchange, neighbor, box) : 0;
}

static void *empty_box(Exchange *exchange, Array *box, Side side) {
    size_t bytes = 0;
    FOR_NEIGHBORS (neighbor, exchange)
        bytes += bytes_in(exchange, neighbor, box);
    array_reset(box, bytes / box->item_size);
    return array_overwrite(box, side);
}

static void *window_for(Exchange *exchange, const Neighbor *neighbor, const Array *box) {
    bool is_sent = box == &exchange->outbox;
    Array *kept = &exchange->kept;
    if (neighbor->link)
        return (is_sent ? link_outbox : link_inbox)(neighbor->link);
    if (!is_sent)
        return (void *)array_read(kept, exchange->side);
    array_reset(kept, exchange->item_size * (size_t)neighbor->sent[OUTWARD] / kept->item_size);
    return array_overwrite(kept, exchange->side);
}

static Mailbag bag_of(Exchange *exchange, const Array *box, void *rest) {
    Mailbag bag = {.rest = rest};
    int first = 0;
    FOR_NEIGHBORS (neighbor, exchange) {
        int count = count_in(exchange, neighbor, box);
        if (!is_boxed(neighbor)) {
            bag.windows[bag.window_count].first = first;
            bag.windows[bag.window_count].count = count;
            bag.windows[bag.window_count++].items = window_for(exchange, neighbor, box);
        }
        first += count;
    }
    return bag;
}

static void choose_ways(Exchange *exchange) {
    Links *links = links_in_use(exchange);
    if (links) {
        FOR_NEIGHBORS (neighbor, exchange) {
            int most = int_max(neighbor->sent[OUTWARD], neighbor->sent[BACK]);
            if (!neighbor->is_self)
                links_add(links, neighbor->rank, exchange->item_size * (size_t)most);
        }
        links_connect(links);
    }
    exchange->has_boxed_items = false;
    FOR_NEIGHBORS (neighbor, exchange) {
        neighbor->link = links ? links_find(links, neighbor->rank) : NULL;
        exchange->has_boxed_items |= is_boxed(neighbor);
    }
}

Mailbag exchange_open(Exchange *exchange, Direction direction, Side side, size_t item_size) {
    exchange->direction = direction;
    exchange->side = side;
    exchange->item_size = item_size;
    choose_ways(exchange);
    return bag_of(exchange, &exchange->outbox, empty_box(exchange, &exchange->outbox, side));
}

static void post_items(Exchange *exchange) {
    Side side = side_for_mpi(exchange);
    char *in = empty_box(exchange, &exchange->inbox, side);
    if (side == DEVICE) /* MPI knows nothing of streams */
        device_wait();
    FOR_NEIGHBORS (neighbor, exchange) {
        size_t bytes = bytes_in(exchange, neighbor, &exchange->inbox);
        comm_post_receive(exchange->comm, neighbor->rank, in, bytes);
        in += bytes;
    }
    const char *out = array_read(&exchange->outbox, side);
    FOR_NEIGHBORS (neighbor, exchange) {
        size_t bytes = bytes_in(exchange, neighbor, &exchange->outbox);
        comm_post_send(exchange->comm, neighbor->rank, out, bytes);
        out += bytes;
    }
}

void exchange_send(Exchange *exchange) {
    if (exchange->has_boxed_items && exchange->side == HOST)
        post_items(exchange);
    if (links_in_use(exchange))
        links_raise(links_in_use(exchange));
    if (exchange->has_boxed_items && exchange->side == DEVICE)
        array_prefetch(&exchange->outbox, side_for_mpi(exchange));
}

/* Items from the device are posted only now, so that the host queues other work before it waits for
 * them to be packed. */
Mailbag exchange_receive(Exchange *exchange) {
    if (exchange->has_boxed_items && exchange->side == DEVICE)
        post_items(exchange);
    comm_await_posted(exchange->comm);
    const void *rest =
        exchange->has_boxed_items ? array_read(&exchange->inbox, exchange->side) : NULL;
    if (links_in_use(exchange))
        links_await(links_in_use(exchange));
    return bag_of(exchange, &exchange->inbox, (void *)rest);
}

static double share_linked(const Exchange *exchange, Links *links) {
    double counts[] = {0, 0};
    FOR_NEIGHBORS (neighbor, exchange) {
        counts[0] += links_find(links, neighbor->rank) != NULL;
        counts[1] += !neighbor->is_self;
    }
    comm_sum(exchange->comm, counts, COUNT_OF(counts));
    return counts[0] / fmax(counts[1], 1);
}

char *exchange_describe(const Exchange *exchange, Side side) {
    Links *links = links_on(exchange, side);
    const char *other = side == HOST                                   ? "host MPI"
                        : exchange->transport.kind == TRANSPORT_DIRECT ? "direct"
                                                                       : "staging";
    if (!links)
        return memory_text(other);
    double share = share_linked(exchange, links);
    if (share == 1)
        return memory_text("put");
    const char *obstacle = links_obstacle(links);
    bool is_clear = comm_agree(exchange->comm, !*obstacle || FAIL("%s", obstacle));
    const char *reason = is_clear ? "no neighbours on one node" : error_message();
    if (share == 0)
        return memory_printf("%s (%s)", other, reason);
    return memory_printf("put for %.0f%% of neighbours, else %s (%s)", 100 * share, other,
                         is_clear ? "between nodes" : reason);
}
