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

bool transport_open(Transport *transport, const Comm *comm) {
    TransportKind kind = transport->kind;
    double timeout =
        transport->timeout_seconds > 0 ? transport->timeout_seconds : USUAL_PUT_TIMEOUT;
    transport->links = NULL;
    if (comm->size == 1 || kind == TRANSPORT_STAGING)
        return true;
    if (kind == TRANSPORT_DIRECT)
        return comm_agree(comm, check_direct());
    if (device()->peer)
        transport->links = links_open(comm, kind == TRANSPORT_PUT, timeout);
    return true;
}

void transport_close(const Transport *transport) {
    if (transport->links)
        links_close(transport->links);
}

void transport_regroup(const Transport *transport) {
    if (transport->links)
        links_regroup(transport->links);
}
