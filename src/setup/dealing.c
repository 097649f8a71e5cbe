#include "setup/dealing.h"

#include "base/memory.h"
#include "comm/post.h"

#include <string.h>

/* starts[r] is the first place of rank r, and the last is the length of the line. */
static int64_t *starts_of(const Comm *comm, const int *counts, int64_t total) {
    int64_t *starts = memory_zeroed((size_t)comm->size + 1, sizeof *starts);
    for (int rank = 0; rank < comm->size; rank++)
        starts[rank + 1] = starts[rank] + (counts ? counts[rank] : (total + rank) / comm->size);
    return starts;
}

static int rank_at(const Comm *comm, const int64_t *starts, int64_t place) {
    int rank = 0;
    for (int end = comm->size; end - rank > 1;) {
        int middle = (rank + end) / 2;
        *(place < starts[middle] ? &end : &rank) = middle;
    }
    return rank;
}

/* Returns the places of the atoms that the rank then has, which the caller frees. */
static int64_t *send_atoms(Atoms *atoms, const Comm *comm, const int64_t *starts,
                           const int64_t *places) {
    int *ranks = memory_resize(NULL, (size_t)atoms->count, sizeof *ranks);
    for (int i = 0; i < atoms->count; i++)
        ranks[i] = places[i] == NO_PLACE ? NO_RANK : rank_at(comm, starts, places[i]);
    Post post = post_plan(comm, ranks, atoms->count);
    for (int c = 0; c < atoms->column_count; c++) {
        Array *column = atoms->columns[c];
        void *items = post_send(&post, array_read(column, HOST), column->item_size);
        array_reset(column, (size_t)post.arriving);
        if (post.arriving > 0)
            memcpy(array_overwrite(column, HOST), items, column->count * column->item_size);
        free(items);
    }
    atoms_resize(atoms, post.arriving);
    int64_t *arrived = post_send(&post, places, sizeof *places);
    post_release(&post);
    free(ranks);
    return arrived;
}

static void arrange(Atoms *atoms, const int64_t *places, int64_t first, int count) {
    Array order = ARRAY_OF(int, "dealt atoms");
    array_reset(&order, (size_t)count);
    int *index = array_overwrite(&order, HOST);
    for (int i = 0; i < atoms->count; i++)
        if (places[i] != NO_PLACE)
            index[places[i] - first] = i;
    atoms_reorder(atoms, HOST, &order, count);
    array_zero(&atoms->force, HOST);
    array_release(&order);
}

/* `counts` is NULL for equal shares. */
static void deal(Atoms *atoms, const Comm *comm, const int64_t *places, const int *counts) {
    int staying = 0;
    for (int i = 0; i < atoms->count; i++)
        staying += places[i] != NO_PLACE;
    atoms->total = comm_sum_int64(comm, staying);
    int64_t *starts = starts_of(comm, counts, atoms->total), *own = starts + comm->rank;
    int64_t *arrived = comm->size > 1 ? send_atoms(atoms, comm, starts, places) : NULL;
    arrange(atoms, arrived ? arrived : places, own[0], (int)(own[1] - own[0]));
    free(arrived);
    free(starts);
}

void deal_to_places(Atoms *atoms, const Comm *comm, const int64_t *places) {
    deal(atoms, comm, places, NULL);
}

void deal_by_counts(Atoms *atoms, const Comm *comm, const int *counts) {
    if (comm->size == 1)
        return;
    int64_t *places = memory_resize(NULL, (size_t)atoms->count, sizeof *places);
    int64_t first = comm_sum_before(comm, atoms->count);
    for (int i = 0; i < atoms->count; i++)
        places[i] = first + i;
    deal(atoms, comm, places, counts);
    free(places);
}

void deal_evenly(Atoms *atoms, const Comm *comm) {
    deal_by_counts(atoms, comm, NULL);
}
