#include "comm/links.h"

#include "accel/profile.h"
#include "base/memory.h"
#include "comm/shared_memory.h"

#include <stdio.h>
#include <string.h>

enum { FLAG_BYTES = 256 }; /* at the start of a window; it keeps the buffers aligned */
/* Mapping takes about a millisecond, so a new window has room for messages this many times as big.
 */
enum { GROWTH = 2 };

static const char WINDOW_NAME[] = "halo windows";

/* What the ranks of a node tell each other once. */
typedef struct {
    int rank;
    PeerDevice device;
} Member;

typedef struct {
    char *memory;
    size_t bytes;
    WindowHandle handle;
} Window;

/* What the two ranks of a link tell each other as they connect. */
typedef struct {
    bool is_good;
    WindowHandle handle;
} Offer;

struct Link {
    Member other;
    bool is_refused;   /* for good */
    bool is_added;     /* to the present message */
    size_t wanted;     /* bytes of the windows that are to be made; else 0 */
    Window own, old;   /* `old` is kept until the other has unmapped it */
    char *mapped;      /* the other's window, of the same size */
    uint64_t messages; /* raised since the windows were made */
    Offer sent, received;
};

struct Links {
    const Comm *comm;
    Side side;
    const PeerBackend *peers;
    bool insists;
    double timeout_seconds;
    Link *at; /* for each rank of the node */
    int window_count;
    char obstacle[ERROR_MESSAGE_SIZE];
};

// NOLINTBEGIN(bugprone-macro-parentheses): it declares a name
#define FOR_LINKS_WITH(link, links, field)                                                         \
    for (Link *link = (links)->at; link < (links)->at + (links)->comm->node_size; link++)          \
        if (link->field)
// NOLINTEND(bugprone-macro-parentheses)

Links *links_open(const Comm *comm, Side side, bool insists, double timeout_seconds) {
    Links *links = NEW(Links);
    *links = (Links){.comm = comm,
                     .side = side,
                     .peers = side == HOST ? shared_memory_peers() : device()->peer,
                     .insists = insists,
                     .timeout_seconds = timeout_seconds,
                     .at = memory_zeroed((size_t)comm->node_size, sizeof(Link))};
    Member *members = memory_zeroed((size_t)comm->node_size, sizeof(Member));
    comm_gather_node(comm, &(Member){comm->rank, links->peers->identify()}, sizeof(Member),
                     members);
    for (int k = 0; k < comm->node_size; k++)
        links->at[k].other = members[k];
    free(members);
    return links;
}

static void unmap(Links *links, Link *link) {
    if (link->mapped)
        links->peers->unmap(link->mapped, link->own.bytes);
    link->mapped = NULL;
}

static void free_window(Links *links, Window *window) {
    if (!window->memory)
        return;
    profile_release(WINDOW_NAME, links->side, window->memory, window->bytes);
    links->peers->window_free(window->memory, window->bytes, &window->handle);
    *window = (Window){0};
}

void links_close(Links *links) {
    if (links->side == DEVICE)
        device_fence();
    FOR_LINKS_WITH (link, links, mapped)
        unmap(links, link);
    comm_barrier(links->comm);
    FOR_LINKS_WITH (link, links, own.memory)
        free_window(links, &link->own);
    free(links->at);
    free(links);
}

void links_regroup(const Links *links) {
    comm_barrier(links->comm);
}

static size_t buffer_bytes(const Link *link) {
    return (link->own.bytes - FLAG_BYTES) / 2;
}

static Link *link_to(Links *links, int rank) {
    FOR_LINKS_WITH (link, links, other.rank == rank)
        return link->is_refused ? NULL : link;
    return NULL;
}

void links_add(Links *links, int rank, size_t bytes) {
    Link *link = link_to(links, rank);
    if (!link)
        return;
    size_t granule = links->peers->granule;
    link->is_added = true;
    if (!link->mapped || bytes > buffer_bytes(link))
        link->wanted = (FLAG_BYTES + 2 * bytes * GROWTH + granule - 1) / granule * granule;
}

/* A kernel that waits would use up its turn on a GPU that the sender needs. */
static bool takes_turns_on_its_gpu(const Links *links) {
    const PeerDevice *own = &links->at[links->comm->node_rank].other.device;
    int users = 0;
    for (int k = 0; k < links->comm->node_size; k++)
        users += strcmp(links->at[k].other.device.id, own->id) == 0;
    return users > 1 && !own->runs_processes_at_once;
}

