#include "comm/routes.h"

#include "accel/profile.h"
#include "accel/sort.h"
#include "base/memory.h"

#include <string.h>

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

/* Nearly all atoms stay. If those were counted in memory too, each would wait for the last. */
static void order_on_host(const uint32_t *keys, int count, int key_limit, int *order, int *starts) {
    memset(starts, 0, sizeof *starts * ((size_t)key_limit + 1));
    int staying = 0;
    for (int i = 0; i < count; i++)
        if (keys[i] == ROUTE_STAYS)
            staying++;
        else
            starts[keys[i]]++;
    for (int key = ROUTE_TO_RANK, end = staying; key <= key_limit; key++)
        starts[key] = end += starts[key];
    for (int i = count - 1; i >= 0; i--)
        if (keys[i] == ROUTE_STAYS)
            order[--staying] = i;
        else
            order[--starts[keys[i]]] = i;
}

/* Sets the order, and where in it each key starts. */
static void order_items(Routes *routes, Side side, int key_limit) {
    array_reset(&routes->starts, (size_t)key_limit + 1);
    int *starts = array_overwrite(&routes->starts, side);
    if (side == DEVICE) {
        sort_keys(side, &routes->keys, (uint32_t)key_limit, &routes->order, &routes->scratch);
        find_bucket_starts(side, &routes->keys, 0, key_limit, 0, starts);
        return;
    }
    array_reset(&routes->order, routes->keys.count);
    PROFILE_KERNEL(HOST, "order_routes",
                   order_on_host(array_read(&routes->keys, HOST), (int)routes->keys.count,
                                 key_limit, array_overwrite(&routes->order, HOST), starts));
}

void routes_plan(Routes *routes, Side side) {
    int ranks = routes->comm->size;
    order_items(routes, side, ROUTE_TO_RANK + ranks + 1);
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
