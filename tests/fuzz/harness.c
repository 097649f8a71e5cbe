#include "harness.h"

#include "base/memory.h"
#include "base/output_file.h"
#include "confinement.h"
#include "rations.h"
#include "script/log_file.h"

#include <omp.h>
#include <signal.h>
#include <stdarg.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <unistd.h>

/* Of the processor, since libFuzzer's own limit by the clock also counts a busy machine. */
enum { MOST_SECONDS = 10 };

static Comm *comm;
static int input_file;
static char *input_path;

/* With a watcher, an output file's folder need not be writable. */
static void accept_output(void *context, const char *name) {
    (void)context, (void)name;
}

Script *harness_begin(void) {
    Script *script = NEW(Script);
    Log *log = NEW(Log);
    output_files_discard(true);
    output_files_watch(accept_output, NULL);
    log->screen = output_file_open("screen", false);
    script_init(script, comm, log, (Placement){.mode = MODE_CPU});
    rations_renew();
    return script;
}

void harness_end(Script *script) {
    Log *log = script->simulation.log;
    script_release(script);
    log_file_close(&log->file, comm, "log file");
    log_file_close(&log->screen, comm, "screen");
    free(log);
    free(script);
}

bool harness_run(Script *script, const char *format, ...) {
    char *lines = NULL;
    va_list arguments;
    va_start(arguments, format);
    bool ok = vasprintf(&lines, format, arguments) >= 0;
    va_end(arguments);
    for (char *rest = lines; ok && rest;)
        ok = script_run_command(script, strsep(&rest, "\n"));
    free(lines);
    return ok;
}

static void report_hang(int signal_number) {
    static const char message[] = "ERROR: the input hangs\n";
    (void)signal_number, (void)!write(STDERR_FILENO, message, sizeof message - 1);
    abort();
}

/* The sanitizers start the program that names stack frames when they first need it. */
static void start_symbolizer(void) {
    extern void symbolize(void *address, const char *format, char *name,
                          size_t size) __asm__("__sanitizer_symbolize_pc");
    char name[ERROR_MESSAGE_SIZE];
    symbolize(__builtin_return_address(0), "%f", name, sizeof name);
}

/* UCX, which carries MPI's messages, leaks now and then when it starts. */
const char *leaks_of_others(void) __asm__("__lsan_default_suppressions");
__attribute__((visibility("default"))) const char *leaks_of_others(void) {
    return "leak:libucs.so\nleak:libuct.so\n";
}

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    omp_set_num_threads(1);
    comm = comm_start(argc, argv);
    signal(SIGUSR1, SIG_DFL); /* MPICH has taken it, and libFuzzer leaves a handler alone */
    input_file = memfd_create("input", 0);
    input_path = memory_printf("/proc/self/fd/%d", input_file);
    signal(SIGPROF, report_hang);
    start_symbolizer();
    if (!confine_to_working_folder())
        error_fatal("%s", error_message());
    return 0;
}

static void limit_time(int seconds) {
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = seconds}, NULL);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (ftruncate(input_file, 0) != 0 || pwrite(input_file, data, size, 0) != (ssize_t)size)
        error_fatal("cannot store the input");
    char *text = strndup((const char *)data, size);
    limit_time(MOST_SECONDS);
    fuzz(text, input_path);
    limit_time(0);
    free(text);
    return 0;
}
