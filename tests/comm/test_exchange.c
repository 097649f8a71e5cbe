/* Messages between neighbours, on any number of ranks; three show the most. */
#include "accel/kernel.h"
#include "base/memory.h"
#include "comm/exchange.h"
#include "support/check.h"
#include "support/stand_in_device.h"
#include "support/stand_in_peers.h"

#include <stdio.h>

enum { ROUNDS = 24, ROUNDS_A_PLAN = 3, MOST_RANKS = 16 };

static Comm *comm;
static DeviceBackend backend;
static PeerBackend peers;

/* The counts grow, and a third of them are 0, so pairs are one-way, two-way or strangers in turn.
 */
static int count_between(int from, int to, int round) {
    int plan = round / ROUNDS_A_PLAN, kind = (from * (plan + 1) + 2 * to + plan) % 3;
    return kind * (1 + 9 * plan * plan + from);
}

static uint32_t word_between(int from, int to, int round, int index) {
    return (((uint32_t)index * ROUNDS + round) * MOST_RANKS + from) * MOST_RANKS + to;
}

typedef struct {
    Mailbag bag;
    int round, words, counts[MOST_RANKS];
    int *wrong; /* NULL while packing */
} VisitArgs;

// NOLINTNEXTLINE(readability-non-const-parameter): it has the form of a kernel
static void visit_items(const void *arguments, int first, int end, double *totals) {
    (void)first, (void)end, (void)totals;
    const VisitArgs *a = arguments;
    for (int rank = 0, index = 0; rank < comm->size; rank++)
        for (int i = 0; i < a->counts[rank]; i++) {
            uint32_t *item = (uint32_t *)mailbag_item(&a->bag, index++, a->words * sizeof *item);
            for (int w = 0; w < a->words; w++)
                if (a->wrong)
                    *a->wrong += item[w] != word_between(rank, comm->rank, a->round, i + w);
                else
                    item[w] = word_between(comm->rank, rank, a->round, i + w);
        }
}

/* The device checks each message as late as it can, so an overwritten one shows. */
static void trade(Exchange *exchange, Side side, int round, int *wrong) {
    static const Kernel visit = {"visit_items", sizeof(VisitArgs), .run_range = visit_items};
    VisitArgs outward = {.round = round, .words = round % 2 ? 6 : 1}, back = outward;
    for (int rank = 0; rank < comm->size; rank++) {
        outward.counts[rank] = count_between(comm->rank, rank, round);
        back.counts[rank] = count_between(rank, comm->rank, round);
    }
    exchange_set_counts(exchange, outward.counts, back.counts);
    Direction direction = round % ROUNDS_A_PLAN == 2 ? BACK : OUTWARD;
    VisitArgs *sent = direction == BACK ? &back : &outward;
    VisitArgs *received = direction == BACK ? &outward : &back;
    sent->bag = exchange_open(exchange, direction, side, sent->words * sizeof(uint32_t));
    kernel_launch(&visit, side, 1, sent, NULL);
    exchange_send(exchange);
    received->bag = exchange_receive(exchange);
    received->wrong = wrong;
    kernel_launch(&visit, side, 1, received, NULL);
}

static void assert_delivers(Transport transport, Side side, const char *description) {
    Exchange exchange;
    int wrong = 0;
    exchange_init(&exchange, comm);
    assert_true(transport_open(&transport, comm, true));
    exchange.transport = transport;
    exchange.puts_on_host = true;
    for (int round = 0; round < ROUNDS; round++)
        trade(&exchange, side, round, &wrong);
    device_wait();
    char *described = exchange_describe(&exchange, side);
    exchange_release(&exchange);
    transport_close(&transport);
    assert_int_equal(comm_sum_int64(comm, wrong), 0);
    if (comm->size > 1 && !strstr(described, description))
        fail_msg("'%s' does not say '%s'", described, description);
    free(described);
}

TEST(every_transport_delivers_the_same) {
    assert_delivers((Transport){.kind = TRANSPORT_STAGING}, HOST, "host MPI");
    assert_delivers((Transport){.kind = TRANSPORT_AUTO}, HOST, "put");
    assert_delivers((Transport){.kind = TRANSPORT_STAGING}, DEVICE, "staging");
    assert_delivers((Transport){.kind = TRANSPORT_DIRECT}, DEVICE, "direct");
    assert_delivers((Transport){.kind = TRANSPORT_AUTO}, DEVICE, "put");
}

