#include "pair/fan_loans.h"

#include "base/memory.h"
#include "base/shared_pages.h"

#include <string.h>

enum { NOTE, SITES, TYPES, ORDER, FANS, PLACES, TAGS, MOVES, FIRST_FORCES };
_Static_assert(FIRST_FORCES + MOST_TEAM_LOTS <= MOST_LOAN_BLOCKS &&
                   (int)MOST_TEAM_LOTS <= MOST_LOTS,
               "a team's lots must fit a loan");

/* Its pointers are good only on the rank that wrote it. */
typedef struct {
    FanLoopArgs arguments;
    int lot_count;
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

static void run_lot(void *context, void *const *blocks, int lot) {
    const FanLoopArgs *model = ((const FanLoans *)context)->model;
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

FanLoans *WITH_PRECISION(fan_loans_new)(Loans *loans, SiteList *sites, const FanLoopArgs *model) {
    FanLoans *fan_loans = NEW(FanLoans);
    if (!loans || !loans_set_work(loans, run_lot, fan_loans)) {
        free(fan_loans);
        return NULL;
    }
    bool is_shared = loans_are_shared(loans);
    sites->lot_use = is_shared ? LOTS_SHARED : LOTS_OFFERED;
    *fan_loans = (FanLoans){loans, sites, model, shared_pages_new(sizeof(Note), is_shared)};
    Array *arrays[] = {&sites->sites,       &sites->types,     &sites->fans.fans,
                       &sites->fans.places, &sites->fans.tags, &sites->grid->squared_moves};
    for (int k = 0; is_shared && k < COUNT_OF(arrays); k++)
        array_share(arrays[k]);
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
                            [MOVES] = arguments->fans.squared_moves}};
    size_t list_bytes =
        sites->fans.places.count * (sites->fans.places.item_size + sites->fans.tags.item_size);
    for (int lot = 0; lot < note->lot_count; lot++) {
        TeamLot team_lot = WITH_PRECISION(tile_team_lot)(sites->team, lot);
        note->lots[lot].rows = team_lot.rows;
        loan.blocks[FIRST_FORCES + lot] = team_lot.forces;
        loan.lot_bytes = list_bytes / (size_t)note->lot_count;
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
