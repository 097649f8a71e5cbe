/* How far a long run has come, on a line of the terminal that erases itself. It reads the host's
 * clock alone, so it never waits for the device. */
#pragma once

#include "base/log.h"
#include "md/fix.h"

typedef struct {
    Log *log; /* NULL if the screen is no terminal */
    double started, drawn;
} Progress;

Progress progress_begin(Log *log);
/* Call it after each step. */
void progress_update(Progress *progress, const Clock *clock);
void progress_end(Progress *progress);
