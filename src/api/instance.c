#include "api/instance.h"

#include "base/memory.h"
#include "script/log_file.h"

Duomd *instance_open(Surroundings surroundings, const Options *options) {
    Placement placement = options->placement;
    if (!placement_open(&placement, surroundings.backend, surroundings.comm))
        return NULL;
    Duomd *duomd = NEW(Duomd);
    duomd->placement = placement;
    duomd->batch = surroundings.batch;
    script_init(&duomd->script, surroundings.comm, surroundings.log, placement);
    duomd->script.echo = options->echo;
    duomd->script.reports = surroundings.reports;
    if (options_define_variables(options, &duomd->script))
        return duomd;
    instance_free(duomd);
    return NULL;
}

void instance_free(Duomd *duomd) {
    script_release(&duomd->script);
    placement_close(&duomd->placement);
    free(duomd);
}

bool instance_open_log(Log *log, const Comm *comm, const Options *options, bool resumes) {
    if (options->screen)
        TRY(log_file_open(&log->screen, comm, "screen file", options->screen, resumes));
    TRY(resumes || log_file_open(&log->file, comm, "log file", options->log, false));
    if (options->unbuffered && log->screen)
        setvbuf(log->screen, NULL, _IONBF, 0);
    if (options->unbuffered && log->file)
        setvbuf(log->file, NULL, _IONBF, 0);
    return true;
}

bool instance_close_log(Log *log, const Comm *comm) {
    bool file_closed = log_file_close(&log->file, comm, "log file");
    return log_file_close(&log->screen, comm, "screen output") && file_closed;
}
