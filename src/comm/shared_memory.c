#include "comm/shared_memory.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <unistd.h>

static PeerDevice identify(void) {
    return (PeerDevice){.id = "host", .runs_processes_at_once = true};
}

static bool is_coherent_with(const PeerDevice *other) {
    (void)other;
    return true;
}

/* The pages are claimed at once, since a write to one that /dev/shm has no room for is fatal. */
static void *open_window(const WindowHandle *handle, size_t bytes, int flags) {
    int file = shm_open(handle->bytes, O_RDWR | flags, S_IRUSR | S_IWUSR);
    int failure = file < 0 ? errno : posix_fallocate(file, 0, (off_t)bytes);
    void *window =
        failure ? MAP_FAILED : mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (window == MAP_FAILED) {
        error_set("shared memory cannot be mapped: %s", strerror(failure ? failure : errno));
        shm_unlink(handle->bytes);
    }
    if (file >= 0)
        close(file);
    return window == MAP_FAILED ? NULL : window;
}

/* A process id would not do for a name, since ranks in containers can have the same. */
static void *window_new(size_t bytes, WindowHandle *handle) {
    uint64_t name = 0;
    if (getentropy(&name, sizeof name) != 0) {
        error_set("shared memory cannot be named: %s", strerror(errno));
        return NULL;
    }
    snprintf(handle->bytes, sizeof handle->bytes, "/duomd-%016" PRIx64, name);
    return open_window(handle, bytes, O_CREAT | O_EXCL);
}

/* The name goes at once, so that a killed job leaves nothing behind. */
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

static void raise_flags(const PeerFlags *flags) {
    for (int k = 0; k < flags->count; k++)
        __atomic_store_n(flags->at[k].counter, flags->at[k].value, __ATOMIC_RELEASE);
}

const PeerBackend *shared_memory_peers(void) {
    static const PeerBackend backend = {.granule = 4096,
                                        .identify = identify,
                                        .is_coherent_with = is_coherent_with,
                                        .window_new = window_new,
                                        .map = map,
                                        .unmap = unmap,
                                        .window_free = window_free,
                                        .raise = raise_flags};
    return &backend;
}
