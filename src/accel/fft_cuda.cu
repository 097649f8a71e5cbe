/* cuFFT behind accel/fft.h. It is loaded on first use, so the program starts on nodes without it.
 */
#include "accel/cuda_queue.cuh"

#include <cstdio>
#include <cufft.h>
#include <dlfcn.h>

extern "C" {
#include "accel/fft.h"
#include "base/error.h"
}

static void *open_cufft() {
    char name[32];
    snprintf(name, sizeof name, "libcufft.so.%d", CUFFT_VER_MAJOR);
    void *library = dlopen(name, RTLD_NOW);
    if (!library)
        error_fatal("cannot load cuFFT (%s); add its folder to LD_LIBRARY_PATH, or use "
                    "--mode reverse-offload",
                    dlerror());
    return library;
}

static void *find_in_cufft(const char *name) {
    static void *const library = open_cufft();
    void *function = dlsym(library, name);
    if (!function)
        error_fatal("this cuFFT has no function %s", name);
    return function;
}

/* Any status but success is fatal. */
static void check_cufft(cufftResult status, const char *name) {
    if (status == CUFFT_ALLOC_FAILED)
        error_fatal("out of GPU memory in %s; use more GPUs or a smaller mesh", name);
    if (status != CUFFT_SUCCESS)
        error_fatal("%s failed with status %d", name, (int)status);
}

#define CALL_CUFFT(name, ...)                                                                      \
    do {                                                                                           \
        static const auto function = reinterpret_cast<decltype(&name)>(find_in_cufft(#name));      \
        check_cufft(function(__VA_ARGS__), #name);                                                 \
    } while (0)

static cufftType type_of(const FftShape *shape) {
    bool is_double = shape->precision == PRECISION_DOUBLE;
    if (shape->kind == FFT_FROM_REAL)
        return is_double ? CUFFT_D2Z : CUFFT_R2C;
    if (shape->kind == FFT_TO_REAL)
        return is_double ? CUFFT_Z2D : CUFFT_C2R;
    return is_double ? CUFFT_Z2Z : CUFFT_C2C;
}

struct Plan {
    cufftHandle handle;
    FftShape shape;
};

static void *plan_cufft(const FftShape *shape) {
    /* cuFFT ignores strides and distances unless it is given the extents of both arrays. */
    int half = shape->length / 2 + 1, rank = shape->rows ? 2 : 1, first = 2 - rank;
    int plane[] = {shape->rows, shape->length};
    int in[] = {shape->rows, shape->kind == FFT_TO_REAL ? half : shape->length};
    int out[] = {shape->rows, shape->kind == FFT_FROM_REAL ? half : shape->length};
    auto *plan = new Plan{0, *shape};
    CALL_CUFFT(cufftPlanMany, &plan->handle, rank, plane + first, in + first, shape->in.stride,
               shape->in.distance, out + first, shape->out.stride, shape->out.distance,
               type_of(shape), shape->count);
    return plan;
}

static void execute(const LibraryCall &call, cudaStream_t stream) {
    cufftHandle handle = static_cast<Plan *>(call.plan)->handle;
    const FftShape *shape = &static_cast<Plan *>(call.plan)->shape;
    void *in = call.in, *out = call.out;
    int direction = shape->kind == FFT_FORWARD ? CUFFT_FORWARD : CUFFT_INVERSE;
    CALL_CUFFT(cufftSetStream, handle, stream);
    switch (type_of(shape)) {
    case CUFFT_R2C:
        CALL_CUFFT(cufftExecR2C, handle, (float *)in, (float2 *)out);
        break;
    case CUFFT_C2R:
        CALL_CUFFT(cufftExecC2R, handle, (float2 *)in, (float *)out);
        break;
    case CUFFT_C2C:
        CALL_CUFFT(cufftExecC2C, handle, (float2 *)in, (float2 *)out, direction);
        break;
    case CUFFT_D2Z:
        CALL_CUFFT(cufftExecD2Z, handle, (double *)in, (double2 *)out);
        break;
    case CUFFT_Z2D:
        CALL_CUFFT(cufftExecZ2D, handle, (double2 *)in, (double *)out);
        break;
    case CUFFT_Z2Z:
        CALL_CUFFT(cufftExecZ2Z, handle, (double2 *)in, (double2 *)out, direction);
        break;
    }
}

static void run_cufft(void *plan, const FftShape *, void *in, void *out) {
    cuda_queue_call({execute, plan, in, out});
}

static void destroy_cufft(void *plan, const FftShape *) {
    cuda_check(cudaStreamSynchronize(cuda_stream()), "the last Fourier transform");
    cuda_queue_forget();
    CALL_CUFFT(cufftDestroy, static_cast<Plan *>(plan)->handle);
    delete static_cast<Plan *>(plan);
}

const FftBackend *cuda_fft_backend(void) {
    static const FftBackend backend = {plan_cufft, run_cufft, destroy_cufft};
    return &backend;
}
