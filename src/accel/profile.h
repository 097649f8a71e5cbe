/* The profiling hooks. They tell the listeners (accel/listener.h) what runs and what is allocated,
 * and cost one predictable branch when there is none.
 *
 * Each begin needs a profile_end(), in strict nesting. A kernel that begins within another is taken
 * as part of it, and so is anything called from a team of threads. Names must be constants. */
#pragma once

#include "accel/activity.h"
#include "accel/side.h"
#include "base/portable.h"

typedef struct {
    ActivityKind kind;
    Lane lane;
    const char *name;
    size_t bytes;          /* of a copy or a message */
    const void *to, *from; /* of a copy */
    int64_t step;          /* of a step */
} Activity;

typedef struct {
    const char *name;
    Side side;
    const void *memory;
    size_t bytes;
} Allocation;

/* For the hooks below. */
#ifdef __CUDACC__
extern "C" bool profile_has_listeners;
#else
extern bool profile_has_listeners;
#endif
C_LINKAGE void profile_report_begin(const Activity *activity);
C_LINKAGE void profile_report_end(void);
C_LINKAGE void profile_report_phase(const char *name);
C_LINKAGE void profile_report_memory(const Allocation *allocation, bool released);

#define PROFILE_IS_ON __builtin_expect(profile_has_listeners, 0)

/* Work on the GPU and copies are bracketed where they are launched. */
static inline void profile_begin(ActivityKind kind, Side side, const char *name) {
    if (PROFILE_IS_ON) {
        Activity activity = {kind, side == HOST ? LANE_HOST : LANE_GPU, name, 0, NULL, NULL, 0};
        profile_report_begin(&activity);
    }
}

static inline void profile_begin_step(int64_t step) {
    if (PROFILE_IS_ON) {
        Activity activity = {ACTIVITY_STEP, LANE_HOST, "step", 0, NULL, NULL, step};
        profile_report_begin(&activity);
    }
}

static inline void profile_begin_message(const char *name, size_t bytes) {
    if (PROFILE_IS_ON) {
        Activity activity = {ACTIVITY_MESSAGE, LANE_HOST, name, bytes, NULL, NULL, 0};
        profile_report_begin(&activity);
    }
}

static inline void profile_begin_copy(const char *name, Side destination, const void *to,
                                      const void *from, size_t bytes) {
    if (PROFILE_IS_ON) {
        ActivityKind kind = destination == HOST ? ACTIVITY_COPY_TO_HOST : ACTIVITY_COPY_TO_DEVICE;
        Activity activity = {kind, LANE_COPY, name, bytes, to, from, 0};
        profile_report_begin(&activity);
    }
}

static inline void profile_end(void) {
    if (PROFILE_IS_ON)
        profile_report_end();
}

/* Runs the statement after `name` as a kernel. */
#define PROFILE_KERNEL(side, name, ...)                                                            \
    do {                                                                                           \
        profile_begin(ACTIVITY_KERNEL, side, name);                                                \
        __VA_ARGS__;                                                                               \
        profile_end();                                                                             \
    } while (0)

/* A phase needs no end: it lasts until the next, or until what holds it ends. NULL begins none. */
static inline void profile_enter_phase(const char *name) {
    if (PROFILE_IS_ON)
        profile_report_phase(name);
}

/* Memory is released with the arguments that it was allocated with. NULL is passed over. */
static inline void profile_allocate(const char *name, Side side, const void *memory, size_t bytes) {
    if (PROFILE_IS_ON) {
        Allocation allocation = {name, side, memory, bytes};
        profile_report_memory(&allocation, false);
    }
}

static inline void profile_release(const char *name, Side side, const void *memory, size_t bytes) {
    if (PROFILE_IS_ON) {
        Allocation allocation = {name, side, memory, bytes};
        profile_report_memory(&allocation, true);
    }
}
