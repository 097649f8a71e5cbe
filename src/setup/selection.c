#include "setup/selection.h"

#include "base/memory.h"
#include "setup/cell.h"

static bool is_listed(const Selection *selection, int64_t value) {
    for (int i = 0; i < selection->sequence_count; i++) {
        Sequence s = selection->sequences[i];
        if (value >= s.first && value <= s.last && (value - s.first) % s.stride == 0)
            return true;
    }
    return false;
}

/* The one property that the selection looks at. */
static Array *criterion(Atoms *atoms, const Selection *selection) {
    Array *arrays[] = {[BY_TYPE] = &atoms->type,
                       [BY_ID] = &atoms->id,
                       [BY_MOLECULE] = &atoms->molecule,
                       [BY_GROUP] = &atoms->groups,
                       [BY_REGION] = &atoms->position};
    return arrays[selection->by];
}

static bool is_selected(const Selection *selection, const Cell *cell, const void *values, int i) {
    switch (selection->by) {
    case BY_TYPE:
        return is_listed(selection, ((const int *)values)[i]);
    case BY_ID:
    case BY_MOLECULE:
        return is_listed(selection, ((const int64_t *)values)[i]);
    case BY_GROUP:
        return ((const GroupMask *)values)[i] & selection->group;
    default:
        return cell_in_region(cell, selection->region, ((const vec3 *)values)[i]);
    }
}

Picked selection_pick(System *system, const Selection *selection) {
    Atoms *atoms = &system->atoms;
    const void *values = array_read(criterion(atoms, selection), HOST);
    Cell cell = cell_of(system_box(system, HOST));
    Picked picked = {.index = memory_resize(NULL, (size_t)atoms->count, sizeof(int))};
    for (int i = 0; i < atoms->count; i++)
        if (is_selected(selection, &cell, values, i))
            picked.index[picked.count++] = i;
    return picked;
}

int64_t selection_add_to_group(System *system, const Comm *comm, const Selection *selection,
                               GroupMask group) {
    Picked picked = selection_pick(system, selection);
    GroupMask *groups = array_modify(&system->atoms.groups, HOST);
    for (int p = 0; p < picked.count; p++)
        groups[picked.index[p]] |= group;
    free(picked.index);
    int64_t members = 0;
    for (int i = 0; i < system->atoms.count; i++)
        members += (groups[i] & group) != 0;
    return comm_sum_int64(comm, members);
}
