#include "cli/probe.h"

#include "cli/probe_report.h"

#include <errno.h>
#include <getopt.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char help[] =
    "usage: [mpiexec -n N] duomd probe [--json FILE] [--html FILE]\n"
    "Shows where each rank runs, and measures MPI, copies to and from the GPU, and rooflines.\n"
    "\n"
    "  --json FILE   write the figures as JSON\n"
    "  --html FILE   write one page with plots\n"
    "  --help, -h    print this text\n"
    "\n"
    "Start it as you start your runs, on a machine that is otherwise idle.\n";

typedef struct {
    const char *json, *html; /* NULL if not wanted */
    bool help;
} ProbeOptions;

static bool read_options(ProbeOptions *options, int argc, char **argv) {
    static const struct option table[] = {{"json", required_argument, NULL, 'j'},
                                          {"html", required_argument, NULL, 'p'},
                                          {"help", no_argument, NULL, 'h'},
                                          {"h", no_argument, NULL, 'h'},
                                          {0}};
    optind = 0;
    for (int code = 0; (code = getopt_long_only(argc, argv, "+:", table, NULL)) != -1;) {
        if (code == '?')
            return FAIL("unknown option '%s'; see duomd probe --help", argv[optind - 1]);
        if (code == ':' || (code != 'h' && strncmp(optarg, "--", 2) == 0))
            return FAIL("%s needs a file name", argv[optind - (code == ':' ? 1 : 2)]);
        if (code == 'h')
            options->help = true;
        else
            *(code == 'j' ? &options->json : &options->html) = optarg;
    }
    if (optind < argc)
        return FAIL("unexpected word '%s'; see duomd probe --help", argv[optind]);
    if (options->json && options->html && strcmp(options->json, options->html) == 0)
        return FAIL("--json and --html both name '%s'; give each a file", options->json);
    return true;
}

static bool fail_to_write(const char *path) {
    return FAIL("cannot write '%s': %s", path, strerror(errno));
}

/* Leaves the file as it was, or absent. */
static bool check_writable(const char *path) {
    if (!path)
        return true;
    struct stat status;
    bool existed = lstat(path, &status) == 0;
    FILE *stream = fopen(path, "a");
    if (!stream)
        return fail_to_write(path);
    fclose(stream);
    if (!existed)
        unlink(path);
    return true;
}

static bool save_json(const Probe *probe, const char *path) {
    FILE *stream = fopen(path, "w");
    if (!stream)
        return fail_to_write(path);
    probe_write_json(probe, stream);
    bool whole = !ferror(stream);
    return (fclose(stream) == 0 && whole) || fail_to_write(path);
}

static bool report(const Probe *probe, const ProbeOptions *options, Log *log) {
    probe_print(probe, log);
    return (!options->json || save_json(probe, options->json)) &&
           (!options->html || probe_save_page(probe, options->html));
}

bool probe_command(int argc, char **argv, Log *log, const Comm *comm,
                   const DeviceBackend *backend) {
    ProbeOptions options = {0};
    TRY(read_options(&options, argc, argv));
    if (options.help) {
        log_printf(log, "%s", help);
        return true;
    }
    TRY(comm_agree(comm, comm->rank != 0 ||
                             (check_writable(options.json) && check_writable(options.html))));
    log_printf(log, "duomd %s: probing with %d rank%s, which takes some seconds\n", DUOMD_VERSION,
               comm->size, comm->size > 1 ? "s" : "");
    log_flush(log);
    Probe probe;
    probe_machine(&probe, comm, backend);
    bool reported = comm->rank != 0 || report(&probe, &options, log);
    probe_release(&probe);
    return comm_agree(comm, reported);
}
