#include "cli/cli.h"

#include "accel/tools.h"
#include "cli/check.h"
#include "cli/compare.h"
#include "cli/fatal.h"
#include "cli/help.h"
#include "cli/options.h"
#include "cli/probe.h"
#include "cli/signals.h"
#include "script/log_file.h"

#include <omp.h>
#include <stdlib.h>
#include <string.h>
#include <sysexits.h>

/* It is static so that a fatal error reaches the log file too. */
static Log program_log;
/* What a script's `quit` asks for, or EX_TEMPFAIL for a job that has stopped. */
static int exit_status = EXIT_SUCCESS;

/* A job that goes on has its log file from the checkpoint. */
static bool open_log(Log *log, const Comm *comm, const Options *options, bool resumes) {
    if (options->screen)
        TRY(log_file_open(&log->screen, comm, "screen file", options->screen, resumes));
    TRY(resumes || log_file_open(&log->file, comm, "log file", options->log, false));
    if (options->unbuffered && log->screen)
        setvbuf(log->screen, NULL, _IONBF, 0);
    if (options->unbuffered && log->file)
        setvbuf(log->file, NULL, _IONBF, 0);
    return true;
}

static bool run_script(Log *log, const Comm *comm, const Options *options,
                       const DeviceBackend *backend, Reports *reports, Batch *batch) {
    Placement placement = options->placement;
    TRY(placement_open(&placement, backend, comm));
    Script script;
    script_init(&script, comm, log, placement);
    script.echo = options->echo;
    script.reports = reports;
    fatal_watch(&script);
    bool ok = options_define_variables(options, &script) &&
              (batch_run(batch, &script) || batch_has_stopped(batch));
    fatal_watch(NULL);
    exit_status = batch_has_stopped(batch) ? EX_TEMPFAIL : script.exit_status;
    script_release(&script);
    placement_close(&placement);
    return ok;
}

static bool run_with_reports(Log *log, const Comm *comm, const Options *options,
                             const DeviceBackend *backend, Batch *batch, bool resumes) {
    Reports reports = {.comm = comm};
    /* No profiler is to see the check, but the reports are to tell of its failure. */
    bool is_sound = resumes || !options->checks_first || check_first(log, comm, options);
    bool ok = comm_agree(comm, tools_attach()) && reports_open(&reports, comm, options->reports) &&
              is_sound && run_script(log, comm, options, backend, &reports, batch);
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
    TRY(open_log(log, comm, options, standing == BATCH_UNFINISHED));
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
        log_printf(log, "%s",
                   options->action == ACTION_HELP ? options_help : "duomd " DUOMD_VERSION "\n");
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

static bool close_log(Log *log, const Comm *comm) {
    bool file_closed = log_file_close(&log->file, comm, "log file");
    return log_file_close(&log->screen, comm, "screen output") && file_closed;
}

int cli_main(int argc, char **argv, const DeviceBackend *backend) {
    Comm *comm = comm_start(&argc, &argv);
    fatal_install(comm, &program_log);
    program_log = (Log){.screen = comm->rank == 0 ? stdout : NULL};
    const char *threads = getenv("OMP_NUM_THREADS");
    if (!threads || !*threads)
        omp_set_num_threads(comm->cores);
    bool ok = dispatch(argc, argv, comm, backend) && close_log(&program_log, comm);
    if (!ok && comm->rank == 0)
        fatal_print(&program_log, error_message());
    close_log(&program_log, comm);
    comm_finish(comm);
    return ok ? exit_status : EXIT_FAILURE;
}
