#include "setup/fragments.h"

#include "base/memory.h"
#include "comm/keepers.h"

#include <string.h>

/* With path halving (Tarjan and van Leeuwen, J. ACM 31, 245, 1984). */
static int find_root(int *parent, int i) {
    for (; parent[i] != i; i = parent[i])
        parent[i] = parent[parent[i]];
    return i;
}

/* For each atom of the roster, the lowest ID that this rank's own pairs lead to. */
static int64_t *find_local_leaders(const Roster *roster, const AtomPair *pairs, int pair_count) {
    const int64_t *id = roster->atoms.id;
    int count = roster->atoms.count;
    int *parent = memory_zeroed((size_t)count, sizeof *parent);
    for (int i = 0; i < count; i++)
        parent[i] = i;
    for (int k = 0; k < pair_count; k++) {
        int a = find_root(parent, pairs[k].first), b = find_root(parent, pairs[k].second);
        parent[a] = parent[b] = id[a] < id[b] ? a : b;
    }
    int64_t *leaders = memory_resize(NULL, (size_t)count, sizeof *leaders);
    for (int i = 0; i < count; i++)
        leaders[i] = id[find_root(parent, i)];
    free(parent);
    return leaders;
}

static bool differ_anywhere(const Comm *comm, const int64_t *a, const int64_t *b, int count) {
    return comm_max_int64(comm, memcmp(a, b, (size_t)count * sizeof *a) != 0);
}

/* Each leader has chosen one to follow, which may be itself. Replaces each choice by the end of its
 * chain, and halves the chains in every round (Shiloach and Vishkin, J. Algorithms 3, 57, 1982). */
static void follow_chains(const Comm *comm, const int64_t *leaders, int64_t *chosen, int count) {
    size_t bytes = (size_t)count * sizeof *chosen;
    int64_t *keys = memory_resize(NULL, 2, bytes), *values = memory_resize(NULL, 2, bytes);
    memcpy(keys, leaders, bytes);
    for (bool moves = true; moves;) {
        memcpy(values, chosen, bytes);
        memcpy(keys + count, chosen, bytes);
        memcpy(values + count, chosen, bytes);
        keepers_pool(comm, POOL_MIN, keys, values, 2 * count);
        moves = differ_anywhere(comm, chosen, values + count, count);
        memcpy(chosen, values + count, bytes);
    }
    free(keys);
    free(values);
}

/* Wherever ranks disagree about an atom's leader, all who follow the higher go over to the lower.
 */
static void unite_leaders(const Roster *roster, int64_t *leaders) {
    int count = roster->atoms.count;
    size_t bytes = (size_t)count * sizeof *leaders;
    int64_t *chosen = memcpy(memory_resize(NULL, 1, bytes), leaders, bytes);
    for (;;) {
        keepers_pool(roster->comm, POOL_MIN, roster->atoms.id, chosen, count);
        if (!differ_anywhere(roster->comm, leaders, chosen, count))
            break;
        keepers_pool(roster->comm, POOL_MIN, leaders, chosen, count);
        follow_chains(roster->comm, leaders, chosen, count);
        memcpy(leaders, chosen, bytes);
    }
    free(chosen);
}

int64_t *fragments_join(const Roster *roster, const AtomPair *pairs, int count) {
    int64_t *leaders = find_local_leaders(roster, pairs, count);
    if (roster->comm->size > 1)
        unite_leaders(roster, leaders);
    return leaders;
}

int64_t *fragments_find_leaders(const Bonding *bonding, Atoms *atoms, GroupMask group) {
    const Roster *roster = &bonding->roster;
    GroupMask *groups = roster_fetch(roster, array_read(&atoms->groups, HOST), sizeof *groups);
    AtomPair *pairs = memory_resize(NULL, (size_t)bonding->terms.count[BONDS], sizeof *pairs);
    int count = 0;
    for (int t = 0; t < bonding->terms.count[BONDS]; t++) {
        const int *ends = bonding->terms.at[BONDS][t].atom;
        if (groups[ends[0]] & group && groups[ends[1]] & group)
            pairs[count++] = (AtomPair){ends[0], ends[1]};
    }
    int64_t *leaders = fragments_join(roster, pairs, count);
    for (int i = 0; i < roster->owned; i++)
        leaders[i] = groups[i] & group ? leaders[i] : 0;
    free(pairs);
    free(groups);
    return leaders;
}
