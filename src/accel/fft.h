/* Batches of fast Fourier transforms, on either side: FFTW on the host, cuFFT on a GPU.
 *
 * Nothing is normalised, and forward is exp(-ikx). A real line of n numbers has n / 2 + 1 complex
 * ones. A host plan is serial, and any number of threads may run it at once on data of their own.
 */
#pragma once

#include "accel/device.h"

typedef enum { FFT_FORWARD, FFT_BACKWARD, FFT_FROM_REAL, FFT_TO_REAL } FftKind;

/* In real or complex numbers, whichever the data are. */
typedef struct {
    int stride;   /* between the numbers of one transform */
    int distance; /* between transforms */
} FftLayout;

typedef struct {
    FftKind kind;
    Precision precision; /* mixed is float */
    int count;           /* of transforms; may be 0 */
    int length;
    int rows; /* if not 0, each transform is of a plane of this many lines, with no gaps */
    FftLayout in, out;
    bool in_place;
} FftShape;

struct FftBackend {
    void *(*plan)(const FftShape *shape);
    void (*run)(void *plan, const FftShape *shape, void *in, void *out);
    void (*destroy)(void *plan, const FftShape *shape);
};

const FftBackend *host_fft_backend(void);
/* It runs on the compute stream. cuFFT is loaded with the first plan; failing that is fatal. */
C_LINKAGE const FftBackend *cuda_fft_backend(void);

typedef struct {
    Side side;
    FftShape shape;
    void *plan;
} Fft;

/* The same shape always gets the same algorithm, so results are repeatable. */
Fft fft_plan(Side side, FftShape shape);
/* Both pointers are on the plan's side and 16-byte aligned. FFT_TO_REAL destroys its input. */
void fft_run(const Fft *fft, void *in, void *out);
void fft_release(Fft *fft);
