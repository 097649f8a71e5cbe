/* Memory that another process of the node writes into, and flags by which a stream of one process,
 * or its host, waits for the other. comm/links.h builds messages from them. */
#pragma once

#include "accel/device.h"

enum { MOST_PEERS = 32 }; /* that one process writes to; a warp has a thread for each */

typedef struct {
    char id[32]; /* the same in all processes that use this device */
    /* Whether processes that share it run at once, as under MPS, or else take turns. */
    bool runs_processes_at_once;
} PeerDevice;

/* What another process needs to map a window. */
typedef struct {
    char bytes[64];
} WindowHandle;

/* A flag is a counter in a window, which only rises. */
typedef struct {
    int count;
    struct {
        uint64_t *counter;
        uint64_t value;
        int rank; /* of the other process */
    } at[MOST_PEERS];
} PeerFlags;

typedef struct PeerBackend {
    size_t granule; /* a window's bytes are a multiple of this */
    PeerDevice (*identify)(void);
    /* Whether the vendor promises that flags order the writes between this device and that one. */
    bool (*is_coherent_with)(const PeerDevice *other);

    /* A window is zeroed device memory. It may be freed once no other process has it mapped. These
     * two return NULL, with a message, if they fail. */
    void *(*window_new)(size_t bytes, WindowHandle *handle);
    void *(*map)(const WindowHandle *handle, size_t bytes);
    void (*unmap)(void *window, size_t bytes);
    void (*window_free)(void *window, size_t bytes, const WindowHandle *handle);

    /* Both are launched on the present stream. Whoever sees a
     * flag raised also sees what was written before it. A wait gives up after `seconds`, and all
     * later ones then give up at once. */
    void (*raise)(const PeerFlags *flags);
    void (*await)(const PeerFlags *flags, double seconds);
    /* The rank for which a wait gave up, or -1. It does not wait for the device. */
    int (*late_rank)(void);
} PeerBackend;

C_LINKAGE const PeerBackend *cuda_peer_backend(void);

/* A wait that has given up is a fault of the device, so this is fatal if one has. Does
 * nothing without a device. */
void peer_check(void);
