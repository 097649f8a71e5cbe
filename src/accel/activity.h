/* What the profiling hooks (accel/profile.h) report. */
#pragma once

/* Where an activity runs: on the host, or on the copy, compute or branch stream. */
typedef enum { LANE_HOST, LANE_COPY, LANE_GPU, LANE_BRANCH, LANE_COUNT } Lane;

typedef enum {
    /* These are on the host, and hold other activities. */
    ACTIVITY_STEP,
    ACTIVITY_PHASE, /* named as in accel/timer.h */
    ACTIVITY_REGION,
    /* These hold none. */
    ACTIVITY_KERNEL,
    ACTIVITY_REDUCTION,
    ACTIVITY_SCAN,
    ACTIVITY_COPY_TO_HOST, /* copies are named for their array */
    ACTIVITY_COPY_TO_DEVICE,
    ACTIVITY_MESSAGE,   /* among ranks, with the wait for them */
    ACTIVITY_WAIT,      /* of the host, until all queued kernels have run */
    ACTIVITY_COPY_WAIT, /* of the host, for the copy of an array */
    ACTIVITY_KIND_COUNT
} ActivityKind;

extern const char *const lane_names[LANE_COUNT];
extern const char *const activity_kind_names[ACTIVITY_KIND_COUNT];
