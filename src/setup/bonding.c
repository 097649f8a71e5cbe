#include "setup/bonding.h"

#include "base/memory.h"
#include "comm/gather.h"
#include "setup/dealing.h"
#include "system/pattern_table.h"

#include <inttypes.h>

Bonding bonding_of(Atoms *atoms, const Comm *comm) {
    return (Bonding){.roster = roster_of(comm, array_read(&atoms->id, HOST), atoms->count)};
}

void bonding_add(Bonding *bonding, int kind, int type, const int64_t *id) {
    ListedTerm term = {.type = type};
    for (int k = 0; k < term_atom_count(kind); k++)
        term.atom[k] = id_table_enter(&bonding->roster.atoms, id[k]);
    term_lists_add(&bonding->terms, kind, term);
}

void bonding_release(Bonding *bonding) {
    roster_release(&bonding->roster);
    term_lists_release(&bonding->terms);
}

static void list_held_terms(Bonding *bonding, const TopologyView *view, int atom) {
    for (int kind = 0; kind < TERM_KINDS; kind++) {
        Slice held = pattern_of(view, atom)->terms[kind];
        for (const Term *term = view->terms + held.first; held.count-- > 0; term++) {
            int64_t id[MOST_TERM_ATOMS] = {0};
            for (int k = 0; k < term_atom_count(kind); k++)
                id[k] = view->id[atom] + term->offset[k];
            bonding_add(bonding, kind, term->type, id);
        }
    }
}

/* Returns how many it drops. */
static int drop_broken(Bonding *bonding, int kind) {
    ListedTerm *terms = bonding->terms.at[kind];
    int count = bonding->terms.count[kind], kept = 0;
    for (int t = 0; t < count; t++) {
        bool is_whole = true;
        for (int k = 0; k < term_atom_count(kind); k++)
            is_whole &= roster_home(&bonding->roster, terms[t].atom[k]) != NO_RANK;
        if (is_whole)
            terms[kept++] = terms[t];
    }
    bonding->terms.count[kind] = kept;
    return count - kept;
}

Bonding bonding_list(System *system, const Comm *comm, int64_t broken[TERM_KINDS]) {
    Bonding bonding = bonding_of(&system->atoms, comm);
    if (topology_has_terms(&system->topology)) {
        TopologyView view = topology_view(system, HOST);
        for (int i = 0; i < system->atoms.count; i++)
            list_held_terms(&bonding, &view, i);
    }
    roster_find_guests(&bonding.roster);
    for (int kind = 0; kind < TERM_KINDS; kind++)
        broken[kind] = comm_sum_int64(comm, drop_broken(&bonding, kind));
    return bonding;
}

bool bonding_list_whole(Bonding *bonding, System *system, const Comm *comm) {
    int64_t broken[TERM_KINDS];
    *bonding = bonding_list(system, comm, broken);
    for (int kind = 0; kind < TERM_KINDS; kind++)
        if (broken[kind] > 0) {
            bonding_release(bonding);
            return FAIL("%" PRId64 " %ss have lost an atom; give delete_atoms 'bond yes'",
                        broken[kind], kind_names[kind]);
        }
    return true;
}

/* A term on its way between ranks. */
typedef struct {
    int64_t type, id[MOST_TERM_ATOMS];
} NamedTerm;

static void post_term(Letters *letters, int rank, const Bonding *bonding, int kind, int t) {
    const ListedTerm *term = &bonding->terms.at[kind][t];
    NamedTerm named = {.type = term->type};
    for (int k = 0; k < term_atom_count(kind); k++)
        named.id[k] = bonding->roster.atoms.id[term->atom[k]];
    letters_add(letters, rank, &named);
}

/* Afterwards a rank lists, once each, the terms in which any of its own atoms takes part. */
static void deliver_terms(Bonding *bonding, int kind) {
    Letters letters = {.item_size = sizeof(NamedTerm)};
    for (int t = 0; t < bonding->terms.count[kind]; t++)
        for (int k = 0, home[MOST_TERM_ATOMS]; k < term_atom_count(kind); k++) {
            home[k] = roster_home(&bonding->roster, bonding->terms.at[kind][t].atom[k]);
            int first = 0;
            while (home[first] != home[k])
                first++;
            if (first == k)
                post_term(&letters, home[k], bonding, kind, t);
        }
    int count = bonding->terms.count[kind] = 0;
    NamedTerm *arrived = letters_send(&letters, bonding->roster.comm, &count);
    for (int t = 0; t < count; t++)
        bonding_add(bonding, kind, (int)arrived[t].type, arrived[t].id);
    free(arrived);
}

/* One rank's interest in an owned atom. `next` is 1 + the index of another's, or 0. */
typedef struct {
    int rank, next;
} Interest;

