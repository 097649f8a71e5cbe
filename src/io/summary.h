/* The lines around a thermo table, which say what a run cost. All of these are collective. */
#pragma once

#include "md/simulation.h"

/* The line that log readers take as the start of a thermo table. */
void summary_print_memory(const Simulation *simulation);
/* The line that they take as its end. */
void summary_print_loop_time(const Simulation *simulation);
/* Performance or the end of a minimisation, the time of each phase, the balance among ranks, and
 * the use of the device. */
void summary_print_details(const Simulation *simulation);
/* The most atoms on a rank, over the mean. */
double summary_imbalance(const Simulation *simulation);
