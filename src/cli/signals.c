#include "cli/signals.h"

#include "base/memory.h"

#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <time.h>
#include <unistd.h>

/* A launcher may pass on a signal that its ranks have got already, which is no sign of impatience.
 */
enum { SECONDS_OF_ECHO = 3 };

/* Any thread may get a signal. */
static atomic_bool has_been_asked;
static atomic_long first_times[NSIG];
/* A pipe with an empty line in it, or -1. It takes the place of standard input, so that a read that
 * is waiting there ends, and the interpreter gets to see the signal. */
static atomic_int empty_line = -1;

static void note(int number) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    long first = 0;
    has_been_asked = true;
    if (empty_line >= 0)
        dup2(empty_line, STDIN_FILENO);
    if (atomic_compare_exchange_strong(&first_times[number], &first, now.tv_sec + 1) ||
        (number != SIGTERM && number != SIGINT) || now.tv_sec + 1 - first < SECONDS_OF_ECHO)
        return;
    signal(number, SIG_DFL);
    raise(number);
}

static void prepare_empty_line(void) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return;
    if (write(ends[1], "\n", 1) == 1)
        empty_line = ends[0];
    close(ends[1]);
}

/* Unlike SIG_IGN, this is not handed down to the programs that `shell` starts. */
static void do_nothing(int number) {
    (void)number;
}

static void handle(int number, void (*handler)(int)) {
    sigaction(number, &(struct sigaction){.sa_handler = handler, .sa_flags = SA_RESTART}, NULL);
}

static bool is_ignored(int number) {
    struct sigaction action;
    return sigaction(number, NULL, &action) == 0 && action.sa_handler == SIG_IGN;
}

void signals_catch(bool reads_standard_input) {
    static const int numbers[] = {SIGTERM, SIGINT, SIGUSR1, SIGPIPE};
    if (reads_standard_input && lseek(STDIN_FILENO, 0, SEEK_CUR) < 0) /* a file never waits */
        prepare_empty_line();
    for (int k = 0; k < COUNT_OF(numbers); k++)
        handle(numbers[k], note);
    if (!is_ignored(SIGHUP)) /* as it is under nohup */
        handle(SIGHUP, note);
    handle(SIGXFSZ, do_nothing); /* the write past `ulimit -f` fails, as on a full disk */
}

bool signals_ask_to_stop(void) {
    return has_been_asked;
}
