/* The DeviceBackend for NVIDIA GPUs. */
#include "accel/cuda_sort.cuh"
#include "accel/fft.h"
#include "accel/kernel.h"
#include "accel/peer.h"

extern "C" {
#include "base/error.h"
}

struct Scratch {
    void *memory;
    size_t bytes;
};

static struct {
    cudaDeviceProp properties;
    cudaStream_t streams[STREAM_COUNT];
    double *mailbox;
    Scratch scratch[STREAM_COUNT];
} gpu;

static const char SCRATCH_NAME[] = "kernel scratch";

void cuda_check(cudaError_t status, const char *what) {
    if (status != cudaSuccess)
        error_fatal("GPU fault in %s: %s", what, cudaGetErrorString(status));
}

#define CHECK(function, ...) cuda_check(function(__VA_ARGS__), #function)

cudaStream_t cuda_stream() {
    return gpu.streams[device_stream()];
}

int cuda_multiprocessor_count() {
    return gpu.properties.multiProcessorCount;
}

static __global__ void probe() {}

static bool open_gpu(int node_rank) {
    int count = 0;
    cudaError_t status = cudaGetDeviceCount(&count);
    if (status != cudaSuccess)
        return FAIL("none was found (%s)", cudaGetErrorString(status));
    cudaFuncAttributes attributes;
    if ((status = cudaSetDevice(node_rank % count)) != cudaSuccess ||
        (status = cudaFuncGetAttributes(&attributes, probe)) != cudaSuccess)
        return FAIL("GPU %d cannot be used (%s)", node_rank % count, cudaGetErrorString(status));
    CHECK(cudaGetDeviceProperties, &gpu.properties, node_rank % count);
    int least = 0, greatest = 0;
    CHECK(cudaDeviceGetStreamPriorityRange, &least, &greatest);
    for (int stream = 0; stream < STREAM_COUNT; stream++)
        CHECK(cudaStreamCreateWithPriority, &gpu.streams[stream], cudaStreamNonBlocking,
              stream == COMPUTE_STREAM ? least : greatest);
    /* With unified addressing, kernels reach pinned memory through the host's own pointer. */
    CHECK(cudaMallocHost, &gpu.mailbox, sizeof(double) * MOST_REDUCED_VALUES);
    return true;
}

static void release(void *memory) {
    for (cudaStream_t stream : gpu.streams)
        CHECK(cudaStreamSynchronize, stream);
    CHECK(cudaFree, memory);
}

static void release_scratch(const Scratch &scratch) {
    profile_release(SCRATCH_NAME, DEVICE, scratch.memory, scratch.bytes);
    if (scratch.memory)
        release(scratch.memory);
}

static void close_gpu() {
    for (const Scratch &scratch : gpu.scratch)
        release_scratch(scratch);
    CHECK(cudaFreeHost, gpu.mailbox);
    for (cudaStream_t stream : gpu.streams)
        CHECK(cudaStreamDestroy, stream);
    gpu = {};
}

static void *allocate(size_t bytes, const char *name) {
    void *memory = nullptr;
    cudaError_t status = cudaMalloc(&memory, bytes);
    if (status == cudaErrorMemoryAllocation)
        error_fatal("out of GPU memory while asking for %.0f MB for '%s'; use more GPUs or fewer "
                    "atoms",
                    (double)bytes / 1e6, name);
    cuda_check(status, "cudaMalloc");
    return memory;
}

static size_t free_bytes() {
    size_t available = 0, total = 0;
    CHECK(cudaMemGetInfo, &available, &total);
    return available;
}

void *cuda_scratch(size_t bytes) {
    enum { LEAST_BYTES = 1 << 20 };
    Scratch &scratch = gpu.scratch[device_stream()];
    if (bytes > scratch.bytes) {
        release_scratch(scratch);
        scratch.bytes = bytes + bytes / 16 + LEAST_BYTES;
        scratch.memory = allocate(scratch.bytes, SCRATCH_NAME);
        profile_allocate(SCRATCH_NAME, DEVICE, scratch.memory, scratch.bytes);
    }
    return scratch.memory;
}

static cudaEvent_t handle(Event *event) {
    return reinterpret_cast<cudaEvent_t>(event);
}

static Event *event_new(bool timed) {
    cudaEvent_t event = nullptr;
    CHECK(cudaEventCreateWithFlags, &event, timed ? cudaEventDefault : cudaEventDisableTiming);
    return reinterpret_cast<Event *>(event);
}

static double seconds_between(Event *start, Event *stop) {
    float milliseconds = 0;
    CHECK(cudaEventElapsedTime, &milliseconds, handle(start), handle(stop));
    return milliseconds / 1e3;
}

static void copy(void *to, const void *from, size_t bytes, Stream stream) {
    CHECK(cudaMemcpyAsync, to, from, bytes, cudaMemcpyDefault, gpu.streams[stream]);
}

const DeviceBackend *cuda_backend(void) {
    static const DeviceBackend backend = {
        .open = open_gpu,
        .close = close_gpu,
        .name = []() -> const char * { return gpu.properties.name; },
        .runs_cuda = true,
        .allocate = allocate,
        .free_bytes = free_bytes,
        .release = release,
        .mailbox = [] { return gpu.mailbox; },
        .pin =
            [](void *memory, size_t bytes) {
                CHECK(cudaHostRegister, memory, bytes, cudaHostRegisterDefault);
            },
        .unpin = [](void *memory) { CHECK(cudaHostUnregister, memory); },
        .copy = copy,
        .fill = [](void *memory, int byte,
                   size_t bytes) { CHECK(cudaMemsetAsync, memory, byte, bytes, cuda_stream()); },
        .event_new = event_new,
        .event_free = [](Event *event) { CHECK(cudaEventDestroy, handle(event)); },
        .record = [](Event *event,
                     Stream stream) { CHECK(cudaEventRecord, handle(event), gpu.streams[stream]); },
        .stream_wait =
            [](Stream stream, Event *event) {
                CHECK(cudaStreamWaitEvent, gpu.streams[stream], handle(event));
            },
        .host_wait = [](Event *event) { CHECK(cudaEventSynchronize, handle(event)); },
        .seconds_between = seconds_between,
        .launch = [](const Kernel *kernel, int count, const void *arguments,
                     double *result) { kernel->launch_cuda(arguments, count, result); },
        .sort = cuda_sort,
        .scan = cuda_scan,
        .fft = cuda_fft_backend(),
        .peer = cuda_peer_backend(),
    };
    return &backend;
}
