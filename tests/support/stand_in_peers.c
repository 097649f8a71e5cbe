#include "support/stand_in_peers.h"

#include "accel/kernel.h"
#include "accel/timer.h"
#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { GRANULE = 1024 }; /* small, so that windows grow in small tests */

static int late_rank = -1;

static PeerDevice identify(void) {
    return (PeerDevice){.id = "stand-in", .runs_processes_at_once = true};
}

static bool is_coherent_with(const PeerDevice *other) {
    (void)other;
    return true;
}

static void *open_window(const WindowHandle *handle, size_t bytes, int flags) {
    int file = shm_open(handle->bytes, O_RDWR | flags, S_IRUSR | S_IWUSR);
    void *window = file < 0 || ftruncate(file, (off_t)bytes) != 0
                       ? MAP_FAILED
                       : mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (window == MAP_FAILED)
        error_set("shared memory cannot be mapped: %s", strerror(errno));
    if (file >= 0)
        close(file);
    return window == MAP_FAILED ? NULL : window;
}

static void *window_new(size_t bytes, WindowHandle *handle) {
    static int made;
    snprintf(handle->bytes, sizeof handle->bytes, "/duomd-stand-in-%d-%d", getpid(), made++);
    return open_window(handle, bytes, O_CREAT | O_TRUNC);
}

/* The name goes at once, so that a killed test leaves nothing behind. */
static void *map(const WindowHandle *handle, size_t bytes) {
    void *window = open_window(handle, bytes, 0);
    shm_unlink(handle->bytes);
    return window;
}

static void unmap(void *window, size_t bytes) {
    munmap(window, bytes);
}

static void window_free(void *window, size_t bytes, const WindowHandle *handle) {
    munmap(window, bytes);
    shm_unlink(handle->bytes);
}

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
    static const PeerBackend backend = {.granule = GRANULE,
                                        .identify = identify,
                                        .is_coherent_with = is_coherent_with,
                                        .window_new = window_new,
                                        .map = map,
                                        .unmap = unmap,
                                        .window_free = window_free,
                                        .raise = launch_raise,
                                        .await = launch_await,
                                        .late_rank = get_late_rank};
    return &backend;
}
