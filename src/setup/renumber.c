#include "setup/renumber.h"

#include "base/memory.h"
#include "setup/bonding.h"
#include "setup/roll.h"
#include "system/bounds.h"

enum { ATOMS_PER_BIN = 10 };

static int compare_in_space(const void *a, const void *b, void *positions) {
    const Keyed *first = a, *second = b;
    vec3 p = ((const vec3 *)positions)[first->index], q = ((const vec3 *)positions)[second->index];
    if (first->key != second->key)
        return first->key < second->key ? -1 : 1;
    for (int axis = 0; axis < 3; axis++)
        if (p.at[axis] != q.at[axis])
            return p.at[axis] < q.at[axis] ? -1 : 1;
    return first->index - second->index;
}

/* By bins of about equal sides over the atoms' bounds, x fastest; within a bin by x, y and z. */
static void sort_in_space(System *system, Keyed *items) {
    const Box *box = system_box(system, HOST);
    int count = system->atoms.count, wanted = count / ATOMS_PER_BIN + 1;
    const vec3 *position = array_read(&system->atoms.position, HOST);
    Bounds bounds = bounds_empty();
    for (int i = 0; i < count; i++)
        bounds_include(&bounds, position[i]);
    for (int axis = 0; axis < 3; axis++)
        if (!(bounds.hi.at[axis] > bounds.lo.at[axis]))
            bounds.hi.at[axis] = bounds.lo.at[axis] + 1;
    double side = pow(bounds_volume(bounds, box->dimension) / wanted, 1.0 / box->dimension);
    for (int i = 0; i < count; i++) {
        items[i] = (Keyed){0, i};
        for (int axis = box->dimension - 1; axis >= 0; axis--) {
            double length = bounds.hi.at[axis] - bounds.lo.at[axis];
            double bins = fmin(floor(length / side) + 1, wanted);
            double bin = (position[i].at[axis] - bounds.lo.at[axis]) * (bins / length);
            items[i].key = items[i].key * (int64_t)bins + (int64_t)fmin(bin, bins - 1);
        }
    }
    qsort_r(items, (size_t)count, sizeof *items, compare_in_space, (void *)position);
}

static void assign_ids(System *system, Ordering ordering) {
    Atoms *atoms = &system->atoms;
    Keyed *order = ordering == ORDER_OF_ROLL ? NULL : keyed_by_id(atoms);
    if (ordering == ORDER_IN_SPACE)
        sort_in_space(system, order);
    int64_t *id = array_modify(&atoms->id, HOST);
    for (int k = 0; k < atoms->count; k++)
        id[order ? order[k].index : k] = k + 1;
    array_reset(&atoms->substitutes, 0);
    free(order);
}

bool renumber_atoms(System *system, const Comm *comm, Ordering ordering) {
    TermLists lists;
    TRY(roll_call(system, comm));
    TRY(bonding_list_whole_terms(system, comm, &lists));
    assign_ids(system, ordering);
    bool ok = bonding_connect(system, comm, &lists);
    term_lists_release(&lists);
    return ok;
}

/* The molecules of a group, on rank 0. */
typedef struct {
    const int64_t *id;
    int *leader;  /* by atom: the one of its molecule with the lowest ID; -1 outside the group */
    bool *bonded; /* by atom: whether it has a bond, even to an atom outside the group */
} Fragments;

/* With path halving (Tarjan and van Leeuwen, J. ACM 31, 245, 1984). */
static int find_leader(int *leader, int i) {
    for (; leader[i] != i; i = leader[i])
        leader[i] = leader[leader[i]];
    return i;
}

static void join_by_bond(Fragments *fragments, const int *ends) {
    int *leader = fragments->leader;
    fragments->bonded[ends[0]] = fragments->bonded[ends[1]] = true;
    if (leader[ends[0]] < 0 || leader[ends[1]] < 0)
        return;
    int a = find_leader(leader, ends[0]), b = find_leader(leader, ends[1]);
    leader[a] = leader[b] = fragments->id[a] < fragments->id[b] ? a : b;
}

static bool fragments_find(Fragments *fragments, System *system, const Comm *comm,
                           GroupMask group) {
    Atoms *atoms = &system->atoms;
    TermLists lists;
    TRY(bonding_collect_atoms(system, comm));
    TRY(bonding_list_whole_terms(system, comm, &lists));
    const GroupMask *groups = array_read(&atoms->groups, HOST);
    *fragments =
        (Fragments){array_read(&atoms->id, HOST), memory_zeroed((size_t)atoms->count, sizeof(int)),
                    memory_zeroed((size_t)atoms->count, sizeof(bool))};
    for (int i = 0; i < atoms->count; i++)
        fragments->leader[i] = groups[i] & group ? i : -1;
    for (int b = 0; b < lists.count[BONDS]; b++)
        join_by_bond(fragments, lists.at[BONDS][b].atom);
    for (int i = 0; i < atoms->count; i++)
        if (groups[i] & group)
            fragments->leader[i] = find_leader(fragments->leader, i);
    term_lists_release(&lists);
    return true;
}

static void fragments_release(Fragments *fragments, System *system, const Comm *comm) {
    free(fragments->leader);
    free(fragments->bonded);
    bonding_deal_atoms(system, comm);
}

bool renumber_molecules(System *system, const Comm *comm, GroupMask group, MoleculeNumbering how,
                        int64_t *count) {
    Atoms *atoms = &system->atoms;
    Fragments fragments;
    TRY(fragments_find(&fragments, system, comm, group));
    int64_t *molecule = array_modify(&atoms->molecule, HOST), offset = 0, found = 0;
    for (int i = 0; i < atoms->count; i++)
        if (fragments.leader[i] < 0 && molecule[i] > offset)
            offset = molecule[i];
    offset = how.offset < 0 ? offset : how.offset;
    Keyed *by_id = keyed_by_id(atoms);
    for (int k = 0; k < atoms->count; k++) {
        int i = by_id[k].index, leader = fragments.leader[i];
        if (leader < 0)
            continue;
        bool counts = leader == i && (fragments.bonded[i] || how.counts_singles);
        found += counts;
        if (counts)
            molecule[i] = how.compresses ? offset + found : by_id[k].key;
        else
            molecule[i] = leader == i ? 0 : molecule[leader];
    }
    free(by_id);
    fragments_release(&fragments, system, comm);
    *count = comm_sum_int64(comm, found);
    return true;
}

bool renumber_images(System *system, const Comm *comm, GroupMask group) {
    Atoms *atoms = &system->atoms;
    Fragments fragments;
    TRY(fragments_find(&fragments, system, comm, group));
    ivec3 *image = array_modify(&atoms->image, HOST);
    Bounds *range = memory_resize(NULL, (size_t)atoms->count, sizeof *range);
    for (int i = 0; i < atoms->count; i++)
        range[i] = bounds_empty();
    for (int i = 0; i < atoms->count; i++)
        if (fragments.leader[i] >= 0)
            bounds_include(&range[fragments.leader[i]], vec3_from(image[i]));
    for (int i = 0; i < atoms->count; i++)
        for (int axis = 0; axis < 3 && fragments.leader[i] >= 0; axis++) {
            const Bounds *own = &range[fragments.leader[i]];
            image[i].at[axis] -= (int)floor((own->lo.at[axis] + own->hi.at[axis]) / 2);
        }
    free(range);
    fragments_release(&fragments, system, comm);
    return true;
}
