#include "api/options.h"

#include "base/memory.h"
#include "script/variables.h"

#include <fnmatch.h>
#include <getopt.h>
#include <string.h>
#include <sys/stat.h>

const char options_help[] =
    "usage: duomd [-in FILE] [OPTION]...\n"
    "       duomd check -in FILE [-var ...]\n"
    "       duomd compare -in FILE [-var ...] [--precision P] [--tune on|off] [--steps N]\n"
    "                     [--json FILE] [--html FILE]\n"
    "       duomd probe [--json FILE] [--html FILE]\n"
    "       duomd help [COMMAND [STYLE]]\n"
    "Runs a LAMMPS input script, from FILE or from standard input.\n"
    "check lists what is wrong or unsupported in a script, without running it.\n"
    "compare times its first run in each mode, writes none of its files, and names the fastest.\n"
    "probe shows where the ranks run, and measures MPI, copies and rooflines.\n"
    "help describes the commands of the input language.\n"
    "\n"
    "  -in, -i FILE             the script\n"
    "  -var, -v NAME VALUE...   define an index variable, which the script cannot override\n"
    "  -log, -l FILE|none       the log file (log.lammps)\n"
    "  -screen, -sc FILE|none   where screen output goes (standard output)\n"
    "  -echo, -e STYLE          where commands are repeated: none, screen, log (default), both\n"
    "  -nonbuf, -nb             do not buffer the screen and the log\n"
    "  --mode MODE              auto (default), cpu, offload, reverse-offload, homogeneous\n"
    "  --precision P            mixed (default) or double\n"
    "  --overlap on|off         whether the CPU and the GPU compute forces at once (on)\n"
    "  --halo TRANSPORT         between ranks: staging, direct, put, auto (default)\n"
    "  --halo-timeout H:M:S     how long a GPU waits for a put (0:01:00)\n"
    "  --time-halo              before each run, time the halo and the forces, apart and together\n"
    "  --tune on|off            whether long runs may look for faster settings (on)\n"
    "  --check on|off           whether the script is checked for mistakes before it starts (on)\n"
    "  --checkpoint FILE        keep a checkpoint in FILE, and go on from it if it exists\n"
    "  --checkpoint-every T     how often, as H:M:S (0:15:00) or as in 5000steps\n"
    "  --time-limit H:M:S       stop shortly before this much time has passed\n"
    "  --profile                after each run, print the time of each kernel and peak memory\n"
    "  --trace FILE             write a timeline for Perfetto or chrome://tracing\n"
    "  --json FILE              write the summary of each run as JSON\n"
    "  --steps N                compare: the steps to time in each mode (about 2 s of them)\n"
    "  --html FILE              compare: write a page with the table, bars and timelines\n"
    "  --version                print the version, and the compiler, MPI and CUDA\n"
    "  --help, -h               print this text\n"
    "\n"
    "-kokkos (-k), -suffix (-sf), -package (-pk) and -nocite (-nc) are accepted and do nothing.\n"
    "TERM, INT and USR1 stop a job cleanly. A job that has stopped exits with status 75.\n"
    "Each rank uses OMP_NUM_THREADS threads, or else its share of the cores.\n";

static const double USUAL_CHECKPOINT_INTERVAL = 15 * 60; /* seconds */

enum {
    OPTION_IN = 256, /* past the characters that getopt returns */
    OPTION_VAR,
    OPTION_LOG,
    OPTION_SCREEN,
    OPTION_ECHO,
    OPTION_NONBUF,
    OPTION_ACCELERATOR,
    OPTION_NOCITE,
    OPTION_MODE,
    OPTION_PRECISION,
    OPTION_OVERLAP,
    OPTION_HALO,
    OPTION_HALO_TIMEOUT,
    OPTION_TIME_HALO,
    OPTION_TUNE,
    OPTION_CHECK,
    OPTION_PROFILE,
    OPTION_TRACE,
    OPTION_CHECKPOINT,
    OPTION_CHECKPOINT_EVERY,
    OPTION_TIME_LIMIT,
    OPTION_JSON,
    OPTION_STEPS,
    OPTION_HTML,
    OPTION_VERSION,
    OPTION_HELP
};

#define TWO_NAMES(name, short_name, argument, code)                                                \
    {name, argument, NULL, code}, {                                                                \
        short_name, argument, NULL, code                                                           \
    }

