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

/* Makes it like `model`, but with room for `count` rows of its own. */
static void renew(Snapshot *snapshot, Snapshot model, int count) {
    free(snapshot->order);
    model.order = NULL;
    model.atom_count = count;
    model.rows = memory_resize(snapshot->rows, (size_t)count + 1, row_bytes(&model));
    *snapshot = model;
}

void snapshot_pack(Snapshot *own, const Selection *selection, Packer *packer) {
    Simulation *simulation = packer->simulation;
    int first = selection->count == 0 || selection->properties[0].quantity != ATOM_ID;
    renew(own,
          (Snapshot){.step = simulation->clock.step,
                     .time = simulation_time(simulation),
                     .box = *system_box(&simulation->system, HOST),
                     .row_size = first + selection->count,
                     .first_property = first},
          packer->count);
    AtomProperty *columns = memory_zeroed((size_t)own->row_size, sizeof *columns);
    for (int c = 0; c < own->row_size; c++)
        columns[c] = c < first ? *atom_property_find("id") : selection->properties[c - first];
    packer_pack(packer, columns, own->row_size, own->rows);
    free(columns);
}

void snapshot_replace_rows(Snapshot *own, double *rows, int count, int row_size) {
    free(own->rows);
    own->rows = rows;
    own->atom_count = count;
    own->row_size = row_size;
}

static void gather_part(const Comm *comm, Snapshot *part, int64_t first_atom, int64_t end_atom) {
    part->rows = gather_on_first(comm, part->rows, row_bytes(part), &part->atom_count);
    part->first_atom = first_atom;
    part->end_atom = end_atom;
}

SnapshotFeed snapshot_feed_open(const Comm *comm, Snapshot *snapshot, int sort) {
    SnapshotFeed feed = {.comm = comm};
    snapshot->atom_total = comm_sum_int64(comm, snapshot->atom_count);
    if (comm->size == 1 || snapshot->atom_total <= PART_ATOMS) {
        gather_part(comm, snapshot, 0, snapshot->atom_total);
        return feed;
    }
    feed.own = *snapshot;
    *snapshot = (Snapshot){0};
    snapshot_sort(&feed.own, sort);
    SortKeys keys = keys_of(&feed.own, sort);
    feed.places = ordering_places(comm, keys);
    free((uint64_t *)keys.words);
    snapshot_feed_next(&feed, snapshot);
    return feed;
}

void snapshot_feed_next(SnapshotFeed *feed, Snapshot *part) {
    Snapshot *own = &feed->own;
    int64_t start = own->end_atom, left = own->atom_total - start;
    own->end_atom += left < PART_ATOMS ? left : PART_ATOMS;
    int count = 0, first = feed->rows_sent;
    while (first + count < own->atom_count && feed->places[first + count] < own->end_atom)
        count++;
    renew(part, *own, count);
    for (int k = 0; k < count; k++)
        memcpy(part->rows + (size_t)k * part->row_size, snapshot_row(own, first + k),
               row_bytes(part));
    feed->rows_sent += count;
    gather_part(feed->comm, part, start, own->end_atom);
    if (snapshot_is_last_part(part)) {
        snapshot_release(own);
        free(feed->places);
        feed->places = NULL;
    }
}

static Snapshot pack_group(Simulation *simulation, const Selection *selection) {
    Snapshot own = {0};
    Packer packer = packer_empty();
    packer_choose(&packer, simulation, &(AtomFilter){.group = selection->group});
    snapshot_pack(&own, selection, &packer);
    packer_release(&packer);
    return own;
}

bool snapshot_take(Snapshot *snapshot, Simulation *simulation, const Selection *selection) {
    *snapshot = pack_group(simulation, selection);
    int64_t total = snapshot->atom_total = comm_sum_int64(simulation->comm, snapshot->atom_count);
    if (total > INT_MAX) {
        snapshot_release(snapshot);
        return FAIL("cannot hold %" PRId64 " atoms at once; the limit is %d", total, INT_MAX);
    }
    gather_part(simulation->comm, snapshot, 0, total);
    snapshot_sort(snapshot, selection->sort);
    return true;
}

void snapshot_visit(Simulation *simulation, const Selection *selection, SnapshotVisitor *visit,
                    void *context) {
    Snapshot part = pack_group(simulation, selection);
    SnapshotFeed feed = snapshot_feed_open(simulation->comm, &part, selection->sort);
    for (;; snapshot_feed_next(&feed, &part)) {
        snapshot_sort(&part, selection->sort);
        if (simulation->comm->rank == 0)
            visit(&part, context);
        if (snapshot_is_last_part(&part))
            break;
    }
    snapshot_release(&part);
}

size_t snapshot_bytes(const Snapshot *snapshot) {
    return (size_t)snapshot->atom_count * row_bytes(snapshot);
}

void snapshot_release(Snapshot *snapshot) {
    free(snapshot->rows);
    free(snapshot->order);
    *snapshot = (Snapshot){0};
}
