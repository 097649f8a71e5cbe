#include "md/placement.h"

#include "base/error.h"

const char *const mode_names[] = {"auto", "cpu", "offload", "reverse-offload", "homogeneous", NULL};
const char *const precision_names[] = {"mixed", "double", NULL};

static bool open_device_on_all_ranks(const DeviceBackend *backend, const Comm *comm) {
    bool opened = device_open(backend, comm->node_rank);
    if (comm_agree(comm, opened))
        return true;
    if (opened)
        device_close();
    return false;
}

bool placement_open(Placement *placement, const DeviceBackend *backend, const Comm *comm) {
    Mode mode = placement->mode;
    if (mode == MODE_AUTO)
        mode = open_device_on_all_ranks(backend, comm) ? MODE_HOMOGENEOUS : MODE_CPU;
    else if (mode != MODE_CPU && !open_device_on_all_ranks(backend, comm))
        return FAIL("--mode %s needs a GPU, but %s; use --mode cpu", mode_names[mode],
                    error_message());
    placement->mode = mode;
    placement->atoms = mode == MODE_REVERSE_OFFLOAD || mode == MODE_HOMOGENEOUS ? DEVICE : HOST;
    placement->pair = mode == MODE_CPU ? HOST : DEVICE;
    placement->kspace = mode == MODE_HOMOGENEOUS ? DEVICE : HOST;
    return true;
}

void placement_close(const Placement *placement) {
    if (placement->mode != MODE_CPU)
        device_close();
}
