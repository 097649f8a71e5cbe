#include "io/snapshot.h"

#include "base/memory.h"
#include "comm/gather.h"
#include "comm/ordering.h"

#include <inttypes.h>
#include <limits.h>
#include <string.h>

/* A whole number of the blocks in which text is compressed, and of the chunks of an H5MD file. */
enum { PART_ATOMS = 1 << 16 };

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

/* The caller frees their words. */
static SortKeys keys_of(const Snapshot *snapshot, int sort) {
    int width = sort == 0 ? 1 : 2, column = snapshot->first_property + abs(sort) - 1;
    uint64_t *words = memory_resize(NULL, (size_t)snapshot->atom_count, sizeof(uint64_t[width]));
    uint64_t *word = words;
    for (int k = 0; k < snapshot->atom_count; k++) {
        const double *row = snapshot_row(snapshot, k);
        if (sort != 0)
            *word++ = ordering_word_of(sort > 0 ? row[column] : -row[column]);
        *word++ = (uint64_t)row[0];
    }
    return (SortKeys){words, width, snapshot->atom_count};
}

void snapshot_sort(Snapshot *snapshot, int sort) {
    SortKeys keys = keys_of(snapshot, sort);
    snapshot->order = ordering_indices(keys);
    free((uint64_t *)keys.words);
}

static size_t row_bytes(const Snapshot *snapshot) {
    return (size_t)snapshot->row_size * sizeof(double);
}

/* Makes it a snapshot of the present step, with room for `count` rows. */
static void renew(Snapshot *snapshot, const SnapshotFeed *feed, int count) {
    Simulation *simulation = feed->packer->simulation;
    const Selection *selection = feed->selection;
    bool begins_with_id = selection->count > 0 && selection->properties[0].quantity == ATOM_ID;
    free(snapshot->order);
    *snapshot = (Snapshot){.step = simulation->clock.step,
                           .time = simulation_time(simulation),
                           .box = *system_box(&simulation->system, HOST),
                           .atom_total = feed->atom_total,
                           .atom_count = count,
                           .row_size = selection->count + !begins_with_id,
                           .first_property = !begins_with_id,
                           .rows = snapshot->rows};
    snapshot->rows = memory_resize(snapshot->rows, (size_t)count + 1, row_bytes(snapshot));
}

static void pack_own_rows(const SnapshotFeed *feed, Snapshot *snapshot) {
    renew(snapshot, feed, feed->packer->count);
    int first = snapshot->first_property;
    AtomProperty *columns = memory_zeroed((size_t)snapshot->row_size, sizeof *columns);
    for (int c = 0; c < snapshot->row_size; c++)
        columns[c] = c < first ? *atom_property_find("id") : feed->selection->properties[c - first];
    packer_pack(feed->packer, columns, snapshot->row_size, snapshot->rows);
    free(columns);
}

bool snapshot_feed_open(SnapshotFeed *feed, const Selection *selection, Packer *packer,
                        bool one_part) {
    const Comm *comm = packer->simulation->comm;
    int64_t total = comm_sum_int64(comm, packer->count);
    *feed = (SnapshotFeed){selection, packer, total, .part_atoms = total};
    if (one_part && total > INT_MAX)
        return FAIL("cannot write %" PRId64 " atoms at once; the limit is %d", total, INT_MAX);
    if (one_part || comm->size == 1 || total <= PART_ATOMS)
        return true;
    feed->part_atoms = PART_ATOMS;
    pack_own_rows(feed, &feed->own);
    snapshot_sort(&feed->own, selection->sort);
    SortKeys keys = keys_of(&feed->own, selection->sort);
    feed->places = ordering_places(comm, keys);
    free((uint64_t *)keys.words);
    return true;
}

static void copy_rows_before(SnapshotFeed *feed, int64_t end_atom, Snapshot *part) {
    int count = 0, first = feed->rows_sent;
    while (first + count < feed->own.atom_count && feed->places[first + count] < end_atom)
        count++;
    renew(part, feed, count);
    for (int k = 0; k < count; k++)
        memcpy(part->rows + (size_t)k * part->row_size, snapshot_row(&feed->own, first + k),
               row_bytes(part));
    feed->rows_sent += count;
}

void snapshot_feed_next(SnapshotFeed *feed, Snapshot *part) {
    int64_t end = feed->next_atom + feed->part_atoms;
    if (feed->part_atoms == feed->atom_total)
        pack_own_rows(feed, part);
    else
        copy_rows_before(feed, end, part);
    part->rows = gather_on_first(feed->packer->simulation->comm, part->rows, row_bytes(part),
                                 &part->atom_count);
    part->first_atom = feed->next_atom;
    part->end_atom = feed->next_atom = end < feed->atom_total ? end : feed->atom_total;
    if (snapshot_is_last_part(part)) {
        snapshot_release(&feed->own);
        free(feed->places);
        feed->places = NULL;
    }
}

static Packer choose_group(Simulation *simulation, const Selection *selection) {
    Packer packer = packer_empty();
    packer_choose(&packer, simulation, &(AtomFilter){.group = selection->group});
    return packer;
}

bool snapshot_take(Snapshot *snapshot, Simulation *simulation, const Selection *selection) {
    *snapshot = (Snapshot){0};
    Packer packer = choose_group(simulation, selection);
    SnapshotFeed feed;
    bool fits = snapshot_feed_open(&feed, selection, &packer, true);
    if (fits)
        snapshot_feed_next(&feed, snapshot);
    packer_release(&packer);
    snapshot_sort(snapshot, selection->sort);
    return fits;
}

void snapshot_visit(Simulation *simulation, const Selection *selection, SnapshotVisitor *visit,
                    void *context) {
    Packer packer = choose_group(simulation, selection);
    SnapshotFeed feed;
    Snapshot part = {0};
    snapshot_feed_open(&feed, selection, &packer, false);
    do {
        snapshot_feed_next(&feed, &part);
        snapshot_sort(&part, selection->sort);
        if (simulation->comm->rank == 0)
            visit(&part, context);
    } while (!snapshot_is_last_part(&part));
    snapshot_release(&part);
    packer_release(&packer);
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
    return (size_t)snapshot->atom_count * row_bytes(snapshot);
}

void snapshot_release(Snapshot *snapshot) {
    free(snapshot->rows);
    free(snapshot->order);
    *snapshot = (Snapshot){0};
}
