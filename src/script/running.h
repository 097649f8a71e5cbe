/* Running the simulation with all the output that the script has asked for. All are collective. */
#pragma once

#include "script/script.h"

/* simulation_run, or what stands in its place. */
typedef bool Driver(Simulation *simulation, const RunPlan *plan, void *context);

/* Whether the timeout has passed, so that a run is to be skipped. If so, the log says it. */
bool running_is_out_of_time(Script *script);
/* Completes the plan with the script's observers and `extra`, which may be NULL, and hands it to
 * `driver`. It prints no summary. */
bool running_drive(Script *script, RunPlan plan, Observer *extra, Driver *driver, void *context);
/* The same for plain dynamics. */
bool running_take_steps(Script *script, RunPlan plan, Observer *extra);
/* Reports on the run that has just ended. */
void running_summarize(Script *script, bool in_detail);
