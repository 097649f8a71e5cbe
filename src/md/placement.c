#include "md/placement.h"

#include "base/error.h"
#include "comm/seating.h"

const char *const mode_names[] = {"auto", "cpu", "offload", "reverse-offload", "homogeneous", NULL};
const char *const precision_names[] = {"mixed", "double", NULL};

static bool open_device_on_all_ranks(const DeviceBackend *backend, const Comm *comm) {
    bool opened = device_open(backend, seating_gpu_place(comm));
    if (comm_agree(comm, opened))
        return true;
    if (opened)
        device_close();
    return false;
}

void placement_set_mode(Placement *placement, Mode mode) {
    placement->mode = mode;
    placement->atoms = mode == MODE_REVERSE_OFFLOAD || mode == MODE_HOMOGENEOUS ? DEVICE : HOST;
    placement->pair = mode == MODE_CPU ? HOST : DEVICE;
    placement->kspace = mode == MODE_HOMOGENEOUS ? DEVICE : HOST;
}

bool placement_open(Placement *placement, const DeviceBackend *backend, const Comm *comm) {
    Mode mode = placement->mode;
    placement->has_device = mode != MODE_CPU && open_device_on_all_ranks(backend, comm);
    placement->may_choose = mode == MODE_AUTO && placement->has_device;
    if (mode == MODE_AUTO)
        mode = placement->has_device ? MODE_HOMOGENEOUS : MODE_CPU;
    else if (mode != MODE_CPU && !placement->has_device)
        return FAIL("--mode %s needs a GPU, but %s; use --mode cpu", mode_names[mode],
                    error_message());
    placement_set_mode(placement, mode);
    if (transport_open(&placement->transport, comm, placement->has_device))
        return true;
    device_close();
    return false;
}

void placement_close(const Placement *placement) {
    transport_close(&placement->transport);
    if (placement->has_device)
        device_close();
}
