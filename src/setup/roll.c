#include "setup/roll.h"

#include "base/memory.h"
#include "comm/keepers.h"
#include "comm/ordering.h"
#include "setup/dealing.h"

/* The roll is in the order of the atoms' seats. An atom's seat is its ID, unless it is a
 * substitute. The caller frees them. */
static int64_t *find_seats(Atoms *atoms, const Comm *comm) {
    const int64_t *id = array_read(&atoms->id, HOST);
    const Substitute *substitutes = array_read(&atoms->substitutes, HOST);
    int count = atoms->count + (int)atoms->substitutes.count;
    int64_t *keys = memory_resize(NULL, (size_t)count, sizeof *keys);
    int64_t *seats = memory_zeroed((size_t)count, sizeof *seats);
    for (int i = 0; i < count; i++) {
        Substitute known =
            i < atoms->count ? (Substitute){id[i], 0} : substitutes[i - atoms->count];
        keys[i] = known.id;
        seats[i] = known.place;
    }
    if (comm_max_int64(comm, (int64_t)atoms->substitutes.count) > 0)
        keepers_pool(comm, POOL_MAX, keys, seats, count);
    for (int i = 0; i < atoms->count; i++)
        seats[i] = seats[i] ? seats[i] : id[i];
    free(keys);
    return seats;
}

void roll_call(Atoms *atoms, const Comm *comm) {
    const int64_t *id = array_read(&atoms->id, HOST);
    int64_t *seats = find_seats(atoms, comm);
    uint64_t *keys = memory_resize(NULL, (size_t)atoms->count, 2 * sizeof *keys), *next = keys;
    for (int i = 0; i < atoms->count; i++) {
        *next++ = (uint64_t)seats[i];
        *next++ = (uint64_t)id[i];
    }
    free(seats);
    int64_t *places = ordering_places(comm, (SortKeys){keys, 2, atoms->count});
    free(keys);
    deal_to_places(atoms, comm, places);
    free(places);
}

/* The first gap among the places that remain is filled by the last atom that remains, the second by
 * the last but one, and so on. The atoms of such a pair have the same number. */
typedef struct {
    int *atom;
    int64_t *number;
    int count;
} Pairing;

static Pairing pair_up(const Comm *comm, const int *doomed, const int64_t *places, int count) {
    int staying = 0, gaps = 0, fillers = 0;
    for (int i = 0; i < count; i++)
        staying += !doomed[i];
    int64_t length = comm_sum_int64(comm, staying);
    Pairing pairing = {memory_resize(NULL, (size_t)count, sizeof(int)),
                       memory_resize(NULL, (size_t)count, sizeof(int64_t)), 0};
    for (int i = 0; i < count; i++)
        if ((doomed[i] != 0) == (places[i] < length)) {
            pairing.atom[pairing.count++] = i;
            ++*(doomed[i] ? &gaps : &fillers);
        }
    int64_t next_gap = comm_sum_before(comm, gaps);
    int64_t fillers_left = comm_sum_int64(comm, fillers) - comm_sum_before(comm, fillers);
    for (int k = 0; k < pairing.count; k++)
        pairing.number[k] = doomed[pairing.atom[k]] ? next_gap++ : --fillers_left;
    return pairing;
}

/* Gives each atom that fills a gap the value of the atom that left it. */
static void inherit(const Pairing *pairing, const Comm *comm, const int *doomed, int64_t *values) {
    int64_t *left = memory_resize(NULL, (size_t)pairing->count, sizeof *left);
    for (int k = 0; k < pairing->count; k++)
        left[k] = doomed[pairing->atom[k]] ? values[pairing->atom[k]] : 0;
    keepers_pool(comm, POOL_MAX, pairing->number, left, pairing->count);
    for (int k = 0; k < pairing->count; k++)
        values[pairing->atom[k]] = left[k];
    free(left);
}

static void note_substitutes(Atoms *atoms, const int *doomed, const int64_t *seats) {
    const int64_t *id = array_read(&atoms->id, HOST);
    size_t count = 0;
    for (int i = 0; i < atoms->count; i++)
        count += !doomed[i] && seats[i] != id[i];
    array_reset(&atoms->substitutes, count);
    Substitute *next = array_overwrite(&atoms->substitutes, HOST);
    for (int i = 0; i < atoms->count; i++)
        if (!doomed[i] && seats[i] != id[i])
            *next++ = (Substitute){id[i], seats[i]};
}

void roll_strike(Atoms *atoms, const Comm *comm, const int *doomed) {
    int64_t *seats = find_seats(atoms, comm), first = comm_sum_before(comm, atoms->count);
    int64_t *places = memory_resize(NULL, (size_t)atoms->count, sizeof *places);
    for (int i = 0; i < atoms->count; i++)
        places[i] = first + i;
    Pairing pairing = pair_up(comm, doomed, places, atoms->count);
    inherit(&pairing, comm, doomed, seats);
    inherit(&pairing, comm, doomed, places);
    free(pairing.atom);
    free(pairing.number);
    note_substitutes(atoms, doomed, seats);
    free(seats);
    for (int i = 0; i < atoms->count; i++)
        places[i] = doomed[i] ? NO_PLACE : places[i];
    deal_to_places(atoms, comm, places);
    free(places);
}