static bool make_window(Links *links, Link *link) {
    if (!links->insists && takes_turns_on_its_gpu(links))
        return FAIL("ranks share a GPU without MPS");
    const char *own_gpu = links->at[links->comm->node_rank].other.device.id;
    if (!links->insists && strcmp(link->other.device.id, own_gpu) != 0)
        return FAIL("between GPUs, put is untested and must be asked for");
    if (!links->peers->is_coherent_with(&link->other.device))
        return FAIL("the GPUs cannot see each other over a link with atomics");
    if (!link->old.memory && links->window_count == MOST_PEERS)
        return FAIL("a rank has more than %d neighbours on its node", MOST_PEERS);
    Window *own = &link->own;
    own->bytes = link->wanted;
    own->memory = links->peers->window_new(own->bytes, &own->handle);
    profile_allocate(WINDOW_NAME, links->side, own->memory, own->bytes);
    links->window_count += own->memory && !link->old.memory;
    return own->memory != NULL;
}

static void post_offer(Links *links, Link *link, bool is_good) {
    if (!is_good && link->sent.is_good)
        snprintf(links->obstacle, sizeof links->obstacle, "%s", error_message());
    link->sent = (Offer){is_good, link->own.handle};
    comm_post_receive(links->comm, link->other.rank, &link->received, sizeof(Offer));
    comm_post_send(links->comm, link->other.rank, &link->sent, sizeof(Offer));
}

static void offer_window(Links *links, Link *link) {
    unmap(links, link);
    link->old = link->own;
    link->own = (Window){0};
    link->messages = 0;
    link->sent.is_good = true;
    post_offer(links, link, make_window(links, link));
}

/* The other's offer also shows that it has unmapped the old window. */
static void answer_offer(Links *links, Link *link) {
    free_window(links, &link->old);
    link->sent.is_good &= link->received.is_good;
    if (link->sent.is_good)
        link->mapped = links->peers->map(&link->received.handle, link->own.bytes);
    post_offer(links, link, link->mapped != NULL);
}

static void conclude(Links *links, Link *link) {
    link->wanted = 0;
    if (link->sent.is_good && link->received.is_good)
        return;
    unmap(links, link);
    link->is_refused = true;
    link->is_added = false;
}

void links_connect(Links *links) {
    peer_check(); /* ends a run that would not speak to MPI for long */
    int wanting = 0;
    FOR_LINKS_WITH (link, links, wanted)
        wanting++;
    if (wanting == 0)
        return;
    if (links->side == DEVICE)
        device_fence();
    FOR_LINKS_WITH (link, links, wanted)
        offer_window(links, link);
    comm_await_posted(links->comm);
    FOR_LINKS_WITH (link, links, wanted)
        answer_offer(links, link);
    comm_await_posted(links->comm);
    FOR_LINKS_WITH (link, links, wanted)
        conclude(links, link);
}

static void add_flag(PeerFlags *flags, const Link *link, void *window) {
    flags->at[flags->count].counter = window;
    flags->at[flags->count].value = link->messages;
    flags->at[flags->count++].rank = link->other.rank;
}

void links_raise(Links *links) {
    PeerFlags flags = {0};
    FOR_LINKS_WITH (link, links, is_added) {
        link->messages++;
        add_flag(&flags, link, link->mapped);
    }
    if (flags.count > 0)
        links->peers->raise(&flags);
}

void links_await(Links *links) {
    PeerFlags flags = {0};
    FOR_LINKS_WITH (link, links, is_added) {
        link->is_added = false;
        add_flag(&flags, link, link->own.memory);
    }
    if (links->side == DEVICE && flags.count > 0)
        links->peers->await(&flags, links->timeout_seconds);
    for (int k = 0; links->side == HOST && k < flags.count; k++)
        comm_await_count(links->comm, flags.at[k].counter, flags.at[k].value, "await_put");
}

Link *links_find(Links *links, int rank) {
    Link *link = link_to(links, rank);
    return link && link->mapped ? link : NULL;
}

void *link_outbox(const Link *link) {
    return link->mapped + FLAG_BYTES + (link->messages + 1) % 2 * buffer_bytes(link);
}

void *link_inbox(const Link *link) {
    return link->own.memory + FLAG_BYTES + link->messages % 2 * buffer_bytes(link);
}

const char *links_obstacle(const Links *links) {
    return links->obstacle;
}
