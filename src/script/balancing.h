/* What the command `balance` and `fix balance` have in common: their styles and keywords, and doing
 * what those ask. */
#pragma once

#include "md/balance/balance.h"

typedef struct {
    char *group; /* NULL for a variable */
    double factor;
    char *variable;
} Weighting;

typedef enum { BALANCE_SHIFT, BALANCE_RCB, BALANCE_GIVEN } BalanceStyle;

typedef struct {
    double threshold; /* nothing is done unless the imbalance is above it */
    BalanceStyle style;
    /* For `shift`: the axes in turn, and the imbalance at which to stop. */
    char axes[4];
    double good_enough;
    Decomposition given; /* for x, y and z */
    Weighting *weightings;
    int weighting_count;
    char *out_path;
    FILE *out; /* on rank 0 */
} Balancing;

typedef struct {
    bool was_needed;
    int iterations; /* the axes that were shifted */
    /* The most weight on a rank, and that over the mean. */
    double most_before, most_after;
    double imbalance_before, imbalance_after;
} BalanceOutcome;

/* Takes the three arguments of `shift`. */
bool balancing_read_shift(Balancing *balancing, Simulation *simulation, Words *words);
/* Takes the keywords, which are all the words left, and opens the file of `out`. Collective. */
bool balancing_read_keywords(Balancing *balancing, Simulation *simulation, Words *words);
void balancing_release(Balancing *balancing);

/* Changes `decomposition`, if its imbalance is above the threshold. The atoms must have been
 * wrapped. `is_settled`: whether they are on the ranks that it gave them at the last rebuild, in
 * which case the grid is kept. Collective. */
bool balancing_perform(const Balancing *balancing, Simulation *simulation, bool is_settled,
                       Decomposition *decomposition, BalanceOutcome *outcome);
/* Adds the corners of all bricks to the file of `out`, if there is one. Collective. */
bool balancing_write_bricks(const Balancing *balancing, Simulation *simulation,
                            const Decomposition *decomposition);
