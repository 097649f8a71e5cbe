/* Deciding where the box is cut. The script may do so, with `balance` or `fix balance`. If it does
 * not, the cuts are even unless that leaves a rank with far more atoms than the mean. Nothing here
 * depends on a timing, so a run repeats. All the functions are collective. */
#pragma once

#include "md/balance/load.h"
#include "md/simulation.h"

/* When to shift the cuts next. It is all 0 at first. */
typedef struct {
    int64_t rebuilds, next_try;
    double reached; /* the imbalance after the latest try */
    int failures;   /* the tries in a row that left it too large */
} Balancer;

/* Sets simulation->decomposition at a rebuild, after the atoms have been wrapped. Only a balancer's
 * first call may change the grid, since force terms are made for one. */
bool balancer_update(Balancer *balancer, Simulation *simulation);

/* The script's cuts if it has set any, or else even ones. */
bool balance_starting_point(Simulation *simulation, Decomposition *decomposition);
/* Replaces the grid and the cuts by any that promise a faster step. */
void balance_choose_grid(Simulation *simulation, Load *load, Decomposition *decomposition);
/* The script's cuts, which hold again if the job goes on with as many ranks. */
void balance_carry(Simulation *simulation, Carrier *carrier);
