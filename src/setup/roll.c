#include "setup/roll.h"

#include "base/memory.h"
#include "setup/bonding.h"

static int compare_keys(const void *a, const void *b) {
    int64_t first = ((const Keyed *)a)->key, second = ((const Keyed *)b)->key;
    return (first > second) - (first < second);
}

void keyed_sort(Keyed *items, int count) {
    int sorted = 1;
    while (sorted < count && items[sorted - 1].key <= items[sorted].key)
        sorted++;
    if (sorted < count)
        qsort(items, (size_t)count, sizeof *items, compare_keys);
}

Keyed *keyed_by_id(Atoms *atoms) {
    const int64_t *id = array_read(&atoms->id, HOST);
    Keyed *items = memory_resize(NULL, (size_t)atoms->count, sizeof *items);
    for (int i = 0; i < atoms->count; i++)
        items[i] = (Keyed){id[i], i};
    keyed_sort(items, atoms->count);
    return items;
}

int keyed_find(const Keyed *items, int count, int64_t key) {
    const Keyed *found =
        bsearch(&(Keyed){.key = key}, items, (size_t)count, sizeof *items, compare_keys);
    return found ? found->index : -1;
}

/* This rank's atoms in the order of the roll, keyed by their places. The caller frees them. */
static Keyed *keyed_by_place(Atoms *atoms) {
    Keyed *items = keyed_by_id(atoms);
    const Substitute *substitute = array_read(&atoms->substitutes, HOST);
    for (size_t s = 0, k = 0; s < atoms->substitutes.count; s++) {
        while (k < (size_t)atoms->count && items[k].key < substitute[s].id)
            k++;
        if (k < (size_t)atoms->count && items[k].key == substitute[s].id)
            items[k++].key = substitute[s].place;
    }
    keyed_sort(items, atoms->count);
    return items;
}

/* Keeps the first `count` of `items`, in their order. Forces do not follow their atoms. */
static void arrange(Atoms *atoms, const Keyed *items, int count) {
    Array order = ARRAY_OF(int, "roll");
    array_reset(&order, (size_t)count);
    int *index = array_overwrite(&order, HOST);
    for (int i = 0; i < count; i++)
        index[i] = items[i].index;
    atoms_reorder(atoms, HOST, &order, count);
    array_zero(&atoms->force, HOST);
    array_release(&order);
}

bool roll_call(System *system, const Comm *comm) {
    TRY(bonding_collect_atoms(system, comm));
    Keyed *roll = keyed_by_place(&system->atoms);
    arrange(&system->atoms, roll, system->atoms.count);
    free(roll);
    return true;
}

/* `roll` has the atoms' places, in their present order. */
static void note_substitutes(Atoms *atoms, const Keyed *roll) {
    Keyed *by_id = keyed_by_id(atoms);
    size_t count = 0;
    for (int i = 0; i < atoms->count; i++)
        count += roll[by_id[i].index].key != by_id[i].key;
    array_reset(&atoms->substitutes, count);
    Substitute *next = array_overwrite(&atoms->substitutes, HOST);
    for (int i = 0; i < atoms->count; i++)
        if (roll[by_id[i].index].key != by_id[i].key)
            *next++ = (Substitute){by_id[i].key, roll[by_id[i].index].key};
    free(by_id);
}

void roll_strike(System *system, const Comm *comm, const int *doomed) {
    Atoms *atoms = &system->atoms;
    Keyed *roll = keyed_by_place(atoms);
    int count = atoms->count;
    for (int i = 0; i < count; i++)
        while (i < count && doomed[roll[i].index])
            roll[i].index = roll[--count].index;
    arrange(atoms, roll, count);
    note_substitutes(atoms, roll);
    atoms->total = comm_sum_int64(comm, count);
    free(roll);
}
