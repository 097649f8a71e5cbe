#include "cli/cli.h"

#include "accel/tools.h"
#include "cli/check.h"
#include "cli/compare.h"
#include "cli/help.h"
#include "cli/options.h"
#include "cli/probe.h"
#include "script/log_file.h"

#include <omp.h>
#include <stdlib.h>
#include <string.h>

/* It is static so that a fatal error reaches the log file too. */
static Log program_log;
/* What a script's `quit` asks for. */
static int exit_status = EXIT_SUCCESS;

static void print_error(const char *message) {
    log_flush(&program_log);
    Log destinations = {.screen = stderr, .file = program_log.file};
    log_printf(&destinations, "ERROR: %s\n", message);
}

static void end_all_ranks(const char *message) {
    print_error(message);
    comm_abort(EXIT_FAILURE);
}

static bool open_log(Log *log, const Comm *comm, const Options *options) {
    if (options->screen)
        TRY(log_file_open(&log->screen, comm, "screen file", options->screen, false));
    TRY(log_file_open(&log->file, comm, "log file", options->log, false));
    if (options->unbuffered && log->screen)
        setvbuf(log->screen, NULL, _IONBF, 0);
    if (options->unbuffered && log->file)
        setvbuf(log->file, NULL, _IONBF, 0);
    return true;
}

static bool run_script(Log *log, const Comm *comm, const Options *options,
                       const DeviceBackend *backend, Reports *reports) {
    Placement placement = options->placement;
    TRY(placement_open(&placement, backend, comm));
    Script script;
    script_init(&script, comm, log, placement);
    script.echo = options->echo;
    script.reports = reports;
    bool ok =
        options_define_variables(options, &script) && script_run_file(&script, options->input);
    exit_status = script.exit_status;
    script_release(&script);
    placement_close(&placement);
    return ok;
}

static bool run_with_reports(Log *log, const Comm *comm, const Options *options,
                             const DeviceBackend *backend) {
    Reports reports = {.comm = comm};
    bool ok = comm_agree(comm, tools_attach()) && reports_open(&reports, comm, options->reports) &&
              run_script(log, comm, options, backend, &reports);
    ok = reports_close(&reports, log, ok);
    tools_detach();
    return ok;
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
    double started = wall_seconds();
    TRY(open_log(log, comm, options));
    log_printf(log, "duomd %s\n", DUOMD_VERSION);
    TRY(!options->checks_first || check_first(log, comm, options));
    TRY(run_with_reports(log, comm, options, backend));
    int seconds = (int)(wall_seconds() - started);
    log_printf(log, "Total wall time: %d:%02d:%02d\n", seconds / 3600, seconds / 60 % 60,
               seconds % 60);
    return true;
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
    error_on_fatal(end_all_ranks);
    program_log = (Log){.screen = comm->rank == 0 ? stdout : NULL};
    const char *threads = getenv("OMP_NUM_THREADS");
    if (!threads || !*threads)
        omp_set_num_threads(comm->cores);
    bool ok = dispatch(argc, argv, comm, backend) && close_log(&program_log, comm);
    if (!ok && comm->rank == 0)
        print_error(error_message());
    close_log(&program_log, comm);
    comm_finish(comm);
    return ok ? exit_status : EXIT_FAILURE;
}
