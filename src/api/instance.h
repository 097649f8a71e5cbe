/* What stands behind the Duomd of include/duomd.h. The program opens its instance here, since it
 * has its own log, reports and back end by then, and runs and closes it as any other caller does.
 */
#pragma once

#include "api/options.h"

#include <duomd.h>

/* All are borrowed. */
typedef struct {
    const Comm *comm;
    Log *log;
    Reports *reports;
    Batch *batch; /* may be NULL; otherwise the instance's one file is run as this job */
    const DeviceBackend *backend;
} Surroundings;

struct Duomd {
    Script script;
    Placement placement;
    Batch *batch;
    struct Belongings *belongings; /* the surroundings that duomd_open made; else NULL */
};

/* NULL on failure. Collective. */
Duomd *instance_open(Surroundings surroundings, const Options *options);
void instance_free(Duomd *duomd);

/* Opens the screen and the log file that the options name. A job that `resumes` adds to its screen
 * file, and has its log file from the checkpoint. Collective. */
bool instance_open_log(Log *log, const Comm *comm, const Options *options, bool resumes);
bool instance_close_log(Log *log, const Comm *comm);
