/* What --profile, --trace and --json ask for, over all the runs of a script. All are collective. */
#pragma once

#include "accel/totals.h"
#include "accel/trace.h"
#include "base/json.h"
#include "md/simulation.h"

enum { MOST_TRACED_SPANS = 500000 }; /* on each rank */

typedef struct {
    bool profile;
    const char *trace, *json; /* files, or NULL */
} ReportRequest;

typedef struct Reports {
    const Comm *comm;
    ReportRequest request;
    Totals *totals;
    Trace *trace;
    double trace_origin;
    FILE *trace_stream;
    Json json;
} Reports;

/* Opens the files and starts to listen. Call reports_close after a failure too. */
bool reports_open(Reports *reports, const Comm *comm, ReportRequest request);
/* Reports on the run that has just ended. */
void reports_add_run(Reports *reports, const Simulation *simulation);
/* Completes the files, even if the script was not `ok`. In that case it fails too, and leaves the
 * error message as it was. */
bool reports_close(Reports *reports, Log *log, bool ok);
