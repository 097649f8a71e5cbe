/* The process's one device, behind a table of functions that each back end fills in.
 *
 * Kernels run in order on the compute stream, or beside it on the branch stream, and never block
 * the host. Copies run on a stream of their own; accel/array.h orders them with events. A fault on
 * the device is fatal. */
#pragma once

#include "accel/scan.h"
#include "accel/side.h"

typedef enum { COMPUTE_STREAM, BRANCH_STREAM, COPY_STREAM, STREAM_COUNT } Stream;
enum { MAILBOX_VALUES = 64 };
typedef struct Event Event;
typedef struct Kernel Kernel;
typedef struct FftBackend FftBackend;

typedef struct {
    /* Takes one of the node's devices, in turn by `node_rank`; false with a message if none. */
    bool (*open)(int node_rank);
    void (*close)(void);
    const char *(*name)(void);
    /* Whether hand-written CUDA traversals can run, and not only per-item kernels. */
    bool runs_cuda;
    /* Whether to fill the stale copy of an array with NaN, so that a test fails on reading it. */
    bool poisons_stale_copies;

    void *(*allocate)(size_t bytes, const char *name);
    size_t (*free_bytes)(void);
    void (*release)(void *memory); /* waits for the work queued so far */
    /* Host memory that kernels can write: MAILBOX_VALUES doubles. */
    double *(*mailbox)(void);
    /* Blocks until a kernel has stored other bits there, or all kernels have run. */
    void (*await_change)(const double *in_mailbox, uint64_t bits);
    void (*pin)(void *host_memory, size_t bytes);
    void (*unpin)(void *host_memory);
    void (*copy)(void *to, const void *from, size_t bytes, Stream stream); /* any direction */
    void (*fill)(void *memory, int byte, size_t bytes);

    Event *(*event_new)(bool timed);
    void (*event_free)(Event *event);
    void (*record)(Event *event, Stream stream);
    void (*stream_wait)(Stream stream, Event *event);
    void (*host_wait)(Event *event);
    double (*seconds_between)(Event *start, Event *stop); /* both timed, and past */

    void (*launch)(const Kernel *kernel, int count, const void *arguments, double *result);
    void (*sort)(const uint32_t *keys, uint32_t *sorted_keys, int *order, int count, int key_bits);
    void (*scan)(const Scan *scan);
    const FftBackend *fft;
    const struct PeerBackend *peer; /* NULL if ranks cannot reach each other's memory */

    /* Both or neither may be NULL. See device_hold_launches(). */
    void (*hold_launches)(bool holds);
    void (*follow)(Stream follower, Stream leader); /* as `record` and `stream_wait` would */
} DeviceBackend;

/* The CUDA back end; NULL in a build without CUDA. */
C_LINKAGE const DeviceBackend *cuda_backend(void);

/* Opens the device, or counts one more user of it. Fails, with the reason, if there is none. */
bool device_open(const DeviceBackend *backend, int node_rank);
void device_close(void);
/* The open device's back end, or NULL. */
C_LINKAGE const DeviceBackend *device(void);
/* Whether `side` is a real GPU, on which hand-written CUDA can be launched. */
bool side_runs_cuda(Side side);
size_t side_free_bytes(Side side);
/* Blocks until the kernels queued on the present stream have run. Does nothing without a device. */
void device_wait(void);
/* Blocks until all streams are empty, unseen by the profiling hooks. It is for their listeners. */
void device_fence(void);

/* While `holds`, the device may keep launches back until the host copies or waits, and hand them
 * over as one graph. That pays where the same sequence recurs, and the host has no work of its own
 * to overlap with it. Does nothing without a device. */
void device_hold_launches(bool holds);
/* Lets what is held back so far run. Another process may be waiting for it. */
void device_hand_over_launches(void);

/* The stream that kernels, fills, sorts and transforms are launched on at present. */
C_LINKAGE Stream device_stream(void);
/* Launches go to the branch stream, which has the higher priority, from here until device_resume().
 * A branch begins after what the compute stream holds now; one that has begun and is not yet merged
 * just goes on. The caller sees to it that neither stream touches what the other writes. These
 * four do nothing without a device. */
void device_branch(void);
void device_resume(void);
/* Begins a branch, or holds one that has begun back likewise, but stays on the compute stream. */
void device_fork(void);
/* Resumes, and holds the compute stream back until the branch, if there is one, has run. */
void device_merge(void);

/* Marks this point of the compute stream. Until the next mark, copying an array that later kernels
 * leave alone waits for this point only, and so overlaps them. No device pointer may be held across
 * the call, and no branch may be open. Does nothing without a device. */
void device_mark(void);
/* For accel/array.c: how many marks there have been, and holding the copy stream back until the
 * kernels that were launched at mark `epoch` have run. */
uint64_t device_epoch(void);
void device_copy_after(uint64_t epoch);
