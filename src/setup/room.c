#include "setup/room.h"

#include "base/error.h"
#include "base/memory_room.h"

/* The per-atom arrays alone take 104 bytes, and sorting and lists at least as much again. */
enum { LEAST_BYTES_PER_ATOM = 200 };

static bool check_rank(const Comm *comm, double count) {
    double memory = memory_share(comm->node_size);
    if (!(count <= MOST_ATOMS_PER_RANK))
        return FAIL("too many atoms: about %.3g for a rank, which can hold at most %d", count,
                    MOST_ATOMS_PER_RANK);
    if (count * LEAST_BYTES_PER_ATOM > memory)
        return FAIL("too many atoms: about %.3g for a rank need over %.1f GB of memory, and it has "
                    "%.1f GB",
                    count, count * LEAST_BYTES_PER_ATOM / 1e9, memory / 1e9);
    return true;
}

bool room_check(const Comm *comm, double total) {
    return comm_agree(comm, check_rank(comm, total / comm->size));
}

bool room_append(System *system, const Comm *comm, int64_t count) {
    TRY(comm_agree(comm, check_rank(comm, (double)(system->atoms.count + count))));
    atoms_append(&system->atoms, (int)count);
    system->atoms.total += comm_sum_int64(comm, count);
    return true;
}

static int64_t largest_of(Array *column, int count, const Comm *comm) {
    const int64_t *id = array_read(column, HOST);
    int64_t largest = 0;
    for (int i = 0; i < count; i++)
        largest = id[i] > largest ? id[i] : largest;
    return comm_max_int64(comm, largest);
}

int64_t room_largest_id(System *system, const Comm *comm) {
    return largest_of(&system->atoms.id, system->atoms.count, comm);
}

int64_t room_largest_molecule(System *system, const Comm *comm) {
    Atoms *atoms = &system->atoms;
    return atoms->has_molecules ? largest_of(&atoms->molecule, atoms->count, comm) : 0;
}
