/* Lots that other ranks take over. It needs two ranks or more to show that. */
#include "base/memory.h"
#include "base/shared_pages.h"
#include "comm/loans.h"
#include "support/check.h"

#include <sched.h>
#include <string.h>

enum { LOTS = 5 };

typedef struct {
    int runs[LOTS], runner[LOTS];
} Record;

static Comm *comm;
static Timer timer;

/* The record is the second block, so that the first shows what becomes of NULL. */
static void note_runner(void *context, void *const *blocks, int lot) {
    Record *record = blocks[1];
    record->runner[lot] = blocks[0] ? -1 : ((const Comm *)context)->rank;
    __atomic_add_fetch(&record->runs[lot], 1, __ATOMIC_RELEASE);
}

static Loans *open_loans(void) {
    Loans *loans = loans_open(comm, &timer, true);
    assert_true(loans_set_work(loans, note_runner, comm));
    return loans;
}

static Record *offer(Loans *loans, int lots, bool is_shared, size_t lot_bytes) {
    Record *record = shared_pages_new(sizeof *record, is_shared);
    memset(record, 0, sizeof *record);
    loans_offer(loans,
                &(Loan){.lot_count = lots, .lot_bytes = lot_bytes, .blocks = {NULL, record}});
    return record;
}

/* Rank 0 does not wait by way of the communicator, so it gets to run none of its own. */
static void lend_all_lots(Loans *loans, size_t lot_bytes) {
    int lots = comm->rank == 0 ? LOTS : 0;
    Record *record = offer(loans, lots, true, lot_bytes);
    for (int lot = 0; lot < lots; lot++)
        while (__atomic_load_n(&record->runs[lot], __ATOMIC_ACQUIRE) == 0)
            sched_yield();
    loans_settle(loans);
    comm_barrier(comm);
    for (int lot = 0; lot < lots; lot++) {
        assert_int_equal(record->runs[lot], 1);
        assert_in_range(record->runner[lot], 1, comm->size - 1);
    }
    shared_pages_free(record);
}

static void ranks_that_wait_run_the_lots_of_one_that_is_busy(void **state) {
    (void)state;
    if (comm->size == 1)
        skip();
    Loans *loans = open_loans();
    lend_all_lots(loans, 1);
    lend_all_lots(loans, 1);               /* in new pages */
    lend_all_lots(loans, (size_t)1 << 30); /* which a borrower lets go of after each lot */
    loans_close(loans);
}

/* The first block is attached for one loan, and the next does without it. */
static void a_lot_sees_only_the_blocks_of_its_own_loan(void **state) {
    (void)state;
    if (comm->size == 1)
        skip();
    Loans *loans = open_loans();
    Record *record = shared_pages_new(sizeof *record, true);
    memset(record, 0, sizeof *record);
    loans_offer(loans, &(Loan){.lot_count = comm->rank == 0, .blocks = {record, record}});
    while (comm->rank == 0 && __atomic_load_n(&record->runs[0], __ATOMIC_ACQUIRE) == 0)
        sched_yield();
    loans_settle(loans);
    comm_barrier(comm);
    assert_int_equal(record->runner[0], comm->rank == 0 ? -1 : 0);
    lend_all_lots(loans, 1);
    shared_pages_free(record);
    loans_close(loans);
}

/* Rank 1 settles while rank 0 has run none of its lots. */
static void help_a_laggard(bool meets, int lots_kept) {
    if (comm->size == 1)
        skip();
    Loans *loans = open_loans();
    loans_expect_meeting(loans, meets);
    comm_set_pastime(comm, NULL, NULL); /* so that no lot is run in a barrier */
    Record *record = offer(loans, comm->rank == 0 ? LOTS : 0, true, 1);
    comm_barrier(comm);
    if (comm->rank == 1)
        loans_settle(loans);
    comm_barrier(comm);
    if (comm->rank != 1)
        loans_settle(loans);
    for (int lot = 0; comm->rank == 0 && lot < LOTS; lot++) {
        assert_int_equal(record->runs[lot], 1);
        assert_int_equal(record->runner[lot], lot < lots_kept ? 0 : 1);
    }
    shared_pages_free(record);
    loans_close(loans);
}

static void a_rank_that_is_done_takes_all_but_the_last_lot_of_a_laggard(void **state) {
    (void)state;
    help_a_laggard(false, 1);
}

static void before_a_meeting_it_takes_the_last_too(void **state) {
    (void)state;
    help_a_laggard(true, 0);
}

static void each_lot_is_run_once_when_all_ranks_compete(void **state) {
    (void)state;
    Loans *loans = open_loans();
    for (int round = 0; round < 300; round++) {
        int lots = (round + comm->rank) % (LOTS + 1);
        Record *record = offer(loans, lots, true, 1);
        if (round % 3 > 0)
            comm_barrier(comm);
        loans_settle(loans);
        for (int lot = 0; lot < LOTS; lot++)
            assert_int_equal(record->runs[lot], lot < lots);
        shared_pages_free(record);
    }
    loans_close(loans);
}

static void lots_in_private_pages_stay_with_their_owner(void **state) {
    (void)state;
    Loans *loans = open_loans();
    Record *record = offer(loans, LOTS, false, 1);
    comm_barrier(comm);
    loans_settle(loans);
    for (int lot = 0; lot < LOTS; lot++) {
        assert_int_equal(record->runs[lot], 1);
        assert_int_equal(record->runner[lot], comm->rank);
    }
    shared_pages_free(record);
    loans_close(loans);
}

static void loans_are_for_one_kind_of_work(void **state) {
    (void)state;
    Loans *loans = open_loans();
    assert_false(loans_set_work(loans, note_runner, NULL));
    loans_close(loans);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ranks_that_wait_run_the_lots_of_one_that_is_busy),
        cmocka_unit_test(a_lot_sees_only_the_blocks_of_its_own_loan),
        cmocka_unit_test(a_rank_that_is_done_takes_all_but_the_last_lot_of_a_laggard),
        cmocka_unit_test(before_a_meeting_it_takes_the_last_too),
        cmocka_unit_test(each_lot_is_run_once_when_all_ranks_compete),
        cmocka_unit_test(lots_in_private_pages_stay_with_their_owner),
        cmocka_unit_test(loans_are_for_one_kind_of_work),
    };
    comm = comm_start(&argc, &argv);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    comm_finish(comm);
    return failures;
}
