#include "setup/bonding.h"

#include "base/memory.h"
#include "setup/roll.h"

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
        return FAIL("this command can handle at most %d atoms, not %" PRId64, MOST_ATOMS_PER_RANK,
                    system->atoms.total);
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
    patterns_clear(&system->topology);
    for (int kind = 0; kind < TERM_KINDS; kind++)
        system->topology.total[kind] = 0;
    return bonding_extend(system, comm, lists, 0);
}

static bool assign_patterns(System *system, const TermLists *lists, int first) {
    Atoms *atoms = &system->atoms;
    if (!atoms->has_molecules || atoms->count == first)
        return true;
    const int64_t *id = array_read(&atoms->id, HOST);
    int *pattern = array_modify(&atoms->pattern, HOST);
    return patterns_assign(&system->topology, lists, id + first, atoms->count - first,
                           pattern + first);
}

bool bonding_extend(System *system, const Comm *comm, const TermLists *lists, int first) {
    Topology *topology = &system->topology;
    TRY(comm_agree(comm, assign_patterns(system, lists, first)));
    for (int kind = 0; kind < TERM_KINDS; kind++)
        topology->total[kind] += comm_sum_int64(comm, lists->count[kind]);
    broadcast_array(comm, &topology->patterns);
    broadcast_array(comm, &topology->terms);
    broadcast_array(comm, &topology->partners);
    broadcast_array(comm, &topology->specials);
    bonding_deal_atoms(system, comm);
    return true;
}

/* Whether all of the term's atoms are there. */
static bool find_atoms(const Keyed *by_id, int count, int64_t holder, int kind, Term term,
                       ListedTerm *listed) {
    *listed = (ListedTerm){.type = term.type};
    for (int k = 0; k < term_atom_count(kind); k++) {
        listed->atom[k] = keyed_find(by_id, count, holder + term.offset[k]);
        TRY(listed->atom[k] >= 0);
    }
    return true;
}

void bonding_list_terms(System *system, TermLists *lists, int64_t broken[TERM_KINDS]) {
    int count = topology_has_terms(&system->topology) ? system->atoms.count : 0;
    TopologyView view = count ? topology_view(system, HOST) : (TopologyView){0};
    Keyed *by_id = count ? keyed_by_id(&system->atoms) : NULL;
    *lists = (TermLists){0};
    for (int kind = 0; kind < TERM_KINDS; kind++) {
        broken[kind] = 0;
        for (int i = 0; i < count; i++) {
            Slice held = pattern_of(&view, i)->terms[kind];
            ListedTerm listed;
            for (int t = held.first; t < held.first + held.count; t++)
                if (find_atoms(by_id, count, view.id[i], kind, view.terms[t], &listed))
                    term_lists_add(lists, kind, listed);
                else
                    broken[kind]++;
        }
    }
    free(by_id);
}

bool bonding_list_whole_terms(System *system, const Comm *comm, TermLists *lists) {
    int64_t broken[TERM_KINDS];
    bonding_list_terms(system, lists, broken);
    for (int kind = 0; kind < TERM_KINDS; kind++) {
        int64_t count = comm_sum_int64(comm, broken[kind]);
        if (count > 0) {
            term_lists_release(lists);
            return FAIL("%" PRId64 " %ss have lost an atom; give delete_atoms 'bond yes'", count,
                        kind_names[kind]);
        }
    }
    return true;
}

void bonding_share_atoms(System *system, const Comm *comm, const int *counts) {
    int *sent = memory_zeroed((size_t)comm->size, sizeof(int)), left = system->atoms.count;
    int64_t next = comm_sum_before(comm, left), end = 0;
    for (int rank = 0; rank < comm->size; rank++) {
        end += counts[rank];
        sent[rank] = end <= next ? 0 : end - next < left ? (int)(end - next) : left;
        next += sent[rank];
        left -= sent[rank];
    }
    move_atoms(&system->atoms, comm, sent);
    free(sent);
}
