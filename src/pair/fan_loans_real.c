#include "pair/fan_loans.h"

#include "accel/profile.h"
#include "base/memory.h"
#include "base/shared_pages.h"
#include "neigh/fan_build.h"

#include <string.h>

enum { NOTE, SITES, TYPES, ORDER, FANS, PLACES, TAGS, MOVES, SPOTS, STARTS, COLUMNS, FIRST_FORCES };
enum { BUILD_LOTS = 8 };
_Static_assert(FIRST_FORCES + MOST_TEAM_LOTS <= MOST_LOAN_BLOCKS &&
                   (int)MOST_TEAM_LOTS <= MOST_LOTS,
               "a team's lots must fit a loan");

/* Its pointers are good only on the rank that wrote it. */
typedef struct {
    bool is_of_build;
    FanBuildArgs build;
    FanLoopArgs arguments;
    int lot_count;
    atomic_size_t ALIGNED(64) claimed; /* by the build */
    struct ALIGNED(64) {
        Span rows;
        double tally[PAIR_TALLY_SIZE];
    } lots[MOST_TEAM_LOTS];
} Note;

struct FanLoans {
    Loans *loans;
    SiteList *sites;
    const FanLoopArgs *model;
    Note *note;
};

static void build_lot(void *const *blocks, int lot) {
    Note *note = blocks[NOTE];
    FanBuildArgs a = note->build;
    a.grid.spots = blocks[SPOTS];
    a.grid.starts[GHOSTS] =
        (const int *)blocks[STARTS] + (a.grid.starts[GHOSTS] - a.grid.starts[OWNED]);
    a.grid.starts[OWNED] = blocks[STARTS];
    a.columns = blocks[COLUMNS];
    a.fans = blocks[FANS];
    a.places = blocks[PLACES];
    a.tags = blocks[TAGS];
    Span rows = span_of_part(divide_up(a.grid.owned, CLUSTER_SIZE), lot, BUILD_LOTS);
    fans_build_rows(&a, rows, &note->claimed);
}

static void compute_lot(const FanLoopArgs *model, void *const *blocks, int lot) {
    Note *note = blocks[NOTE];
    FanLoopArgs a = note->arguments;
    a.is_light = model->is_light;
    a.few_kinds = model->few_kinds;
    a.loop.pieces = model->loop.pieces;
    a.loop.splines = model->loop.splines;
    a.loop.sites = blocks[SITES];
    a.loop.types = blocks[TYPES];
    a.loop.selection.order = blocks[ORDER];
    a.fans.fans = blocks[FANS];
    a.fans.places = blocks[PLACES];
    a.fans.tags = blocks[TAGS];
    a.fans.squared_moves = blocks[MOVES];
    double tally[PAIR_TALLY_SIZE] = {0};
    FOR_THIS_ISA(run_fan_loop)(&a, note->lots[lot].rows, blocks[FIRST_FORCES + lot], tally);
    memcpy(note->lots[lot].tally, tally, sizeof tally);
}

static void run_lot(void *context, void *const *blocks, int lot) {
    const FanLoans *fan_loans = context;
    const Note *note = blocks[NOTE];
    bool is_own = note == fan_loans->note;
    if (note->is_of_build)
        PROFILE_KERNEL(HOST, is_own ? "build_fans" : "borrowed_build", build_lot(blocks, lot));
    else
        PROFILE_KERNEL(HOST, is_own ? "own_lot" : "borrowed_lot",
                       compute_lot(fan_loans->model, blocks, lot));
}

static size_t list_bytes(const Fans *fans) {
    return fans->places.count * (fans->places.item_size + fans->tags.item_size);
}

static size_t build_in_lots(void *lender, const FanBuildArgs *a) {
    FanLoans *fan_loans = lender;
    Note *note = fan_loans->note;
    note->is_of_build = true;
    note->build = *a;
    note->claimed = 0;
    loans_offer(fan_loans->loans,
                &(Loan){.lot_count = BUILD_LOTS,
                        .lot_bytes = list_bytes(&fan_loans->sites->fans) / BUILD_LOTS,
                        .blocks = {[NOTE] = note,
                                   [SPOTS] = a->grid.spots,
                                   [STARTS] = a->grid.starts[OWNED],
                                   [COLUMNS] = a->columns,
                                   [FANS] = a->fans,
                                   [PLACES] = a->places,
                                   [TAGS] = a->tags},
                        .phase = PHASE_NEIGH,
                        .lots_roam = true});
    loans_settle(fan_loans->loans);
    return note->claimed;
}

FanLoans *WITH_PRECISION(fan_loans_new)(Loans *loans, SiteList *sites, const FanLoopArgs *model) {
    FanLoans *fan_loans = NEW(FanLoans);
    if (!loans || !loans_set_work(loans, run_lot, fan_loans)) {
        free(fan_loans);
        return NULL;
    }
    bool is_shared = loans_are_shared(loans);
    sites->lot_use = is_shared ? LOTS_SHARED : LOTS_OFFERED;
    *fan_loans = (FanLoans){loans, sites, model, shared_pages_new(sizeof(Note), is_shared)};
    Array *arrays[] = {
        &sites->sites,       &sites->types,        &sites->fans.fans,           &sites->fans.places,
        &sites->fans.tags,   &sites->fans.columns, &sites->grid->squared_moves, &sites->grid->spots,
        &sites->grid->starts};
    for (int k = 0; is_shared && k < COUNT_OF(arrays); k++)
        array_share(arrays[k]);
    sites->fans.build_in_lots = build_in_lots;
    sites->fans.lender = fan_loans;
    return fan_loans;
}

void WITH_PRECISION(fan_loans_free)(FanLoans *fan_loans) {
    if (fan_loans)
        shared_pages_free(fan_loans->note);
    free(fan_loans);
}

void WITH_PRECISION(fan_loans_offer)(FanLoans *fan_loans, const FanLoopArgs *arguments) {
    const SiteList *sites = fan_loans->sites;
    Note *note = fan_loans->note;
    note->is_of_build = false;
    note->arguments = *arguments;
    note->lot_count = WITH_PRECISION(tile_team_lot_count)(sites->team);
    Loan loan = {.lot_count = note->lot_count,
                 .blocks = {[NOTE] = note,
                            [SITES] = arguments->loop.sites,
                            [TYPES] = arguments->loop.types,
                            [ORDER] = arguments->loop.selection.order,
                            [FANS] = arguments->fans.fans,
                            [PLACES] = arguments->fans.places,
                            [TAGS] = arguments->fans.tags,
                            [MOVES] = arguments->fans.squared_moves},
                 .phase = PHASE_PAIR};
    for (int lot = 0; lot < note->lot_count; lot++) {
        TeamLot team_lot = WITH_PRECISION(tile_team_lot)(sites->team, lot);
        note->lots[lot].rows = team_lot.rows;
        loan.blocks[FIRST_FORCES + lot] = team_lot.forces;
        loan.lot_bytes = list_bytes(&sites->fans) / (size_t)note->lot_count;
    }
    loans_offer(fan_loans->loans, &loan);
}

void WITH_PRECISION(fan_loans_settle)(FanLoans *fan_loans, double *tally) {
    const Note *note = fan_loans->note;
    loans_settle(fan_loans->loans);
    memset(tally, 0, sizeof note->lots[0].tally);
    for (int lot = 0; lot < note->lot_count; lot++)
        for (int k = 0; k < PAIR_TALLY_SIZE; k++)
            tally[k] += note->lots[lot].tally[k];
}
