#include "setup/renumber.h"

#include "base/memory.h"
#include "comm/keepers.h"
#include "comm/ordering.h"
#include "setup/fragments.h"
#include "setup/roll.h"
#include "system/bounds.h"

enum { ATOMS_PER_BIN = 10, WORDS_IN_SPACE = 4, MOST_BINS = 1 << 21 /* along an axis */ };
/* Of the bounds' length, first below and then above. With it the bins are those of LAMMPS, and a
 * lattice's middle plane lies on no edge of one. */
static const double MARGIN = 1e-4;

/* Those of the atoms of all ranks, with a length along each axis and a margin. */
static Bounds bounds_of_atoms(Atoms *atoms, const Comm *comm) {
    const vec3 *position = array_read(&atoms->position, HOST);
    Bounds bounds = bounds_empty();
    for (int i = 0; i < atoms->count; i++)
        bounds_include(&bounds, position[i]);
    vec3 depth = vec3_scale(-1, bounds.lo);
    comm_max(comm, depth.at, 3);
    comm_max(comm, bounds.hi.at, 3);
    bounds.lo = vec3_scale(-1, depth);
    for (int axis = 0; axis < 3; axis++)
        if (!(bounds.hi.at[axis] > bounds.lo.at[axis]))
            bounds.hi.at[axis] = bounds.lo.at[axis] + 1;
    bounds.lo = vec3_add_scaled(bounds.lo, -MARGIN, vec3_sub(bounds.hi, bounds.lo));
    bounds.hi = vec3_add_scaled(bounds.hi, MARGIN, vec3_sub(bounds.hi, bounds.lo));
    return bounds;
}

/* By bins of about equal sides over the atoms' bounds, x fastest; within a bin by x, y and z. */
static int64_t *places_in_space(System *system, const Comm *comm) {
    Atoms *atoms = &system->atoms;
    int dimension = system_box(system, HOST)->dimension;
    const vec3 *position = array_read(&atoms->position, HOST);
    Bounds bounds = bounds_of_atoms(atoms, comm);
    double wanted = floor((double)atoms->total / ATOMS_PER_BIN) + 1;
    double side = pow(bounds_volume(bounds, dimension) / wanted, 1.0 / dimension);
    uint64_t(*keys)[WORDS_IN_SPACE] = memory_zeroed((size_t)atoms->count, sizeof *keys);
    for (int i = 0; i < atoms->count; i++)
        for (int axis = dimension - 1; axis >= 0; axis--) {
            double length = bounds.hi.at[axis] - bounds.lo.at[axis];
            double bins = fmin(floor(length / side) + 1, MOST_BINS);
            double bin = (position[i].at[axis] - bounds.lo.at[axis]) * (bins / length);
            keys[i][0] = keys[i][0] * (uint64_t)bins + (uint64_t)fmin(bin, bins - 1);
            keys[i][1 + axis] = ordering_word_of(position[i].at[axis]);
        }
    int64_t *places =
        ordering_places(comm, (SortKeys){(uint64_t *)keys, WORDS_IN_SPACE, atoms->count});
    free(keys);
    return places;
}

/* The atoms are in the order of the roll. */
static void assign_ids(System *system, const Comm *comm, Ordering ordering) {
    Atoms *atoms = &system->atoms;
    int64_t *id = array_modify(&atoms->id, HOST), *places = NULL;
    int64_t first = comm_sum_before(comm, atoms->count);
    if (ordering == ORDER_OF_IDS)
        places = ordering_places(comm, sort_keys_of_ids(id, atoms->count));
    if (ordering == ORDER_IN_SPACE)
        places = places_in_space(system, comm);
    for (int i = 0; i < atoms->count; i++)
        id[i] = 1 + (places ? places[i] : first + i);
    array_reset(&atoms->substitutes, 0);
    free(places);
}