/* Addresses each of the first `bond_count` bonds to the ranks that have an end of it as a guest. */
static Letters bonds_for_hosts(const Bonding *bonding, int bond_count) {
    const Roster *roster = &bonding->roster;
    int *latest = memory_zeroed((size_t)roster->atoms.count, sizeof(int));
    Interest *interests = memory_zeroed((size_t)roster->asking.arriving, sizeof *interests);
    for (int rank = 0, k = 0; rank < roster->comm->size; rank++)
        for (int end = k + roster->asking.received[rank]; k < end; k++) {
            interests[k] = (Interest){rank, latest[roster->asked[k]]};
            latest[roster->asked[k]] = k + 1;
        }
    Letters letters = {.item_size = sizeof(NamedTerm)};
    for (int t = 0; t < bond_count; t++)
        for (int end = 0; end < 2; end++)
            for (int k = latest[bonding->terms.at[BONDS][t].atom[end]]; k;
                 k = interests[k - 1].next)
                post_term(&letters, interests[k - 1].rank, bonding, BONDS, t);
    free(interests);
    free(latest);
    return letters;
}

static bool owns(const Roster *roster, int64_t id) {
    int atom = id_table_find(&roster->atoms, id);
    return atom != NO_ATOM && atom < roster->owned;
}

/* Lists the bonds of all guests after the `own_count` of the rank's own atoms, which brings in the
 * atoms that are one bond farther away. A bond between guests may be listed twice. */
static void reach_farther(Bonding *bonding, int own_count) {
    Roster *roster = &bonding->roster;
    roster_find_guests(roster);
    Letters letters = bonds_for_hosts(bonding, own_count);
    int count = 0;
    NamedTerm *bonds = letters_send(&letters, roster->comm, &count);
    bonding->terms.count[BONDS] = own_count;
    for (int t = 0; t < count; t++)
        if (!owns(roster, bonds[t].id[0]) && !owns(roster, bonds[t].id[1]))
            bonding_add(bonding, BONDS, (int)bonds[t].type, bonds[t].id);
    free(bonds);
}

/* Gives each rank all that its atoms' patterns depend on. */
static void exchange_terms(Bonding *bonding) {
    roster_find_guests(&bonding->roster);
    for (int kind = 0; kind < TERM_KINDS; kind++)
        deliver_terms(bonding, kind);
    int own_count = bonding->terms.count[BONDS];
    for (int level = SPECIAL_13; level < SPECIAL_LEVELS; level++)
        reach_farther(bonding, own_count);
}

/* Adds the patterns of one rank to the table of every rank. */
static void publish_patterns(Topology *topology, const Comm *comm, Topology *own, int publisher) {
    Topology copy;
    topology_init(&copy);
    Topology *from = comm->rank == publisher ? own : &copy;
    Array *arrays[] = {&from->patterns, &from->terms, &from->partners, &from->specials};
    for (int a = 0; a < COUNT_OF(arrays); a++)
        gather_array_everywhere(comm, arrays[a], (int)arrays[a]->count);
    pattern_table_merge(topology, from);
    topology_release(&copy);
}

/* Turns indices into a rank's `own` table into those into the common one. Ranks publish their
 * tables only until none has anything new, so one does for a box of water. */
static void unite_patterns(Topology *topology, const Comm *comm, Topology *own, int *pattern,
                           int count) {
    int *index_of = memory_resize(NULL, own->patterns.count, sizeof(int));
    for (bool is_known = false;;) {
        is_known = is_known || pattern_table_match(topology, own, index_of);
        int publisher = (int)comm_max_int64(comm, is_known ? NO_RANK : comm->rank);
        if (publisher == NO_RANK)
            break;
        publish_patterns(topology, comm, own, publisher);
    }
    for (int i = 0; i < count; i++)
        pattern[i] = index_of[pattern[i]];
    free(index_of);
}

bool bonding_extend(Bonding *bonding, System *system) {
    const Roster *roster = &bonding->roster;
    const Comm *comm = roster->comm;
    Topology *topology = &system->topology, own;
    if (!system->atoms.has_molecules)
        return true;
    for (int kind = 0; kind < TERM_KINDS; kind++)
        topology->total[kind] += comm_sum_int64(comm, bonding->terms.count[kind]);
    int *pattern = array_modify(&system->atoms.pattern, HOST);
    pattern = roster->owned > 0 ? pattern + system->atoms.count - roster->owned : NULL;
    if (comm->size == 1)
        return patterns_assign(topology, &bonding->terms, roster->atoms.id, roster->owned, pattern);

    exchange_terms(bonding);
    topology_init(&own);
    patterns_clear(&own);
    bool ok = comm_agree(
        comm, patterns_assign(&own, &bonding->terms, roster->atoms.id, roster->owned, pattern));
    if (ok)
        unite_patterns(topology, comm, &own, pattern, roster->owned);
    topology_release(&own);
    return ok;
}

bool bonding_connect(Bonding *bonding, System *system) {
    patterns_clear(&system->topology);
    for (int kind = 0; kind < TERM_KINDS; kind++)
        system->topology.total[kind] = 0;
    return bonding_extend(bonding, system);
}

void bonding_share_atoms(System *system, const Comm *comm, const int *counts) {
    deal_by_counts(&system->atoms, comm, counts);
}
