/* The lots of the host's pair loop (pair/tile_team.h), and the build of its fans, as loans, in the
 * including file's precision. Every rank must number the kinds alike, since one that borrows a lot
 * uses its own parameters. */
#pragma once

#include "comm/loans.h"
#include "pair/loops.h"
#include "pair/site_list.h"

typedef struct FanLoans FanLoans;

/* Before the list is first built. `model` has the parameters, and must outlive the result. That is
 * NULL if `loans` is NULL or is for other work. */
FanLoans *WITH_PRECISION(fan_loans_new)(Loans *loans, SiteList *sites, const FanLoopArgs *model);
void WITH_PRECISION(fan_loans_free)(FanLoans *fan_loans);

/* Once the owned atoms' sites are packed. */
void WITH_PRECISION(fan_loans_offer)(FanLoans *fan_loans, const FanLoopArgs *arguments);
/* The team then has the forces of all lots, and `tally` gets PAIR_TALLY_SIZE values. */
void WITH_PRECISION(fan_loans_settle)(FanLoans *fan_loans, double *tally);
