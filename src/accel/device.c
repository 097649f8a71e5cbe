#include "accel/device.h"

#include "accel/listener.h"
#include "base/error.h"

#include <unistd.h>

static struct {
    const DeviceBackend *backend;
    int users;
    uint64_t epoch;
    Event *mark, *now;
    Stream stream;
    bool has_branch, holds_launches;
} state = {.epoch = 1};

#ifndef DUOMD_HAS_CUDA
const DeviceBackend *cuda_backend(void) {
    return NULL;
}
#endif

bool device_open(const DeviceBackend *backend, int node_rank) {
    if (!backend)
        return FAIL("this build has no GPU code, since it was made without nvcc");
    if (state.users == 0) {
        TRY(backend->open(node_rank));
        state.backend = backend;
        state.mark = backend->event_new(false);
        state.now = backend->event_new(false);
        backend->record(state.mark, COMPUTE_STREAM);
    }
    state.users++;
    return true;
}

void device_close(void) {
    if (--state.users > 0)
        return;
    device_merge();
    device_wait();
    listeners_note_device_closing();
    state.backend->event_free(state.mark);
    state.backend->event_free(state.now);
    state.backend->close();
    state.backend = NULL;
}

const DeviceBackend *device(void) {
    return state.backend;
}

bool side_runs_cuda(Side side) {
    return side == DEVICE && state.backend->runs_cuda;
}

size_t side_free_bytes(Side side) {
    if (side_runs_cuda(side))
        return state.backend->free_bytes();
    return (size_t)sysconf(_SC_AVPHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
}

static void wait_for(Stream stream) {
    state.backend->record(state.now, stream);
    state.backend->host_wait(state.now);
}

void device_wait(void) {
    if (!state.backend)
        return;
    profile_begin(ACTIVITY_WAIT, HOST, "device_wait");
    wait_for(state.stream);
    profile_end();
}

void device_fence(void) {
    for (Stream stream = COMPUTE_STREAM; stream < STREAM_COUNT; stream++)
        wait_for(stream);
}

static void hold_back(Stream follower, Stream leader) {
    if (state.backend->follow) {
        state.backend->follow(follower, leader);
        return;
    }
    state.backend->record(state.now, leader);
    state.backend->stream_wait(follower, state.now);
}

void device_hold_launches(bool holds) {
    state.holds_launches = holds;
    if (state.backend && state.backend->hold_launches)
        state.backend->hold_launches(holds);
}

void device_hand_over_launches(void) {
    if (!state.holds_launches)
        return;
    device_hold_launches(false);
    device_hold_launches(true);
}

Stream device_stream(void) {
    return state.stream;
}

void device_fork(void) {
    if (!state.backend)
        return;
    hold_back(BRANCH_STREAM, COMPUTE_STREAM);
    state.has_branch = true;
}

void device_branch(void) {
    if (!state.backend)
        return;
    if (!state.has_branch)
        device_fork();
    state.stream = BRANCH_STREAM;
}

void device_resume(void) {
    state.stream = COMPUTE_STREAM;
}

void device_merge(void) {
    device_resume();
    if (state.has_branch)
        hold_back(COMPUTE_STREAM, BRANCH_STREAM);
    state.has_branch = false;
}

void device_mark(void) {
    if (!state.backend)
        return;
    state.backend->record(state.mark, COMPUTE_STREAM);
    state.epoch++;
}

uint64_t device_epoch(void) {
    return state.epoch;
}

void device_copy_after(uint64_t epoch) {
    if (epoch < state.epoch)
        state.backend->stream_wait(COPY_STREAM, state.mark);
    else
        hold_back(COPY_STREAM, state.stream);
}
