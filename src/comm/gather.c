#include "comm/gather.h"

#include "base/memory.h"
#include "comm/post.h"

#include <string.h>

static void *copy_to_first(const Comm *comm, const void *items, size_t item_size, int *count) {
    int *sent = memory_zeroed(2 * (size_t)comm->size, sizeof(int)), *received = sent + comm->size;
    sent[0] = *count;
    *count = post_exchange_counts(comm, sent, received);
    void *all = memory_resize(NULL, (size_t)*count, item_size);
    comm_exchange(comm, item_size, items, sent, all, received);
    free(sent);
    return all;
}

void *gather_on_first(const Comm *comm, void *items, size_t item_size, int *count) {
    if (comm->size == 1)
        return items;
    void *all = copy_to_first(comm, items, item_size, count);
    free(items);
    return all;
}

void *gather_everywhere(const Comm *comm, const void *mine, int count, size_t item_size,
                        int *total) {
    void *all = copy_to_first(comm, mine, item_size, &count);
    comm_broadcast(comm, &count, sizeof count);
    all = memory_resize(all, (size_t)count, item_size);
    comm_broadcast(comm, all, (size_t)count * item_size);
    *total = count;
    return all;
}

void gather_array_everywhere(const Comm *comm, Array *array, int count) {
    void *all = gather_everywhere(comm, array_read(array, HOST), count, array->item_size, &count);
    array_reset(array, (size_t)count);
    if (count > 0)
        memcpy(array_overwrite(array, HOST), all, (size_t)count * array->item_size);
    free(all);
}
