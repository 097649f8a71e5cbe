/* Work that the ranks of a node take over from each other, so that a slow core or a full brick does
 * not hold the others up.
 *
 * A rank offers some lots, and later settles them. Whenever a rank waits for a message, it runs a
 * lot that nobody has taken: one of its own, or another rank's, in that rank's memory. A lot
 * must give the same result whoever runs it. Only the main thread takes part. */
#pragma once

#include "accel/timer.h"
#include "comm/comm.h"

enum { MOST_LOTS = 32, MOST_LOAN_BLOCKS = 20 };

typedef struct Loans Loans;

typedef struct {
    int lot_count;
    size_t lot_bytes; /* about how much memory one touches */
    /* All that the lots read and write. If loans are shared, each is NULL or from
     * shared_pages_new(), and one that is private keeps the lots on this rank. */
    const void *blocks[MOST_LOAN_BLOCKS];
    Phase phase;    /* that a lot counts as, on the timer of the rank that runs it */
    bool lots_roam; /* else a lot touches much the same pages in every offer */
} Loan;

/* `blocks` are the loan's, at their addresses in this process. */
typedef void LotWork(void *context, void *const *blocks, int lot);

/* Unless lots `are_shared`, each rank runs only its own. Both are collective, and the second takes
 * NULL too. */
Loans *loans_open(const Comm *comm, Timer *timer, bool are_shared);
void loans_close(Loans *loans);
/* Whether other ranks can see this one's offers. */
bool loans_are_shared(const Loans *loans);

/* Says what a lot is. Returns false if that has been said already. Collective. */
bool loans_set_work(Loans *loans, LotWork *work, void *context);
/* Every rank makes the same number of offers, and settles each before the next. */
void loans_offer(Loans *loans, const Loan *loan);
/* Runs the lots that are left, and those of any rank that is no further on, but for its last. Then
 * it waits for those that other ranks took. */
void loans_settle(Loans *loans);
/* Says whether all ranks meet soon after they settle, and so wait for the slowest. Then they take a
 * rank's last lot too, until it is said again; so also in a build that comes first. */
void loans_expect_meeting(Loans *loans, bool meets);
