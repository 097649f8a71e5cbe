/* The streams, and the launches that are held back from them (see device_hold_launches()). */
#pragma once

#include "accel/cuda.cuh"
#include "accel/device.h"

void cuda_queue_open();
void cuda_queue_close();

/* Hands over what is held back, and returns the stream. */
cudaStream_t cuda_queue_stream(Stream stream);
void cuda_queue_hold(bool holds);
/* Holds one stream back until the other has run what it has so far. */
void cuda_queue_follow(Stream follower, Stream leader);

/* A library's launches, which can be captured in a graph. Equal calls must launch the same. */
struct LibraryCall {
    void (*run)(const LibraryCall &call, cudaStream_t stream);
    void *plan, *in, *out;

    bool operator==(const LibraryCall &other) const {
        return run == other.run && plan == other.plan && in == other.in && out == other.out;
    }
};
void cuda_queue_call(const LibraryCall &call);
/* Before a plan is destroyed: forgets the graphs, which may refer to it. */
void cuda_queue_forget();
