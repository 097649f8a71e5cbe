#include "cli/fatal.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

/* In microseconds. A launcher that is told to abort drops the output that it has not passed on. */
enum { TIME_TO_PASS_ON = 50000, TIME_FOR_A_TURN = 500000 };

static int rank, rank_count;
static Log *program_log;
static Script *_Atomic watched;

void fatal_print(Log *log, const char *message) {
    log_flush(log);
    Log destinations = {.screen = stderr, .file = log->file};
    log_printf(&destinations, "ERROR: %s\n", message);
}

/* Ranks often run out of memory together, and cannot agree then on who is to say so. So the higher
 * ones wait, and are ended by the first that speaks. Of a rank's threads, one goes on. */
static void await_turn(void) {
    static atomic_flag is_taken = ATOMIC_FLAG_INIT;
    while (atomic_flag_test_and_set(&is_taken))
        pause();
    usleep((useconds_t)(TIME_FOR_A_TURN * log2(1 + rank)));
}

static void end_all_ranks(const char *unused) {
    (void)unused; /* it is error_message(), which gains its place here */
    Script *script = atomic_exchange(&watched, NULL); /* finding the place may be fatal in turn */
    if (rank_count > 1)
        error_locate("rank %d", rank);
    if (script && script->frame)
        error_locate("%s", script_place(script));
    await_turn();
    fatal_print(program_log, error_message());
    fflush(NULL);
    if (rank_count == 1)
        _exit(EXIT_FAILURE);
    usleep(TIME_TO_PASS_ON);
    comm_abort(EXIT_FAILURE);
}

void fatal_install(const Comm *comm, Log *log) {
    rank = comm->rank;
    rank_count = comm->size;
    program_log = log;
    error_on_fatal(end_all_ranks);
}

void fatal_watch(Script *script) {
    watched = script;
}
