#include "accel/probe_sweep_real_kernels.h"

DECLARE_PER_ISA(VectorSweep, sweep_vectors);

/* No optimiser may assume its value, even across files. */
static const volatile double opaque_one = 1;

static SweepArgs arguments_for(const ProbeStream *stream, int part) {
    size_t first_block = (size_t)part * stream->blocks + stream->position;
    return (SweepArgs){.items = (char *)stream->items + first_block * STREAM_BLOCK_BYTES,
                       .multiply_adds = stream->multiply_adds,
                       .factor = opaque_one,
                       .addend = opaque_one};
}

StreamSweep VARIANT(stream_sweep);
void VARIANT(stream_sweep)(const ProbeStream *stream, int blocks) {
    enum { BLOCK_THREADS = STREAM_BLOCK_BYTES / sizeof(scalar) / SWEEP_THREAD_ITEMS };
    if (stream->side == DEVICE) {
        SweepArgs arguments = arguments_for(stream, 0);
        roofline_sweep_launch(DEVICE, blocks * BLOCK_THREADS, &arguments);
        return;
    }
    VectorSweep *sweep = FOR_THIS_ISA(sweep_vectors);
#pragma omp parallel for schedule(static, 1)
    for (int part = 0; part < stream->parts; part++) {
        SweepArgs arguments = arguments_for(stream, part);
        sweep(&arguments, blocks);
    }
}
