#include "setup/bonding.h"

#include "base/memory.h"

#include <inttypes.h>

/* Sends the first sent[0] atoms to rank 0, the next sent[1] to rank 1, and so on. */
static void move_atoms(Atoms *atoms, const Comm *comm, const int *sent) {
    int *received = memory_zeroed((size_t)comm->size, sizeof(int)), count = 0;
    comm_exchange_counts(comm, sent, received);
    for (int rank = 0; rank < comm->size; rank++)
        count += received[rank];
    for (int c = 0; c < atoms->column_count; c++) {
        Array *column = atoms->columns[c];
        Array moved = {.name = column->name, .item_size = column->item_size};
        array_reset(&moved, (size_t)count);
        comm_exchange(comm, column->item_size, array_read(column, HOST), sent,
                      array_overwrite(&moved, HOST), received);
        array_swap(column, &moved);
        array_release(&moved);
    }
    atoms_resize(atoms, count);
    array_zero(&atoms->force, HOST);
    free(received);
}

bool bonding_collect_atoms(System *system, const Comm *comm) {
    if (system->atoms.total > MOST_ATOMS_PER_RANK)
        return FAIL("the bonds of at most %d atoms can be traced, not of %" PRId64,
                    MOST_ATOMS_PER_RANK, system->atoms.total);
    if (comm->size == 1)
        return true;
    int *sent = memory_zeroed((size_t)comm->size, sizeof(int));
    sent[0] = system->atoms.count;
    move_atoms(&system->atoms, comm, sent);
    free(sent);
    return true;
}

void bonding_deal_atoms(System *system, const Comm *comm) {
    if (comm->size == 1)
        return;
    int *sent = memory_zeroed((size_t)comm->size, sizeof(int));
    for (int rank = 0; rank < comm->size; rank++)
        sent[rank] = (system->atoms.count + rank) / comm->size;
    move_atoms(&system->atoms, comm, sent);
    free(sent);
}

static void broadcast_array(const Comm *comm, Array *array) {
    size_t count = array->count;
    comm_broadcast(comm, &count, sizeof count);
    array_resize(array, count);
    comm_broadcast(comm, array_modify(array, HOST), count * array->item_size);
}

bool bonding_connect(System *system, const Comm *comm, const TermLists *lists) {
    Atoms *atoms = &system->atoms;
    Topology *topology = &system->topology;
    patterns_clear(topology);
    TRY(comm_agree(comm, patterns_assign(topology, lists, array_read(&atoms->id, HOST),
                                         atoms->count, array_overwrite(&atoms->pattern, HOST))));
    for (int kind = 0; kind < TERM_KINDS; kind++)
        topology->total[kind] = comm_sum_int64(comm, lists->count[kind]);
    broadcast_array(comm, &topology->patterns);
    broadcast_array(comm, &topology->terms);
    broadcast_array(comm, &topology->partners);
    broadcast_array(comm, &topology->specials);
    bonding_deal_atoms(system, comm);
    return true;
}
