/* The PeerBackend for NVIDIA GPUs: windows are shared through CUDA IPC, and flags are released and
 * acquired at system scope. */
#include "accel/cuda.cuh"
#include "accel/peer.h"

extern "C" {
#include "base/error.h"
}

#include <cstring>
#include <cuda/atomic>

static_assert(sizeof(cudaIpcMemHandle_t) == sizeof(WindowHandle));

/* cudaMalloc cuts smaller allocations out of blocks of this size, and IPC shares whole blocks. */
constexpr size_t WINDOW_GRANULE = 2 << 20;
/* This is cudaDevAttrMpsEnabled, which older toolkits lack and older drivers refuse. */
constexpr auto MPS_IS_ENABLED = static_cast<cudaDeviceAttr>(133);
constexpr unsigned NAP_NANOSECONDS = 100;
/* The alarm is across the bus, so only a wait that has lasted this long looks at it. */
constexpr uint64_t NANOSECONDS_BEFORE_ALARM = 1000000;

template <typename T> using SystemAtomic = cuda::atomic_ref<T, cuda::thread_scope_system>;

/* In pinned memory, kept until the process ends: the rank for which a wait gave up, or -1. */
static int *late_rank_alarm;

static __global__ void raise_flags(const __grid_constant__ PeerFlags flags) {
    const auto &flag = flags.at[threadIdx.x];
    SystemAtomic<uint64_t>(*flag.counter).store(flag.value, cuda::memory_order_release);
}

static __device__ uint64_t nanoseconds() {
    uint64_t now = 0;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
    return now;
}

static __global__ void await_flags(const __grid_constant__ PeerFlags flags, uint64_t patience,
                                   int *late_rank) {
    const auto &flag = flags.at[threadIdx.x];
    SystemAtomic<uint64_t> counter(*flag.counter);
    SystemAtomic<int> alarm(*late_rank);
    uint64_t start = nanoseconds();
    while (counter.load(cuda::memory_order_acquire) < flag.value) {
        /* Signed, since the driver may set the clock back. */
        auto waited = (int64_t)(nanoseconds() - start);
        if (waited > (int64_t)NANOSECONDS_BEFORE_ALARM &&
            alarm.load(cuda::memory_order_relaxed) >= 0)
            return;
        if (waited > (int64_t)patience) {
            alarm.store(flag.rank, cuda::memory_order_relaxed);
            return;
        }
        __nanosleep(NAP_NANOSECONDS);
    }
}

/* For calls whose failure is not fatal. It clears the error, which the next launch would report. */
static bool succeeded(cudaError_t status, const char *what) {
    if (status == cudaSuccess)
        return true;
    cudaGetLastError();
    return FAIL("%s failed: %s", what, cudaGetErrorString(status));
}

#define SUCCEEDS(function, ...) succeeded(function(__VA_ARGS__), #function)

static int own_gpu() {
    int gpu = 0;
    cuda_check(cudaGetDevice(&gpu), "cudaGetDevice");
    return gpu;
}

static PeerDevice identify() {
    PeerDevice self = {};
    int under_mps = 0;
    cuda_check(cudaDeviceGetPCIBusId(self.id, sizeof self.id, own_gpu()), "cudaDeviceGetPCIBusId");
    self.runs_processes_at_once =
        SUCCEEDS(cudaDeviceGetAttribute, &under_mps, MPS_IS_ENABLED, own_gpu()) && under_mps;
    return self;
}

/* The memory model of libcu++ covers two GPUs only if their link has native atomics. */
static bool is_coherent_with(const PeerDevice *other) {
    int gpu = 0, has_atomics = 0;
    TRY(SUCCEEDS(cudaDeviceGetByPCIBusId, &gpu, other->id));
    return gpu == own_gpu() || (SUCCEEDS(cudaDeviceGetP2PAttribute, &has_atomics,
                                         cudaDevP2PAttrNativeAtomicSupported, own_gpu(), gpu) &&
                                has_atomics);
}

static void window_free(void *window, size_t, const WindowHandle *) {
    cuda_check(cudaFree(window), "cudaFree");
}

static void *window_new(size_t bytes, WindowHandle *handle) {
    if (!late_rank_alarm) {
        cuda_check(cudaMallocHost(&late_rank_alarm, sizeof(int)), "cudaMallocHost");
        *late_rank_alarm = -1;
    }
    void *window = nullptr;
    cudaIpcMemHandle_t ipc;
    if (!SUCCEEDS(cudaMalloc, &window, bytes) || !SUCCEEDS(cudaIpcGetMemHandle, &ipc, window)) {
        window_free(window, bytes, handle);
        return nullptr;
    }
    memcpy(handle, &ipc, sizeof ipc);
    cuda_check(cudaMemsetAsync(window, 0, bytes, cuda_stream()), "cudaMemsetAsync");
    cuda_check(cudaStreamSynchronize(cuda_stream()), "cudaStreamSynchronize");
    return window;
}

static void *map(const WindowHandle *handle, size_t) {
    void *window = nullptr;
    cudaIpcMemHandle_t ipc;
    memcpy(&ipc, handle, sizeof ipc);
    return SUCCEEDS(cudaIpcOpenMemHandle, &window, ipc, cudaIpcMemLazyEnablePeerAccess) ? window
                                                                                        : nullptr;
}

static void unmap(void *window, size_t) {
    cuda_check(cudaIpcCloseMemHandle(window), "cudaIpcCloseMemHandle");
}

static void launch_raise(const PeerFlags *flags) {
    cuda_launch("raise_flags", raise_flags, 1, flags->count, 0, *flags);
}

static void launch_await(const PeerFlags *flags, double seconds) {
    auto patience = (uint64_t)fmin(1e9 * seconds, 0x1p62);
    cuda_launch("await_flags", await_flags, 1, flags->count, 0, *flags, patience, late_rank_alarm);
}

static int late_rank() {
    return late_rank_alarm ? __atomic_load_n(late_rank_alarm, __ATOMIC_RELAXED) : -1;
}

const PeerBackend *cuda_peer_backend(void) {
    static const PeerBackend backend = {.granule = WINDOW_GRANULE,
                                        .identify = identify,
                                        .is_coherent_with = is_coherent_with,
                                        .window_new = window_new,
                                        .map = map,
                                        .unmap = unmap,
                                        .window_free = window_free,
                                        .raise = launch_raise,
                                        .await = launch_await,
                                        .late_rank = late_rank};
    return &backend;
}
