#include "cli/signals.h"

#include "base/memory.h"

#include <signal.h>
#include <stdatomic.h>
#include <time.h>

/* A launcher may pass on a signal that its ranks have got already, which is no sign of impatience.
 */
enum { SECONDS_OF_ECHO = 3 };

/* Any thread may get a signal. */
static atomic_bool has_been_asked;
static atomic_long first_times[NSIG];

static void note(int number) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    long first = 0;
    has_been_asked = true;
    if (atomic_compare_exchange_strong(&first_times[number], &first, now.tv_sec + 1) ||
        number == SIGUSR1 || now.tv_sec + 1 - first < SECONDS_OF_ECHO)
        return;
    signal(number, SIG_DFL);
    raise(number);
}

void signals_catch(void) {
    static const int numbers[] = {SIGTERM, SIGINT, SIGUSR1};
    for (int k = 0; k < COUNT_OF(numbers); k++)
        sigaction(numbers[k], &(struct sigaction){.sa_handler = note, .sa_flags = SA_RESTART},
                  NULL);
}

bool signals_ask_to_stop(void) {
    return has_been_asked;
}