static const struct option table[] = {
    TWO_NAMES("in", "i", required_argument, OPTION_IN),
    TWO_NAMES("var", "v", required_argument, OPTION_VAR),
    TWO_NAMES("log", "l", required_argument, OPTION_LOG),
    TWO_NAMES("screen", "sc", required_argument, OPTION_SCREEN),
    TWO_NAMES("echo", "e", required_argument, OPTION_ECHO),
    TWO_NAMES("nonbuf", "nb", no_argument, OPTION_NONBUF),
    TWO_NAMES("kokkos", "k", required_argument, OPTION_ACCELERATOR),
    TWO_NAMES("suffix", "sf", required_argument, OPTION_ACCELERATOR),
    TWO_NAMES("package", "pk", required_argument, OPTION_ACCELERATOR),
    TWO_NAMES("nocite", "nc", no_argument, OPTION_NOCITE),
    TWO_NAMES("help", "h", no_argument, OPTION_HELP),
    {"mode", required_argument, NULL, OPTION_MODE},
    {"precision", required_argument, NULL, OPTION_PRECISION},
    {"overlap", required_argument, NULL, OPTION_OVERLAP},
    {"halo", required_argument, NULL, OPTION_HALO},
    {"halo-timeout", required_argument, NULL, OPTION_HALO_TIMEOUT},
    {"time-halo", no_argument, NULL, OPTION_TIME_HALO},
    {"tune", required_argument, NULL, OPTION_TUNE},
    {"check", required_argument, NULL, OPTION_CHECK},
    {"profile", no_argument, NULL, OPTION_PROFILE},
    {"trace", required_argument, NULL, OPTION_TRACE},
    {"checkpoint", required_argument, NULL, OPTION_CHECKPOINT},
    {"checkpoint-every", required_argument, NULL, OPTION_CHECKPOINT_EVERY},
    {"time-limit", required_argument, NULL, OPTION_TIME_LIMIT},
    {"json", required_argument, NULL, OPTION_JSON},
    {"steps", required_argument, NULL, OPTION_STEPS},
    {"html", required_argument, NULL, OPTION_HTML},
    {"version", no_argument, NULL, OPTION_VERSION},
    {0}};

/* Takes the words up to the next option. A negative number is no option. */
static Words take_further_values(int argc, char **argv) {
    Words values = {.word = argv + optind};
    double number = 0;
    for (; optind < argc && (argv[optind][0] != '-' || text_to_number(argv[optind], &number));
         optind++)
        values.count++;
    return values;
}

/* The first value may be anything, as in `-var shift -x`. */
static bool add_variable(Options *options, int argc, char **argv) {
    if (optind == argc || optarg != argv[optind - 1])
        return FAIL("-var takes a name and at least one value, each as a word of its own");
    Words words = {.word = argv + optind++ - 1};
    words.count = 2 + take_further_values(argc, argv).count;
    options->variables[options->variable_count++] = words;
    return true;
}

/* Slurm puts whole days in front, as in 2-12:00:00. */
static bool read_duration(const char *option, const char *text, double *seconds) {
    enum { SECONDS_PER_DAY = 86400 };
    bool has_days = fnmatch("+([0-9])-*:*:*", text, FNM_EXTMATCH) == 0;
    bool ok = text_to_seconds(has_days ? strchr(text, '-') + 1 : text, seconds);
    *seconds += has_days ? SECONDS_PER_DAY * strtod(text, NULL) : 0;
    return (ok && *seconds > 0) ||
           FAIL("%s takes a time above 0, as S, M:S, H:M:S or D-H:M:S, not '%s'", option, text);
}

static bool read_checkpoint_interval(const char *text, BatchRequest *batch) {
    char *unit = NULL;
    int64_t steps = strtoll(text, &unit, 10);
    batch->step_interval = steps > 0 && strcmp(unit, "steps") == 0 ? steps : 0;
    return batch->step_interval > 0 ||
           read_duration("--checkpoint-every", text, &batch->interval) ||
           FAIL("%s; steps are given as in 5000steps", error_message());
}

static bool apply(Options *options, int code, int argc, char **argv) {
    Words value = {.word = &optarg, .count = 1};
    Placement *placement = &options->placement;
    switch (code) {
    case OPTION_IN:
        return words_text(&value, "script", &options->input);
    case OPTION_VAR:
        return add_variable(options, argc, argv);
    case OPTION_LOG:
        return words_text(&value, "log file", &options->log);
    case OPTION_SCREEN:
        return words_text(&value, "screen file", &options->screen);
    case OPTION_ECHO:
        return words_choice(&value, "echo style", echo_names, (int *)&options->echo);
    case OPTION_MODE:
        return words_choice(&value, "mode", mode_names, (int *)&placement->mode);
    case OPTION_PRECISION:
        return words_choice(&value, "precision", precision_names, (int *)&placement->precision);
    case OPTION_OVERLAP:
        return words_flag(&value, "--overlap", &placement->overlap);
    case OPTION_HALO:
        return words_choice(&value, "transport", transport_names,
                            (int *)&placement->transport.kind);
    case OPTION_HALO_TIMEOUT:
        return read_duration("--halo-timeout", optarg, &placement->transport.timeout_seconds);
    case OPTION_TIME_HALO:
        placement->times_halo = true;
        return true;
    case OPTION_TUNE:
        return words_flag(&value, "--tune", &placement->tune);
    case OPTION_CHECK:
        return words_flag(&value, "--check", &options->checks_first);
    case OPTION_PROFILE:
        options->reports.profile = true;
        return true;
    case OPTION_TRACE:
        return words_text(&value, "trace file", &options->reports.trace);
    case OPTION_CHECKPOINT:
        return words_text(&value, "checkpoint file", &options->batch.checkpoint);
    case OPTION_CHECKPOINT_EVERY:
        return read_checkpoint_interval(optarg, &options->batch);
    case OPTION_TIME_LIMIT:
        return read_duration("--time-limit", optarg, &options->batch.time_limit);
    case OPTION_JSON:
        return words_text(&value, "JSON file", &options->reports.json);
    case OPTION_STEPS:
        return words_int64(&value, "--steps", 1, INT32_MAX, &options->steps);
    case OPTION_HTML:
        return words_text(&value, "HTML file", &options->html);
    case OPTION_NONBUF:
        options->unbuffered = true;
        return true;
    case OPTION_ACCELERATOR:
        take_further_values(argc, argv);
        return true;
    case OPTION_NOCITE:
        return true;
    case OPTION_VERSION:
    case OPTION_HELP:
        options->action = code == OPTION_HELP ? ACTION_HELP : ACTION_VERSION;
        return true;
    case ':':
        return FAIL("%s needs a value; see duomd --help", argv[optind - 1]);
    default:
        return FAIL("unknown option '%s'; see duomd --help", argv[optind - 1]);
    }
}

