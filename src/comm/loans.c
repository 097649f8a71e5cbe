#include "comm/loans.h"

#include "base/memory.h"
#include "base/shared_pages.h"

#include <stdatomic.h>
#include <string.h>

/* Pages of other ranks count in this one's resident size, so it lets go of them beyond this. */
enum { MOST_BYTES_BORROWED = 96 << 20 };
/* Rank 0 needs that room for the frames of a large system, and so keeps no lot larger than this. */
enum { LARGEST_LOT_KEPT_BY_WRITER = 4 << 20 };

/* The lots that nobody has taken. Their owner takes the first, and other ranks the last. */
typedef struct ALIGNED(8) {
    uint32_t offer; /* counts from 1 */
    uint16_t first, end;
} OpenLots;

/* What a rank shows to the others. Its loan is described anew only once all lots are done. */
typedef struct {
    _Atomic OpenLots open;
    uint64_t returned; /* lots that other ranks have finished, of all offers */
    size_t lot_bytes;
    Phase phase;
    bool lots_roam;
    _Atomic PagesName names[MOST_LOAN_BLOCKS];
} Desk;

typedef struct {
    PoolAddress pool;
    PagesName name;
} DeskAddress;

/* Another rank of the node. */
typedef struct {
    Desk *desk; /* NULL if it is out of reach */
    DeskAddress address;
    PagesName names[MOST_LOAN_BLOCKS];
    void *blocks[MOST_LOAN_BLOCKS];
    uint32_t closed_offer; /* the last whose blocks could not be attached */
    unsigned lots_touched; /* a bit for each, since the blocks were attached */
} Lender;

struct Loans {
    const Comm *comm;
    Timer *timer;
    LotWork *work;
    void *context;
    Desk *desk;
    Loan loan;
    uint64_t lent; /* lots, of all offers that are settled */
    Lender *lenders;
    size_t bytes_borrowed;
    bool expects_meeting;
};

/* The name of a block that is NULL. It is neither that of private pages nor of shared ones. */
static const PagesName NO_BLOCK = {.first = 1, .count = 0};

static bool is_same(PagesName a, PagesName b) {
    return a.first == b.first && a.count == b.count;
}

static void run_lot(Loans *loans, const Desk *desk, void *const *blocks, int lot) {
    Phase before = timer_phase(loans->timer);
    timer_enter(loans->timer, desk->phase);
    loans->work(loans->context, blocks, lot);
    timer_enter(loans->timer, before);
}

static bool run_own_lot(Loans *loans) {
    OpenLots open = loans->desk->open;
    while (open.first < open.end) {
        OpenLots rest = {open.offer, open.first + 1, open.end};
        if (atomic_compare_exchange_weak(&loans->desk->open, &open, rest)) {
            run_lot(loans, loans->desk, (void *const *)loans->loan.blocks, open.first);
            return true;
        }
    }
    return false;
}

static void detach_block(Lender *lender, int block) {
    shared_pages_detach(lender->blocks[block], lender->names[block]);
    lender->blocks[block] = NULL;
    lender->names[block] = NO_BLOCK;
}

static void detach_all_blocks(Loans *loans) {
    for (Lender *lender = loans->lenders; lender < loans->lenders + loans->comm->node_size;
         lender++) {
        for (int block = 0; block < MOST_LOAN_BLOCKS; block++)
            detach_block(lender, block);
        lender->lots_touched = 0;
    }
    loans->bytes_borrowed = 0;
}

/* A block that this loan does without stays attached, for a later one. */
static bool attach_blocks(Lender *lender, void **blocks) {
    for (int block = 0; block < MOST_LOAN_BLOCKS; block++) {
        PagesName name = lender->desk->names[block];
        if (!is_same(name, NO_BLOCK) && !is_same(name, lender->names[block])) {
            detach_block(lender, block);
            if (!(lender->blocks[block] = shared_pages_attach(lender->address.pool, name)))
                return false;
            lender->names[block] = name;
        }
        blocks[block] = is_same(name, NO_BLOCK) ? NULL : lender->blocks[block];
    }
    return true;
}

static void count_borrowed(Loans *loans, Lender *lender, int lot) {
    unsigned mark = lender->desk->lots_roam ? 0 : 1U << lot;
    loans->bytes_borrowed += lender->lots_touched & mark ? 0 : lender->desk->lot_bytes;
    lender->lots_touched |= mark;
}

/* If `open` still stands once the blocks are attached, their names were those of its offer. */
static bool borrow_lot(Loans *loans, Lender *lender, OpenLots open) {
    Desk *desk = lender->desk;
    OpenLots rest = {open.offer, open.first, open.end - 1};
    void *blocks[MOST_LOAN_BLOCKS];
    if (!attach_blocks(lender, blocks)) {
        lender->closed_offer = open.offer;
        return false;
    }
    if (!atomic_compare_exchange_strong(&desk->open, &open, rest))
        return false;
    count_borrowed(loans, lender, rest.end);
    bool lets_go = loans->bytes_borrowed > MOST_BYTES_BORROWED ||
                   (loans->comm->rank == 0 && desk->lot_bytes > LARGEST_LOT_KEPT_BY_WRITER);
    run_lot(loans, desk, blocks, rest.end);
    __atomic_add_fetch(&desk->returned, 1, __ATOMIC_RELEASE);
    if (lets_go)
        detach_all_blocks(loans);
    return true;
}

