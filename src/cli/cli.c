#include "cli/cli.h"

#include "accel/tools.h"
#include "api/instance.h"
#include "cli/check.h"
#include "cli/compare.h"
#include "cli/fatal.h"
#include "cli/help.h"
#include "cli/launcher.h"
#include "cli/probe.h"
#include "cli/signals.h"
#include "cli/version.h"
#include "comm/seating.h"
#include "script/log_file.h"

#include <stdlib.h>
#include <string.h>
#include <sysexits.h>

/* It is static so that a fatal error reaches the log file too. */
static Log program_log;
/* What a script's `quit` asks for, or EX_TEMPFAIL for a job that has stopped. */
static int exit_status = EXIT_SUCCESS;

static bool run_script(Surroundings surroundings, const Options *options) {
    Duomd *duomd = instance_open(surroundings, options);
    TRY(duomd);
    fatal_watch(&duomd->script);
    bool ok = duomd_run_file(duomd, options->input) || batch_has_stopped(surroundings.batch);
    fatal_watch(NULL);
    exit_status = batch_has_stopped(surroundings.batch) ? EX_TEMPFAIL : duomd->script.exit_status;
    return duomd_close(duomd) && ok;
}

static bool run_with_reports(Log *log, const Comm *comm, const Options *options,
                             const DeviceBackend *backend, Batch *batch, bool resumes) {
    Reports reports = {.comm = comm};
    /* No profiler is to see the check, but the reports are to tell of its failure. */
    bool is_sound = resumes || !options->checks_first || check_first(log, comm, options);
    bool ok = comm_agree(comm, tools_attach()) && reports_open(&reports, comm, options->reports) &&
              is_sound && run_script((Surroundings){comm, log, &reports, batch, backend}, options);
    ok = reports_close(&reports, log, ok);
    tools_detach();
    return ok;
}

static bool run_job(Log *log, const Comm *comm, const Options *options,
                    const DeviceBackend *backend, Batch *batch) {
    double started = wall_seconds();
    BatchStanding standing = BATCH_NEW;
    TRY(batch_open(batch, &standing));
    if (standing == BATCH_FINISHED) {
        log_printf(log, "The job has finished already; remove '%s' to run it again\n",
                   options->batch.checkpoint);
        return true;
    }
    TRY(instance_open_log(log, comm, options, standing == BATCH_UNFINISHED));
    log_printf(log, "duomd %s\n", DUOMD_VERSION);
    TRY(run_with_reports(log, comm, options, backend, batch, standing == BATCH_UNFINISHED));
    int seconds = (int)(wall_seconds() - started);
    log_printf(log, "Total wall time: %d:%02d:%02d\n", seconds / 3600, seconds / 60 % 60,
               seconds % 60);
    return log_file_flush(log, comm);
}

static bool act(Log *log, const Comm *comm, const Options *options, const DeviceBackend *backend) {
    if (options->action == ACTION_COMPARE)
        return compare_modes(log, comm, options, backend);
    if (options->action == ACTION_CHECK)
        return check_command(log, comm, options);
    if (options->action != ACTION_RUN) {
        if (options->action == ACTION_HELP)
            log_printf(log, "%s", options_help);
        else
            version_print(log);
        return true;
    }
    BatchInput input = {options->input, options->variables, options->variable_count};
    Batch *batch = batch_new(options->batch, input, signals_ask_to_stop, comm, log);
    signals_catch(!options->input);
    return batch_close(batch, run_job(log, comm, options, backend, batch));
}

static bool dispatch(int argc, char **argv, const Comm *comm, const DeviceBackend *backend) {
    Words words = {argv, argc, 1};
    if (words_accept(&words, "help"))
        return help_print(&program_log, &words);
    if (words_accept(&words, "probe"))
        return probe_command(argc - 1, argv + 1, &program_log, comm, backend);
    Options options = {0};
    bool ok = comm_agree(comm, options_read(&options, argc, argv)) &&
              act(&program_log, comm, &options, backend);
    options_release(&options);
    return ok;
}

int cli_main(int argc, char **argv, const DeviceBackend *backend) {
    Comm *comm = comm_start(&argc, &argv);
    fatal_install(comm, &program_log);
    program_log = (Log){.screen = comm->rank == 0 ? stdout : NULL};
    launcher_check(comm);
    seating_take_cores(comm);
    bool ok = dispatch(argc, argv, comm, backend) && instance_close_log(&program_log, comm);
    if (!ok && comm->rank == 0)
        fatal_print(&program_log, error_message());
    instance_close_log(&program_log, comm);
    comm_finish(comm);
    return ok ? exit_status : EXIT_FAILURE;
}