static bool is_same_file(const char *a, const char *b) {
    struct stat first, second;
    if (!a || !b || strcmp(a, "none") == 0)
        return false;
    if (stat(a, &first) != 0 || stat(b, &second) != 0)
        return strcmp(a, b) == 0;
    return S_ISREG(first.st_mode) && first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

static bool check_report_file(const Options *options, const char *option, const char *path,
                              const char *other_report) {
    const char *const others[] = {options->input, options->log, options->screen, other_report};
    if (path && strncmp(path, "--", 2) == 0)
        return FAIL("%s needs a file name, not '%s'", option, path);
    for (int i = 0; i < COUNT_OF(others); i++)
        if (is_same_file(path, others[i]))
            return FAIL("%s would overwrite '%s', which is in use; give it a file of its own",
                        option, others[i]);
    return true;
}

/* compare chooses the mode and the overlap itself, and prints only its table. */
static bool check_fits_action(const Options *options, int code, const char *name) {
    switch (code) {
    case OPTION_STEPS:
    case OPTION_HTML:
        return (options->action != ACTION_RUN && options->action != ACTION_CHECK) ||
               FAIL("--%s belongs to 'duomd compare'; see duomd --help", name);
    case OPTION_LOG:
    case OPTION_SCREEN:
    case OPTION_ECHO:
    case OPTION_MODE:
    case OPTION_OVERLAP:
    case OPTION_TIME_HALO:
    case OPTION_PROFILE:
    case OPTION_TRACE:
    case OPTION_CHECKPOINT:
    case OPTION_CHECKPOINT_EVERY:
    case OPTION_TIME_LIMIT:
        return options->action != ACTION_COMPARE || FAIL("compare takes no %s%s; see duomd --help",
                                                         code < OPTION_MODE ? "-" : "--", name);
    default:
        return true;
    }
}

static bool complete_batch(Options *options) {
    BatchRequest *batch = &options->batch;
    if (!batch->checkpoint && (batch->interval > 0 || batch->step_interval > 0))
        return FAIL("--checkpoint-every needs --checkpoint FILE");
    if (batch->checkpoint && !*batch->checkpoint)
        return FAIL("--checkpoint needs a file name");
    if (batch->interval == 0)
        batch->interval = USUAL_CHECKPOINT_INTERVAL;
    return check_report_file(options, "--checkpoint", batch->checkpoint, options->reports.json) &&
           check_report_file(options, "--checkpoint", batch->checkpoint, options->reports.trace);
}

bool options_read(Options *options, int argc, char **argv) {
    *options =
        (Options){.program = argv[0],
                  .log = "log.lammps",
                  .echo = ECHO_LOG,
                  .checks_first = true,
                  .placement = {.overlap = true, .tune = true, .transport.kind = TRANSPORT_AUTO},
                  .variables = memory_zeroed((size_t)argc, sizeof(Words))};
    if (argc > 1 && strcmp(argv[1], "compare") == 0)
        options->action = ACTION_COMPARE;
    if (argc > 1 && strcmp(argv[1], "check") == 0)
        options->action = ACTION_CHECK;
    if (options->action != ACTION_RUN) {
        argc--;
        argv++;
    }
    optind = 0;
    /* + keeps the words in their order, and : leaves the messages to us. */
    for (int code = 0, row = 0; (code = getopt_long_only(argc, argv, "+:", table, &row)) != -1;)
        TRY(check_fits_action(options, code, table[row].name) && apply(options, code, argc, argv));
    if (optind < argc)
        return FAIL("unexpected word '%s'; name the script with -in FILE", argv[optind]);
    const ReportRequest *reports = &options->reports;
    return check_report_file(options, "--html", options->html, reports->json) &&
           check_report_file(options, "--json", reports->json, reports->trace) &&
           check_report_file(options, "--trace", reports->trace, NULL) && complete_batch(options);
}

void options_release(Options *options) {
    free(options->variables);
}

bool options_define_variables(const Options *options, Script *script) {
    for (int i = 0; i < options->variable_count; i++) {
        Words words = options->variables[i];
        const char *name = NULL;
        TRY(script_read_id(&words, "-var name", &name));
        TRY(variables_define_index(script, name, &words));
    }
    return true;
}
