#include "accel/fft.h"

#include "accel/profile.h"
#include "base/error.h"

#include <fftw3.h>

/* Calls fftw_NAME or fftwf_NAME. */
#define CALL_FFTW(shape, name, ...)                                                                \
    ((shape)->precision == PRECISION_DOUBLE ? fftw_##name(__VA_ARGS__) : fftwf_##name(__VA_ARGS__))
#define PLAN_FFTW(shape, name, ...)                                                                \
    ((shape)->precision == PRECISION_DOUBLE ? (void *)fftw_plan_many_##name(__VA_ARGS__)           \
                                            : (void *)fftwf_plan_many_##name(__VA_ARGS__))

static void *host_plan(const FftShape *shape) {
    /* FFTW_ESTIMATE looks only at how the arrays are aligned, and whether they are the same. */
    static ALIGNED(64) char stand_ins[2][64];
    void *in = stand_ins[0], *out = stand_ins[!shape->in_place];
    int plane[] = {shape->rows, shape->length}, rank = shape->rows ? 2 : 1;
#define BATCH                                                                                      \
    rank, plane + 2 - rank, shape->count, in, NULL, shape->in.stride, shape->in.distance, out,     \
        NULL, shape->out.stride, shape->out.distance
    if (shape->kind == FFT_FROM_REAL)
        return PLAN_FFTW(shape, dft_r2c, BATCH, FFTW_ESTIMATE);
    if (shape->kind == FFT_TO_REAL)
        return PLAN_FFTW(shape, dft_c2r, BATCH, FFTW_ESTIMATE);
    int sign = shape->kind == FFT_FORWARD ? FFTW_FORWARD : FFTW_BACKWARD;
    return PLAN_FFTW(shape, dft, BATCH, sign, FFTW_ESTIMATE);
#undef BATCH
}

static void host_run(void *plan, const FftShape *shape, void *in, void *out) {
    if (shape->kind == FFT_FROM_REAL)
        CALL_FFTW(shape, execute_dft_r2c, plan, in, out);
    else if (shape->kind == FFT_TO_REAL)
        CALL_FFTW(shape, execute_dft_c2r, plan, in, out);
    else
        CALL_FFTW(shape, execute_dft, plan, in, out);
}

static void host_destroy(void *plan, const FftShape *shape) {
    CALL_FFTW(shape, destroy_plan, plan);
}

const FftBackend *host_fft_backend(void) {
    static const FftBackend backend = {host_plan, host_run, host_destroy};
    return &backend;
}

static const FftBackend *backend_of(Side side) {
    return side == HOST ? host_fft_backend() : device()->fft;
}

Fft fft_plan(Side side, FftShape shape) {
    Fft fft = {side, shape, NULL};
    if (shape.count > 0 && !(fft.plan = backend_of(side)->plan(&shape)))
        error_fatal("cannot plan %d Fourier transforms of length %d", shape.count, shape.length);
    return fft;
}

void fft_run(const Fft *fft, void *in, void *out) {
    static const char *const names[] = {[FFT_FORWARD] = "fft_forward",
                                        [FFT_BACKWARD] = "fft_backward",
                                        [FFT_FROM_REAL] = "fft_from_real",
                                        [FFT_TO_REAL] = "fft_to_real"};
    if (!fft->plan)
        return;
    /* A device that borrows the host's transforms runs them at once, not in its stream. */
    if (fft->side == DEVICE && !side_runs_cuda(DEVICE))
        device_wait();
    PROFILE_KERNEL(fft->side, names[fft->shape.kind],
                   backend_of(fft->side)->run(fft->plan, &fft->shape, in, out));
}

void fft_release(Fft *fft) {
    if (fft->plan)
        backend_of(fft->side)->destroy(fft->plan, &fft->shape);
    fft->plan = NULL;
}
