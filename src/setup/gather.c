#include "setup/gather.h"

#include "base/memory.h"

void *gather_everywhere(const Comm *comm, const void *mine, int count, size_t item_size,
                        int *total) {
    int *sent = memory_zeroed((size_t)comm->size, sizeof(int));
    int *received = memory_zeroed((size_t)comm->size, sizeof(int));
    sent[0] = count;
    comm_exchange_counts(comm, sent, received);
    *total = (int)comm_sum_int64(comm, count);
    void *all = memory_resize(NULL, (size_t)*total, item_size);
    comm_exchange(comm, item_size, mine, sent, all, received);
    comm_broadcast(comm, all, (size_t)*total * item_size);
    free(sent);
    free(received);
    return all;
}
