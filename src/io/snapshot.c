#include "io/snapshot.h"

#include "accel/sort.h"
#include "base/memory.h"

#include <inttypes.h>
#include <limits.h>
#include <string.h>

Selection selection_of(GroupMask group, const char *const *names) {
    Selection selection = {.group = group};
    for (; *names; names++)
        selection_add(&selection, *atom_property_find(*names));
    return selection;
}

void selection_add(Selection *selection, AtomProperty property) {
    selection->properties =
        memory_resize(selection->properties, (size_t)selection->count + 1, sizeof property);
    selection->properties[selection->count++] = property;
}

void selection_release(Selection *selection) {
    free(selection->properties);
    selection->properties = NULL;
    selection->count = 0;
}

/* Returns the rows of this rank's atoms, and their number. */
static double *measure_rows(Simulation *simulation, const Selection *selection, int *count) {
    Atoms *atoms = &simulation->system.atoms;
    int *members = memory_resize(NULL, (size_t)atoms->count, sizeof(int));
    const GroupMask *groups = array_read(&atoms->groups, HOST);
    *count = 0;
    for (int i = 0; i < atoms->count; i++)
        if (groups[i] & selection->group)
            members[(*count)++] = i;

    size_t row_size = (size_t)selection->count + 1;
    double *rows = memory_resize(NULL, (size_t)*count + 1, row_size * sizeof(double));
    for (size_t c = 0; c < row_size; c++)
        atom_property_measure(c == 0 ? atom_property_find("id") : &selection->properties[c - 1],
                              &simulation->system, simulation->comm->rank, members, *count,
                              rows + c, row_size);
    free(members);
    return rows;
}

void *gather_items(const Comm *comm, void *items, size_t item_size, int *count) {
    if (comm->size == 1)
        return items;
    int *sent = memory_zeroed(2 * (size_t)comm->size, sizeof(int)), *received = sent + comm->size;
    sent[0] = *count;
    comm_exchange_counts(comm, sent, received);
    int64_t total = 0;
    for (int rank = 0; rank < comm->size; rank++)
        total += received[rank];
    if (total > INT_MAX)
        error_fatal("rank 0 cannot hold %" PRId64 " items for output", total);
    *count = (int)total;
    void *all = memory_resize(NULL, (size_t)total, item_size);
    comm_exchange(comm, item_size, items, sent, all, received);
    free(items);
    free(sent);
    return all;
}

static uint64_t id_key(double id) {
    return (uint64_t)id;
}

/* The bits of a double, changed so that they order as the numbers do. */
static uint64_t ascending_key(double value) {
    const uint64_t sign = UINT64_C(1) << 63;
    uint64_t bits = 0;
    value += 0.0; /* -0 becomes 0 */
    memcpy(&bits, &value, sizeof bits);
    return bits & sign ? ~bits : bits | sign;
}

static uint64_t descending_key(double value) {
    return ascending_key(-value);
}

/* A stable sort by one column: by the low half of its keys, and then by the high half. */
static void sort_rows(Snapshot *snapshot, int column, uint64_t (*key_of)(double value)) {
    size_t count = (size_t)snapshot->atom_count;
    uint32_t *keys = memory_resize(NULL, 2 * count, sizeof *keys);
    for (int shift = 0; shift < 64; shift += 32) {
        uint32_t bits_used = 0;
#pragma omp parallel for reduction(| : bits_used)
        for (int k = 0; k < snapshot->atom_count; k++) {
            keys[k] = (uint32_t)(key_of(snapshot_atom(snapshot, k)[column - 1]) >> shift);
            bits_used |= keys[k];
        }
        if (bits_used == 0)
            continue;
        int *order = memory_resize(NULL, count, sizeof(int));
        host_sort(keys, keys + count, order, snapshot->atom_count, 32 - __builtin_clz(bits_used));
        for (size_t k = 0; k < count; k++)
            order[k] = snapshot->order[order[k]];
        free(snapshot->order);
        snapshot->order = order;
    }
    free(keys);
}

bool snapshot_take(Snapshot *snapshot, Simulation *simulation, const Selection *selection) {
    *snapshot = (Snapshot){.step = simulation->clock.step,
                           .time = simulation_time(simulation),
                           .box = *system_box(&simulation->system, HOST),
                           .row_size = selection->count + 1};
    snapshot->rows = measure_rows(simulation, selection, &snapshot->atom_count);
    int64_t total = comm_sum_int64(simulation->comm, snapshot->atom_count);
    if (total > INT_MAX) {
        snapshot_release(snapshot);
        return FAIL("cannot write %" PRId64 " atoms at once; the limit is %d", total, INT_MAX);
    }
    snapshot->rows =
        gather_items(simulation->comm, snapshot->rows, (size_t)snapshot->row_size * sizeof(double),
                     &snapshot->atom_count);

    snapshot->order = memory_resize(NULL, (size_t)snapshot->atom_count, sizeof(int));
    for (int k = 0; k < snapshot->atom_count; k++)
        snapshot->order[k] = k;
    sort_rows(snapshot, 0, id_key);
    if (selection->sort != 0)
        sort_rows(snapshot, abs(selection->sort),
                  selection->sort > 0 ? ascending_key : descending_key);
    return true;
}

void snapshot_release(Snapshot *snapshot) {
    free(snapshot->rows);
    free(snapshot->order);
    *snapshot = (Snapshot){0};
}