bool renumber_atoms(System *system, const Comm *comm, Ordering ordering) {
    Bonding bonding;
    roll_call(&system->atoms, comm);
    if (!topology_has_terms(&system->topology)) {
        assign_ids(system, comm, ordering);
        return true;
    }
    TRY(bonding_list_whole(&bonding, system, comm));
    assign_ids(system, comm, ordering);
    IdTable *known = &bonding.roster.atoms;
    int64_t *id = roster_fetch(&bonding.roster, array_read(&system->atoms.id, HOST), sizeof *id);
    IdTable renamed = id_table_of(id, known->count);
    id_table_release(known);
    *known = renamed;
    free(id);
    bool ok = bonding_connect(&bonding, system);
    bonding_release(&bonding);
    return ok;
}

/* As fragments_find_leaders. */
static bool find_leaders(System *system, const Comm *comm, GroupMask group, int64_t **leaders) {
    Bonding bonding;
    TRY(bonding_list_whole(&bonding, system, comm));
    *leaders = fragments_find_leaders(&bonding, &system->atoms, group);
    bonding_release(&bonding);
    return true;
}

/* Replaces each of the IDs that is not 0 by `offset` plus its number in their order, from 1. */
static void compress(const Comm *comm, int64_t *ids, int count, int64_t offset) {
    int64_t *used = memory_resize(NULL, (size_t)count, sizeof *used);
    int used_count = 0;
    for (int i = 0; i < count; i++)
        if (ids[i] != 0)
            used[used_count++] = ids[i];
    int64_t *places = ordering_places(comm, sort_keys_of_ids(used, used_count));
    for (int i = 0, k = 0; i < count; i++)
        if (ids[i] != 0)
            ids[i] = offset + 1 + places[k++];
    free(places);
    free(used);
}

bool renumber_molecules(System *system, const Comm *comm, GroupMask group, MoleculeNumbering how,
                        int64_t *count) {
    Atoms *atoms = &system->atoms;
    int64_t *leaders = NULL, largest_outside = 0, found = 0;
    TRY(find_leaders(system, comm, group, &leaders));
    TopologyView view = topology_view(system, HOST);
    int64_t *molecule = array_modify(&atoms->molecule, HOST);
    int64_t *numbers = memory_zeroed((size_t)atoms->count, sizeof *numbers);
    for (int i = 0; i < atoms->count; i++) {
        bool counts = how.counts_singles || pattern_of(&view, i)->partners.count > 0;
        numbers[i] = counts && leaders[i] == view.id[i] ? leaders[i] : 0;
        found += numbers[i] != 0;
        if (leaders[i] == 0 && molecule[i] > largest_outside)
            largest_outside = molecule[i];
    }
    if (how.compresses)
        compress(comm, numbers, atoms->count,
                 how.offset < 0 ? comm_max_int64(comm, largest_outside) : how.offset);
    keepers_pool(comm, POOL_MAX, leaders, numbers, atoms->count);
    for (int i = 0; i < atoms->count; i++)
        molecule[i] = leaders[i] != 0 ? numbers[i] : molecule[i];
    free(numbers);
    free(leaders);
    *count = comm_sum_int64(comm, found);
    return true;
}

bool renumber_images(System *system, const Comm *comm, GroupMask group) {
    Atoms *atoms = &system->atoms;
    int64_t *leaders = NULL;
    TRY(find_leaders(system, comm, group, &leaders));
    ivec3 *image = array_modify(&atoms->image, HOST);
    int64_t *low = memory_resize(NULL, (size_t)atoms->count, 2 * sizeof *low);
    int64_t *high = low + atoms->count;
    for (int axis = 0; axis < 3; axis++) {
        for (int i = 0; i < atoms->count; i++)
            low[i] = high[i] = image[i].at[axis];
        keepers_pool(comm, POOL_MIN, leaders, low, atoms->count);
        keepers_pool(comm, POOL_MAX, leaders, high, atoms->count);
        for (int i = 0; i < atoms->count; i++)
            if (leaders[i] != 0)
                image[i].at[axis] -= (int)floor((double)(low[i] + high[i]) / 2);
    }
    free(low);
    free(leaders);
    return true;
}
