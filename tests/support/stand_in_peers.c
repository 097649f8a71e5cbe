#include "support/stand_in_peers.h"

#include "accel/kernel.h"
#include "accel/timer.h"
#include "comm/shared_memory.h"

#include <sched.h>

enum { GRANULE = 1024 }; /* small, so that windows grow in small tests */

static int late_rank = -1;

typedef struct {
    PeerFlags flags;
    double seconds;
} FlagArgs;

// NOLINTNEXTLINE(readability-non-const-parameter): it has the form of a kernel
static void raise_flags(const void *arguments, int first, int end, double *totals) {
    (void)totals;
    const PeerFlags *flags = &((const FlagArgs *)arguments)->flags;
    for (int k = first; k < end; k++)
        __atomic_store_n(flags->at[k].counter, flags->at[k].value, __ATOMIC_RELEASE);
}

// NOLINTNEXTLINE(readability-non-const-parameter): it has the form of a kernel
static void await_flags(const void *arguments, int first, int end, double *totals) {
    (void)totals;
    const FlagArgs *a = arguments;
    double deadline = wall_seconds() + a->seconds;
    for (int k = first; k < end; k++)
        while (late_rank < 0 &&
               __atomic_load_n(a->flags.at[k].counter, __ATOMIC_ACQUIRE) < a->flags.at[k].value) {
            if (wall_seconds() > deadline)
                late_rank = a->flags.at[k].rank;
            sched_yield();
        }
}

/* Another process cannot make this one's lazy streams run, so they run now. */
static void launch_raise(const PeerFlags *flags) {
    static const Kernel kernel = {"raise_flags", sizeof(FlagArgs), .run_range = raise_flags};
    kernel_launch(&kernel, DEVICE, flags->count, &(FlagArgs){.flags = *flags}, NULL);
    device_fence();
}

static void launch_await(const PeerFlags *flags, double seconds) {
    static const Kernel kernel = {"await_flags", sizeof(FlagArgs), .run_range = await_flags};
    kernel_launch(&kernel, DEVICE, flags->count, &(FlagArgs){*flags, seconds}, NULL);
}

static int get_late_rank(void) {
    return late_rank;
}

void stand_in_peers_clear_alarm(void) {
    late_rank = -1;
}

const PeerBackend *stand_in_peers(void) {
    static PeerBackend backend;
    backend = *shared_memory_peers();
    backend.granule = GRANULE;
    backend.raise = launch_raise;
    backend.await = launch_await;
    backend.late_rank = get_late_rank;
    return &backend;
}