static bool is_earlier(OpenLots a, OpenLots b) {
    return (int32_t)(a.offer - b.offer) < 0;
}

static bool is_more_urgent(OpenLots a, OpenLots b) {
    return a.offer == b.offer ? a.end - a.first > b.end - b.first : is_earlier(a, b);
}

/* NULL if no other rank has an open lot. */
static Lender *find_neediest(Loans *loans, OpenLots *its_lots) {
    const Comm *comm = loans->comm;
    Lender *neediest = NULL;
    for (int k = 1; k < comm->node_size; k++) {
        Lender *lender = &loans->lenders[(comm->node_rank + k) % comm->node_size];
        OpenLots open = lender->desk ? lender->desk->open : (OpenLots){0};
        if (open.first < open.end && open.offer != lender->closed_offer &&
            (!neediest || is_more_urgent(open, *its_lots))) {
            neediest = lender;
            *its_lots = open;
        }
    }
    return neediest;
}

/* A rank that is still at an earlier offer holds this one up, and so goes first. */
static bool run_any_lot(void *context) {
    Loans *loans = context;
    OpenLots open = {0}, own = loans->desk->open;
    Lender *lender = find_neediest(loans, &open);
    if (!(lender && is_earlier(open, own)) && run_own_lot(loans))
        return true;
    return (lender && borrow_lot(loans, lender, open)) || run_own_lot(loans);
}

/* A rank that ran ahead instead would lose its lead at the next reduction. An owner is idle
 * while another rank finishes its last lot, which pays only if all would wait for it. */
static void help_laggards(Loans *loans) {
    OpenLots open = {0};
    int kept = loans->expects_meeting ? 0 : 1;
    for (Lender *lender; (lender = find_neediest(loans, &open)) && open.end - open.first > kept &&
                         !is_earlier(loans->desk->open, open);)
        borrow_lot(loans, lender, open);
}

Loans *loans_open(const Comm *comm, Timer *timer, bool are_shared) {
    Loans *loans = NEW(Loans);
    *loans = (Loans){.comm = comm,
                     .timer = timer,
                     .desk = shared_pages_new(sizeof(Desk), are_shared),
                     .lenders = memory_zeroed((size_t)comm->node_size, sizeof(Lender))};
    memset(loans->desk, 0, sizeof(Desk));
    DeskAddress own = {shared_pool_address(), shared_pages_name(loans->desk)};
    DeskAddress *addresses = memory_zeroed((size_t)comm->node_size, sizeof *addresses);
    comm_gather_node(comm, &own, sizeof own, addresses);
    for (int k = 0; k < comm->node_size; k++) {
        loans->lenders[k].address = addresses[k];
        if (k != comm->node_rank)
            loans->lenders[k].desk = shared_pages_attach(addresses[k].pool, addresses[k].name);
    }
    free(addresses);
    detach_all_blocks(loans);
    return loans;
}

void loans_close(Loans *loans) {
    if (!loans)
        return;
    comm_set_pastime(loans->comm, NULL, NULL);
    loans->desk->open = (OpenLots){0};
    detach_all_blocks(loans);
    for (int k = 0; k < loans->comm->node_size; k++)
        shared_pages_detach(loans->lenders[k].desk, loans->lenders[k].address.name);
    shared_pages_free(loans->desk);
    free(loans->lenders);
    free(loans);
}

bool loans_are_shared(const Loans *loans) {
    return shared_pages_name(loans->desk).count > 0;
}

bool loans_set_work(Loans *loans, LotWork *work, void *context) {
    if (loans->work)
        return false;
    loans->work = work;
    loans->context = context;
    comm_set_pastime(loans->comm, run_any_lot, loans);
    return true;
}

static PagesName name_of_block(const void *block) {
    return block ? shared_pages_name(block) : NO_BLOCK;
}

void loans_offer(Loans *loans, const Loan *loan) {
    Desk *desk = loans->desk;
    loans->loan = *loan;
    for (int block = 0; loans_are_shared(loans) && block < MOST_LOAN_BLOCKS; block++)
        atomic_store_explicit(&desk->names[block], name_of_block(loan->blocks[block]),
                              memory_order_relaxed);
    desk->lot_bytes = loan->lot_bytes;
    desk->phase = loan->phase;
    desk->lots_roam = loan->lots_roam;
    OpenLots last = desk->open;
    desk->open = (OpenLots){last.offer + 1, 0, (uint16_t)loan->lot_count};
}

void loans_expect_meeting(Loans *loans, bool meets) {
    loans->expects_meeting = meets;
}

void loans_settle(Loans *loans) {
    while (run_own_lot(loans))
        continue;
    help_laggards(loans);
    OpenLots open = loans->desk->open;
    loans->lent += (uint64_t)(loans->loan.lot_count - open.end);
    Phase before = timer_phase(loans->timer);
    timer_enter(loans->timer, PHASE_COMM);
    comm_await_count(loans->comm, &loans->desk->returned, loans->lent, "await_lots");
    timer_enter(loans->timer, before);
}
