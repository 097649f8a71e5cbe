#include "setup/selection.h"

#include "base/memory.h"
#include "base/philox.h"
#include "comm/confine.h"
#include "comm/keepers.h"
#include "setup/bonding.h"
#include "setup/cell.h"
#include "setup/roll.h"

static bool is_listed(const Selection *selection, int64_t value) {
    for (int i = 0; i < selection->sequence_count; i++) {
        Sequence s = selection->sequences[i];
        if (value >= s.first && value <= s.last && (value - s.first) % s.stride == 0)
            return true;
    }
    return false;
}

/* The one property that the selection looks at. */
static const void *criterion(Atoms *atoms, const Selection *selection) {
    Array *arrays[] = {[BY_TYPE] = &atoms->type,         [BY_ID] = &atoms->id,
                       [BY_MOLECULE] = &atoms->molecule, [BY_GROUP] = &atoms->groups,
                       [BY_REGION] = &atoms->position,   [BY_ESCAPE] = &atoms->position};
    return selection->by == BY_VALUE ? selection->values : array_read(arrays[selection->by], HOST);
}

static bool is_in_groups(const Selection *selection, GroupMask groups) {
    return groups & selection->group && !(~groups & selection->required) &&
           !(groups & selection->barred);
}

static bool is_selected(const Selection *selection, const Box *box, const void *values, int i) {
    switch (selection->by) {
    case BY_TYPE:
        return is_listed(selection, ((const int *)values)[i]);
    case BY_ID:
    case BY_MOLECULE:
        return is_listed(selection, ((const int64_t *)values)[i]);
    case BY_GROUP:
        return is_in_groups(selection, ((const GroupMask *)values)[i]);
    case BY_VALUE:
        return ((const double *)values)[i] != 0;
    case BY_ESCAPE:
        return is_past_fixed_face(box, box_to_fractional(box, ((const vec3 *)values)[i]));
    default:
        return true;
    }
}

static Picked room_for_all(const Atoms *atoms) {
    return (Picked){.index = memory_resize(NULL, (size_t)atoms->count, sizeof(int))};
}

Picked selection_pick(System *system, const Selection *selection) {
    Atoms *atoms = &system->atoms;
    const void *values = criterion(atoms, selection);
    const vec3 *position = selection->region ? array_read(&atoms->position, HOST) : NULL;
    Cell cell = cell_of(system_box(system, HOST));
    Picked picked = room_for_all(atoms);
    for (int i = 0; i < atoms->count; i++)
        if (is_selected(selection, cell.box, values, i) &&
            (!position || cell_in_region(&cell, selection->region, position[i])))
            picked.index[picked.count++] = i;
    return picked;
}

Picked picked_from_marks(const int *marks, const Atoms *atoms) {
    Picked picked = room_for_all(atoms);
    for (int i = 0; i < atoms->count; i++)
        if (marks[i])
            picked.index[picked.count++] = i;
    return picked;
}

int64_t picked_join_group(Picked picked, Atoms *atoms, const Comm *comm, GroupMask group) {
    GroupMask *groups = array_modify(&atoms->groups, HOST);
    for (int p = 0; p < picked.count; p++)
        groups[picked.index[p]] |= group;
    int64_t members = 0;
    for (int i = 0; i < atoms->count; i++)
        members += (groups[i] & group) != 0;
    return comm_sum_int64(comm, members);
}

void picked_add_molecules(Picked *picked, Atoms *atoms, const Comm *comm) {
    const int64_t *molecule = array_read(&atoms->molecule, HOST);
    int64_t *keys = memory_resize(NULL, (size_t)atoms->count, sizeof *keys);
    int64_t *marks = memory_zeroed((size_t)atoms->count, sizeof *marks);
    const int64_t *id = array_read(&atoms->id, HOST);
    for (int i = 0; i < atoms->count; i++)
        keys[i] = molecule[i] != 0 ? molecule[i] : -id[i]; /* which no other atom shares */
    for (int p = 0; p < picked->count; p++)
        marks[picked->index[p]] = true;
    keepers_pool(comm, POOL_MAX, keys, marks, atoms->count);
    free(picked->index);
    *picked = room_for_all(atoms);
    for (int i = 0; i < atoms->count; i++)
        if (marks[i])
            picked->index[picked->count++] = i;
    free(marks);
    free(keys);
}

/* 63 random bits, so that no two atoms draw the same in practice. */
static int64_t lot_of(int seed, int64_t id) {
    vec3 drawn = philox_centred((uint32_t)seed, id, -1);
    return (int64_t)((drawn.x + 0.5) * 0x1p31) << 32 | (int64_t)((drawn.y + 0.5) * 0x1p32);
}

/* The lowest lots win. The highest bound that lets no more than `count` do so is found bit by bit.
 */
void picked_draw(Picked *picked, Atoms *atoms, const Comm *comm, int64_t count, int seed) {
    const int64_t *id = array_read(&atoms->id, HOST);
    int64_t *lot = memory_resize(NULL, (size_t)picked->count, sizeof *lot), bound = 0;
    for (int p = 0; p < picked->count; p++)
        lot[p] = lot_of(seed, id[picked->index[p]]);
    for (int64_t bit = INT64_C(1) << 62, winners = 0; bit > 0 && winners != count; bit /= 2) {
        winners = 0;
        for (int p = 0; p < picked->count; p++)
            winners += lot[p] < bound + bit;
        winners = comm_sum_int64(comm, winners);
        bound += winners <= count ? bit : 0;
    }
    int kept = 0;
    for (int p = 0; p < picked->count; p++)
        if (lot[p] < bound)
            picked->index[kept++] = picked->index[p];
    picked->count = kept;
    free(lot);
}

static void mark(Picked picked, int *marks) {
    for (int p = 0; p < picked.count; p++)
        marks[picked.index[p]] = true;
}

bool picked_line_up(Picked picked, System *system, const Comm *comm, Array *marks) {
    Atoms *atoms = &system->atoms;
    TRY(atoms_check_room(atoms, 1));
    atoms_attach(atoms, marks);
    mark(picked, array_zero(marks, HOST));
    roll_call(atoms, comm);
    atoms_detach(atoms, marks);
    return true;
}

static int retype_marked(ListedTerm *terms, int count, int kind, int type, const int *marks) {
    int changed = 0;
    for (int t = 0; t < count; t++) {
        bool within = true;
        for (int k = 0; k < term_atom_count(kind); k++)
            within &= marks[terms[t].atom[k]] != 0;
        terms[t].type = within ? type : terms[t].type;
        changed += within;
    }
    return changed;
}

bool picked_retype_terms(Picked picked, System *system, const Comm *comm, int kind, int type,
                         int64_t *count) {
    Bonding bonding;
    TRY(bonding_list_whole(&bonding, system, comm));
    int *own = memory_zeroed((size_t)system->atoms.count, sizeof *own);
    mark(picked, own);
    int *marks = roster_fetch(&bonding.roster, own, sizeof *own);
    *count = retype_marked(bonding.terms.at[kind], bonding.terms.count[kind], kind, type, marks);
    free(marks);
    free(own);
    bool ok = bonding_connect(&bonding, system);
    bonding_release(&bonding);
    return ok;
}
