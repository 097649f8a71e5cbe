#include "comm/transport.h"

#include "base/error.h"
#include "comm/links.h"

const char *const transport_names[] = {"staging", "direct", "put", "auto", NULL};

static bool check_direct(void) {
    return !side_runs_cuda(DEVICE) || !comm_refuses_gpu_memory() ||
           FAIL(
               "--halo direct needs a CUDA-aware MPI, and this one says that it is not; use --halo "
               "auto");
}

bool transport_open(Transport *transport, const Comm *comm, bool has_device) {
    TransportKind kind = transport->kind;
    double timeout =
        transport->timeout_seconds > 0 ? transport->timeout_seconds : USUAL_PUT_TIMEOUT;
    transport->links[HOST] = transport->links[DEVICE] = NULL;
    if (comm->size == 1 || kind == TRANSPORT_STAGING)
        return true;
    if (kind == TRANSPORT_DIRECT)
        return !has_device || comm_agree(comm, check_direct());
    transport->links[HOST] = links_open(comm, HOST, kind == TRANSPORT_PUT, timeout);
    if (has_device && device()->peer)
        transport->links[DEVICE] = links_open(comm, DEVICE, kind == TRANSPORT_PUT, timeout);
    return true;
}

void transport_close(const Transport *transport) {
    for (Side side = HOST; side < SIDE_COUNT; side++)
        if (transport->links[side])
            links_close(transport->links[side]);
}

void transport_regroup(const Transport *transport) {
    if (transport->links[DEVICE])
        links_regroup(transport->links[DEVICE]);
}
