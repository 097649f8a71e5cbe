/* The DeviceBackend for NVIDIA GPUs. */
#include "accel/cuda_queue.cuh"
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
    unsigned *counters; /* for each stream */
    double *mailbox;
    Scratch scratch[STREAM_COUNT];
} gpu;

static const char SCRATCH_NAME[] = "kernel scratch";

void cuda_check(cudaError_t status, const char *what) {
    if (status != cudaSuccess)
        error_fatal("GPU fault in %s: %s", what, cudaGetErrorString(status));
}

#define CHECK(function, ...) cuda_check(function(__VA_ARGS__), #function)

int cuda_multiprocessor_count() {
    return gpu.properties.multiProcessorCount;
}

/* Static shared memory, and what the driver keeps for each block. */
enum { SPARE_SHARED_BYTES = 4096 };

size_t cuda_most_shared_bytes() {
    return gpu.properties.sharedMemPerBlockOptin - SPARE_SHARED_BYTES;
}

int cuda_blocks_that_fit(size_t shared_bytes) {
    return std::max(
        (int)(gpu.properties.sharedMemPerMultiprocessor / (shared_bytes + SPARE_SHARED_BYTES)), 1);
}

unsigned *cuda_counter() {
    return &gpu.counters[device_stream()];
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
    cuda_queue_open();
    CHECK(cudaMalloc, &gpu.counters, sizeof(unsigned) * STREAM_COUNT);
    CHECK(cudaMemset, gpu.counters, 0, sizeof(unsigned) * STREAM_COUNT);
    CHECK(cudaDeviceSynchronize);
    /* With unified addressing, kernels reach pinned memory through the host's own pointer. */
    CHECK(cudaMallocHost, &gpu.mailbox, sizeof(double) * MAILBOX_VALUES);
    return true;
}

static void release(void *memory) {
    for (int stream = 0; stream < STREAM_COUNT; stream++)
        CHECK(cudaStreamSynchronize, cuda_queue_stream((Stream)stream));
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
    CHECK(cudaFree, gpu.counters);
    cuda_queue_close();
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
    CHECK(cudaMemcpyAsync, to, from, bytes, cudaMemcpyDefault, cuda_queue_stream(stream));
}

/* A kernel, since only those can be held back. Memory that is filled is aligned to words. */
static __global__ void fill_bytes(char *memory, int byte, size_t bytes) {
    size_t first = ((size_t)blockIdx.x * blockDim.x + threadIdx.x) * sizeof(unsigned);
    if (first + sizeof(unsigned) <= bytes)
        *reinterpret_cast<unsigned *>(memory + first) = 0x01010101U * byte;
    else
        for (size_t k = first; k < bytes; k++)
            memory[k] = (char)byte;
}

static void fill(void *memory, int byte, size_t bytes) {
    enum { THREADS = 512, BLOCK_BYTES = THREADS * sizeof(unsigned) };
    cuda_launch("fill", fill_bytes, (unsigned)((bytes + BLOCK_BYTES - 1) / BLOCK_BYTES), THREADS, 0,
                static_cast<char *>(memory), byte, bytes);
}

static void host_wait(Event *event) {
    cuda_stream(); /* so that the device has work meanwhile */
    CHECK(cudaEventSynchronize, handle(event));
}

static bool has_work(Stream stream) {
    cudaError_t status = cudaStreamQuery(cuda_queue_stream(stream));
    if (status != cudaErrorNotReady)
        cuda_check(status, "cudaStreamQuery");
    return status == cudaErrorNotReady;
}

/* Asking the driver is slow, and only a fault makes it necessary. */
static void await_change(const double *in_mailbox, uint64_t bits) {
    enum { LOOKS_BEFORE_ASKING = 1 << 20 };
    cuda_stream(); /* hands over what is held back */
    auto *place = reinterpret_cast<const volatile uint64_t *>(in_mailbox);
    for (unsigned looks = 1; *place == bits; looks++)
        if (looks % LOOKS_BEFORE_ASKING == 0 && !has_work(COMPUTE_STREAM) &&
            !has_work(BRANCH_STREAM))
            return;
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
        .await_change = await_change,
        .pin =
            [](void *memory, size_t bytes) {
                CHECK(cudaHostRegister, memory, bytes, cudaHostRegisterDefault);
            },
        .unpin = [](void *memory) { CHECK(cudaHostUnregister, memory); },
        .copy = copy,
        .fill = fill,
        .event_new = event_new,
        .event_free = [](Event *event) { CHECK(cudaEventDestroy, handle(event)); },
        .record =
            [](Event *event, Stream stream) {
                CHECK(cudaEventRecord, handle(event), cuda_queue_stream(stream));
            },
        .stream_wait =
            [](Stream stream, Event *event) {
                CHECK(cudaStreamWaitEvent, cuda_queue_stream(stream), handle(event));
            },
        .host_wait = host_wait,
        .seconds_between = seconds_between,
        .launch = [](const Kernel *kernel, int count, const void *arguments,
                     double *result) { kernel->launch_cuda(arguments, count, result); },
        .sort = cuda_sort,
        .scan = cuda_scan,
        .fft = cuda_fft_backend(),
        .peer = cuda_peer_backend(),
        .hold_launches = cuda_queue_hold,
        .follow = cuda_queue_follow,
    };
    return &backend;
}
