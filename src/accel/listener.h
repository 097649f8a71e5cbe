/* What receives the calls of the profiling hooks (accel/profile.h). */
#pragma once

#include "accel/profile.h"

#include <sys/queue.h>

enum { DEEPEST_ACTIVITY = 32 };

typedef struct Listener Listener;

/* `depth` counts the activities that hold this one. Any method may be NULL. */
struct Listener {
    void (*begin)(Listener *listener, const Activity *activity, int depth);
    void (*end)(Listener *listener, const Activity *activity, int depth);
    void (*memory)(Listener *listener, const Allocation *allocation, bool released);
    void (*device_closing)(Listener *listener);
    TAILQ_ENTRY(Listener) link; /* private */
};

/* Call these outside all activities. The latest listener is the last to see each begin and the
 * first to see each end, so it does not time the others. */
void listener_add(Listener *listener);
void listener_remove(Listener *listener);

/* For accel/device.c. */
void listeners_note_device_closing(void);

/* Shows activities as NVTX ranges. NULL unless a tool such as Nsight Systems is attached. */
C_LINKAGE Listener *nvtx_listener(void);