static void *refuse_to_map(const WindowHandle *handle, size_t bytes) {
    (void)handle, (void)bytes;
    error_set("the test forbids it");
    return NULL;
}

TEST(a_rank_that_cannot_map_stages_while_the_others_put) {
    if (comm->rank == 0)
        peers.map = refuse_to_map;
    assert_delivers((Transport){.kind = TRANSPORT_PUT}, DEVICE, "staging (the test forbids it)");
}

static void *only_small_windows(size_t bytes, WindowHandle *handle) {
    if (bytes <= 4 * peers.granule)
        return stand_in_peers()->window_new(bytes, handle);
    error_set("no room");
    return NULL;
}

TEST(a_window_that_cannot_grow_gives_way_to_staging) {
    if (comm->rank == 1)
        peers.window_new = only_small_windows;
    assert_delivers((Transport){.kind = TRANSPORT_PUT}, DEVICE, "staging (no room)");
}

static PeerDevice shared_in_turns(void) {
    return (PeerDevice){.id = "the only one"};
}

static PeerDevice one_for_each_rank(void) {
    PeerDevice own = {0};
    snprintf(own.id, sizeof own.id, "%d", comm->rank);
    return own;
}

TEST(ranks_on_separate_devices_put_only_if_told_to) {
    peers.identify = one_for_each_rank;
    assert_delivers((Transport){.kind = TRANSPORT_AUTO}, DEVICE, "must be asked for");
    assert_delivers((Transport){.kind = TRANSPORT_PUT}, DEVICE, "put");
}

TEST(ranks_that_take_turns_on_a_device_put_only_if_told_to) {
    peers.identify = shared_in_turns;
    assert_delivers((Transport){.kind = TRANSPORT_AUTO}, DEVICE, "without MPS");
    assert_delivers((Transport){.kind = TRANSPORT_PUT}, DEVICE, "put");
}

static jmp_buf after_fatal;

static void catch_fatal(const char *message) {
    error_set("%s", message);
    longjmp(after_fatal, 1);
}

TEST(a_flag_that_is_never_raised_ends_in_an_error) {
    static uint64_t flag;
    peers.await(&(PeerFlags){.count = 1, .at = {{&flag, 1, 5}}}, 1e-3);
    device_fence();
    error_on_fatal(catch_fatal);
    if (setjmp(after_fatal) == 0) {
        peer_check();
        fail();
    }
    stand_in_peers_clear_alarm();
    assert_non_null(strstr(error_message(), "timed out waiting for the halo of rank 5"));
}

TEST(ranks_learn_who_sends_to_them) {
    for (int round = 0; round < ROUNDS; round++) {
        int sent[MOST_RANKS], received[MOST_RANKS];
        for (int rank = 0; rank < comm->size; rank++)
            sent[rank] = count_between(comm->rank, rank, round) + (rank == comm->rank);
        comm_exchange_counts(comm, sent, received);
        for (int rank = 0; rank < comm->size; rank++)
            assert_int_equal(received[rank],
                             count_between(rank, comm->rank, round) + (rank == comm->rank));
    }
}

static int open_device(void **state) {
    (void)state;
    backend = *stand_in_backend();
    peers = *backend.peer;
    backend.peer = &peers;
    return !device_open(&backend, comm->node_rank);
}

static int close_device(void **state) {
    (void)state;
    device_close();
    return 0;
}

#define ON_DEVICE(test) cmocka_unit_test_setup_teardown(test, open_device, close_device)

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        ON_DEVICE(every_transport_delivers_the_same),
        ON_DEVICE(a_rank_that_cannot_map_stages_while_the_others_put),
        ON_DEVICE(a_window_that_cannot_grow_gives_way_to_staging),
        ON_DEVICE(ranks_on_separate_devices_put_only_if_told_to),
        ON_DEVICE(ranks_that_take_turns_on_a_device_put_only_if_told_to),
        ON_DEVICE(a_flag_that_is_never_raised_ends_in_an_error),
        cmocka_unit_test(ranks_learn_who_sends_to_them),
    };
    comm = comm_start(&argc, &argv);
    int failures = comm->size > MOST_RANKS || cmocka_run_group_tests(tests, NULL, NULL);
    comm_finish(comm);
    return failures;
}
