/* The tables of --profile. */
#pragma once

#include "accel/totals.h"
#include "md/simulation.h"

/* Prints the times of the run that has just ended, and the peaks of memory so far. Collective. */
void profile_table_print(const Simulation *simulation, Totals *totals);
