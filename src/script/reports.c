#include "script/reports.h"

#include "base/memory.h"
#include "io/profile_table.h"
#include "io/summary_json.h"
#include "io/trace_file.h"
#include "script/log_file.h"

#include <inttypes.h>

static bool open_json(Reports *reports) {
    Json *json = &reports->json;
    TRY(log_file_open(&json->stream, reports->comm, "JSON file", reports->request.json, false));
    json_open_object(json, NULL);
    json_text(json, "version", DUOMD_VERSION);
    json_open_array(json, "runs");
    return true;
}

static bool open_trace(Reports *reports) {
    TRY(log_file_open(&reports->trace_stream, reports->comm, "trace file", reports->request.trace,
                      false));
    comm_barrier(reports->comm);
    reports->trace_origin = wall_seconds();
    reports->trace = trace_start(MOST_TRACED_SPANS);
    return true;
}

bool reports_open(Reports *reports, const Comm *comm, ReportRequest request) {
    *reports = (Reports){.comm = comm, .request = request};
    TRY(!request.json || open_json(reports));
    TRY(!request.trace || open_trace(reports));
    if (request.profile)
        reports->totals = totals_start();
    return true;
}

void reports_add_run(Reports *reports, const Simulation *simulation) {
    if (reports->totals)
        profile_table_print(simulation, reports->totals);
    if (reports->request.json)
        summary_json_write(&reports->json, simulation);
}

static bool close_trace(Reports *reports, Log *log) {
    if (!reports->trace)
        return true;
    trace_stop(reports->trace);
    trace_file_write(reports->trace_stream, reports->comm, reports->trace, reports->trace_origin);
    int64_t dropped = comm_max_int64(reports->comm, trace_dropped(reports->trace));
    if (dropped > 0)
        log_warn(log,
                 "the trace holds the first %d spans of a rank, and lacks %" PRId64
                 " later ones; trace a shorter run to see its end",
                 MOST_TRACED_SPANS, dropped);
    trace_free(reports->trace);
    return log_file_close(&reports->trace_stream, reports->comm, "trace file");
}

static bool close_json(Reports *reports, const char *error) {
    Json *json = &reports->json;
    json_close(json);
    json_text(json, "error", error);
    json_close(json);
    return log_file_close(&json->stream, reports->comm, "JSON file");
}

bool reports_close(Reports *reports, Log *log, bool ok) {
    char *error = ok ? NULL : memory_text(error_message());
    totals_free(reports->totals);
    bool traced = close_trace(reports, log);
    bool closed = close_json(reports, error) && traced;
    if (error)
        error_set("%s", error);
    free(error);
    return ok && closed;
}
