/* Letting the host run ahead of a GPU that has all the work. Routine steps are then launched as
 * graphs, and only a sample of them is timed phase by phase. Elsewhere these calls change nothing.
 */
#pragma once

#include "md/run_frame.h"

void run_ahead_begin_step(Run *run);
/* Around a rebuild or output, which is launched as it comes and always timed. */
void run_ahead_pause(Run *run);
void run_ahead_resume(Run *run);

/* Whether this step's forces may be launched before the lists are known to be fresh. */
bool run_ahead_may_presume(const Run *run, Demand demand);
