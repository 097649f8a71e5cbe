/* NVTX ranges, from the header-only library of the CUDA toolkit. */
#include "accel/listener.h"

#include <cstdlib>
#include <nvtx3/nvToolsExt.h>

Listener *nvtx_listener(void) {
    static Listener listener = {
        .begin = [](Listener *, const Activity *activity, int) { nvtxRangePushA(activity->name); },
        .end = [](Listener *, const Activity *, int) { nvtxRangePop(); }};
    /* This variable is how a tool hands NVTX the library that receives the ranges. */
    return getenv("NVTX_INJECTION64_PATH") ? &listener : nullptr;
}
