#include "io/snapshot.h"

#include "accel/sort.h"
#include "base/memory.h"
#include "comm/gather.h"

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
            keys[k] = (uint32_t)(key_of(snapshot_row(snapshot, k)[column]) >> shift);
            bits_used |= keys[k];
        }
        if (bits_used == 0)
            continue;
        int *order = memory_resize(NULL, count, sizeof(int));
        host_sort(keys, keys + count, order, snapshot->atom_count, 32 - __builtin_clz(bits_used));
        for (size_t k = 0; snapshot->order && k < count; k++)
            order[k] = snapshot->order[order[k]];
        free(snapshot->order);
        snapshot->order = order;
    }
    free(keys);
}

static bool is_in_order_of_id(const Snapshot *snapshot) {
    for (int k = 1; k < snapshot->atom_count; k++)
        if (snapshot_row(snapshot, k)[0] < snapshot_row(snapshot, k - 1)[0])
            return false;
    return true;
}

void snapshot_sort(Snapshot *snapshot, int sort) {
    if (!is_in_order_of_id(snapshot))
        sort_rows(snapshot, 0, id_key);
    if (sort != 0)
        sort_rows(snapshot, snapshot->first_property + abs(sort) - 1,
                  sort > 0 ? ascending_key : descending_key);
}

bool snapshot_gather(Snapshot *snapshot, Simulation *simulation, const Selection *selection,
                     Packer *packer) {
    int count = packer->count;
    int64_t total = comm_sum_int64(simulation->comm, count);
    if (total > INT_MAX)
        return FAIL("cannot write %" PRId64 " atoms at once; the limit is %d", total, INT_MAX);

    bool begins_with_id = selection->count > 0 && selection->properties[0].quantity == ATOM_ID;
    int first = begins_with_id ? 0 : 1, row_size = first + selection->count;
    AtomProperty *columns = memory_zeroed((size_t)row_size, sizeof *columns);
    for (int c = 0; c < row_size; c++)
        columns[c] = c < first ? *atom_property_find("id") : selection->properties[c - first];
    size_t row_bytes = (size_t)row_size * sizeof(double);
    double *rows = memory_resize(snapshot->rows, (size_t)count + 1, row_bytes);
    packer_pack(packer, columns, row_size, rows);
    free(columns);
    free(snapshot->order);
    snapshot->order = NULL;
    snapshot->rows = gather_on_first(simulation->comm, rows, row_bytes, &count);
    snapshot->step = simulation->clock.step;
    snapshot->time = simulation_time(simulation);
    snapshot->box = *system_box(&simulation->system, HOST);
    snapshot->atom_count = count;
    snapshot->row_size = row_size;
    snapshot->first_property = first;
    return true;
}

bool snapshot_take(Snapshot *snapshot, Simulation *simulation, const Selection *selection) {
    *snapshot = (Snapshot){0};
    Packer packer = packer_empty();
    packer_choose(&packer, simulation, &(AtomFilter){.group = selection->group});
    bool taken = snapshot_gather(snapshot, simulation, selection, &packer);
    packer_release(&packer);
    snapshot_sort(snapshot, selection->sort);
    return taken;
}

int snapshot_find(const Snapshot *snapshot, int64_t id) {
    for (int low = 0, end = snapshot->atom_count; low < end;) {
        int middle = low + (end - low) / 2;
        int64_t found = (int64_t)snapshot_row(snapshot, middle)[0];
        if (found == id)
            return middle;
        if (found < id)
            low = middle + 1;
        else
            end = middle;
    }
    return -1;
}

size_t snapshot_bytes(const Snapshot *snapshot) {
    return (size_t)snapshot->atom_count * snapshot->row_size * sizeof(double);
}

void snapshot_release(Snapshot *snapshot) {
    free(snapshot->rows);
    free(snapshot->order);
    *snapshot = (Snapshot){0};
}
