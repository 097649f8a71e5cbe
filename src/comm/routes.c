#include "comm/routes.h"

#include "accel/sort.h"
#include "base/memory.h"

void routes_init(Routes *routes, const Comm *comm) {
    *routes = (Routes){.comm = comm,
                       .keys = ARRAY_OF(uint32_t, "route keys"),
                       .order = ARRAY_OF(int, "route order"),
                       .send_counts = memory_zeroed((size_t)comm->size, sizeof(int)),
                       .receive_counts = memory_zeroed((size_t)comm->size, sizeof(int)),
                       .scratch = ARRAY_OF(uint32_t, "route scratch"),
                       .starts = ARRAY_OF(int, "route starts")};
    exchange_init(&routes->exchange, comm);
}

void routes_release(Routes *routes) {
    Array *arrays[] = {&routes->keys, &routes->order, &routes->scratch, &routes->starts};
    for (int i = 0; i < COUNT_OF(arrays); i++)
        array_release(arrays[i]);
    exchange_release(&routes->exchange);
    free(routes->send_counts);
    free(routes->receive_counts);
}

void routes_plan(Routes *routes, Side side) {
    int ranks = routes->comm->size, key_limit = ROUTE_TO_RANK + ranks + 1;
    sort_keys(side, &routes->keys, (uint32_t)key_limit, &routes->order, &routes->scratch);
    array_reset(&routes->starts, (size_t)key_limit + 1);
    find_bucket_starts(side, &routes->keys, 0, key_limit, 0,
                       array_overwrite(&routes->starts, side));
    const int *starts = (const int *)array_read(&routes->starts, HOST) + ROUTE_TO_RANK;
    for (int rank = 0; rank < ranks; rank++)
        routes->send_counts[rank] = starts[rank + 1] - starts[rank];
    comm_exchange_counts(routes->comm, routes->send_counts, routes->receive_counts);
    exchange_set_counts(&routes->exchange, routes->send_counts, routes->receive_counts);

    routes->staying = starts[0];
    routes->leaving = starts[ranks] - starts[0];
    routes->arriving = 0;
    for (int rank = 0; rank < ranks; rank++)
        routes->arriving += routes->receive_counts[rank];
}
