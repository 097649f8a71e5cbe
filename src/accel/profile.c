#include "accel/device.h"
#include "accel/listener.h"
#include "base/error.h"

#include <omp.h>

const char *const lane_names[LANE_COUNT] = {"host", "copy", "GPU", "GPU2"};
const char *const activity_kind_names[ACTIVITY_KIND_COUNT] = {[ACTIVITY_STEP] = "step",
                                                              [ACTIVITY_PHASE] = "phase",
                                                              [ACTIVITY_REGION] = "region",
                                                              [ACTIVITY_KERNEL] = "kernel",
                                                              [ACTIVITY_REDUCTION] = "reduction",
                                                              [ACTIVITY_SCAN] = "scan",
                                                              [ACTIVITY_COPY_TO_HOST] = "to host",
                                                              [ACTIVITY_COPY_TO_DEVICE] = "to GPU",
                                                              [ACTIVITY_MESSAGE] = "message",
                                                              [ACTIVITY_WAIT] = "wait",
                                                              [ACTIVITY_COPY_WAIT] = "copy wait"};

bool profile_has_listeners;

static TAILQ_HEAD(Listeners, Listener) listeners = TAILQ_HEAD_INITIALIZER(listeners);

static struct {
    Activity activities[DEEPEST_ACTIVITY];
    int depth;
    int absorbed; /* begins within a kernel that are yet to end */
} open;

#ifndef DUOMD_HAS_CUDA
Listener *nvtx_listener(void) {
    return NULL;
}
#endif

void listener_add(Listener *listener) {
    TAILQ_INSERT_TAIL(&listeners, listener, link);
    profile_has_listeners = true;
}

void listener_remove(Listener *listener) {
    TAILQ_REMOVE(&listeners, listener, link);
    profile_has_listeners = !TAILQ_EMPTY(&listeners);
}

static bool is_in_team(void) {
    return omp_get_level() > 0;
}

static bool innermost_is(ActivityKind kind) {
    return open.depth > 0 && open.activities[open.depth - 1].kind == kind;
}

static bool is_in_kernel(void) {
    return innermost_is(ACTIVITY_KERNEL) || innermost_is(ACTIVITY_REDUCTION) ||
           innermost_is(ACTIVITY_SCAN);
}

void profile_report_begin(const Activity *activity) {
    if (is_in_team())
        return;
    if (is_in_kernel()) {
        open.absorbed++;
        return;
    }
    if (open.depth == DEEPEST_ACTIVITY)
        error_fatal("profiling regions are nested over %d deep", DEEPEST_ACTIVITY);
    int depth = open.depth++;
    Activity *opened = &open.activities[depth];
    *opened = *activity;
    if (opened->lane == LANE_GPU && device_stream() == BRANCH_STREAM)
        opened->lane = LANE_BRANCH;
    Listener *listener = NULL;
    TAILQ_FOREACH(listener, &listeners, link) {
        if (listener->begin)
            listener->begin(listener, opened, depth);
    }
}

static void end_innermost(void) {
    int depth = --open.depth;
    Listener *listener = NULL;
    TAILQ_FOREACH_REVERSE(listener, &listeners, Listeners, link) {
        if (listener->end)
            listener->end(listener, &open.activities[depth], depth);
    }
}

void profile_report_end(void) {
    if (is_in_team())
        return;
    if (open.absorbed > 0) {
        open.absorbed--;
        return;
    }
    if (innermost_is(ACTIVITY_PHASE))
        end_innermost();
    end_innermost();
}

void profile_report_phase(const char *name) {
    if (is_in_kernel())
        return;
    if (innermost_is(ACTIVITY_PHASE)) {
        if (open.activities[open.depth - 1].name == name)
            return;
        end_innermost();
    }
    if (name)
        profile_begin(ACTIVITY_PHASE, HOST, name);
}

void profile_report_memory(const Allocation *allocation, bool released) {
    if (!allocation->memory || is_in_team())
        return;
    Listener *listener = NULL;
    TAILQ_FOREACH(listener, &listeners, link) {
        if (listener->memory)
            listener->memory(listener, allocation, released);
    }
}

void listeners_note_device_closing(void) {
    Listener *listener = NULL;
    TAILQ_FOREACH(listener, &listeners, link) {
        if (listener->device_closing)
            listener->device_closing(listener);
    }
}
