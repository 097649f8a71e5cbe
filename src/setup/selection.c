#include "setup/selection.h"

#include "base/memory.h"
#include "base/philox.h"
#include "comm/confine.h"
#include "setup/bonding.h"
#include "setup/cell.h"
#include "setup/gather.h"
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
    int *marks = memory_zeroed((size_t)atoms->count, sizeof *marks), count = 0, total = 0;
    Keyed *mine = memory_zeroed((size_t)picked->count, sizeof *mine);
    for (int p = 0; p < picked->count; p++) {
        int i = picked->index[p];
        marks[i] = true;
        if (molecule[i] != 0 && (count == 0 || mine[count - 1].key != molecule[i]))
            mine[count++].key = molecule[i];
    }
    Keyed *all = gather_everywhere(comm, mine, count, sizeof *mine, &total);
    keyed_sort(all, total);
    for (int i = 0; i < atoms->count; i++)
        marks[i] |= keyed_find(all, total, molecule[i]) >= 0;
    free(picked->index);
    *picked = picked_from_marks(marks, atoms);
    free(all);
    free(mine);
    free(marks);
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

/* Makes `marks` a column of the atoms. */
static bool attach_marks(Picked picked, Atoms *atoms, Array *marks) {
    TRY(atoms_check_room(atoms, 1));
    atoms_attach(atoms, marks);
    int *mark = array_zero(marks, HOST);
    for (int p = 0; p < picked.count; p++)
        mark[picked.index[p]] = true;
    return true;
}

bool picked_line_up(Picked picked, System *system, const Comm *comm, Array *marks) {
    TRY(attach_marks(picked, &system->atoms, marks));
    bool ok = roll_call(system, comm);
    atoms_detach(&system->atoms, marks);
    return ok;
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

bool picked_retype_terms(Picked *picked, System *system, const Comm *comm, int kind, int type,
                         int64_t *count) {
    Array marks = ARRAY_OF(int, "picked");
    TermLists lists = {0};
    TRY(attach_marks(*picked, &system->atoms, &marks));
    bool ok = bonding_collect_atoms(system, comm) && bonding_list_whole_terms(system, comm, &lists);
    *count = retype_marked(lists.at[kind], lists.count[kind], kind, type, array_read(&marks, HOST));
    ok = ok && bonding_connect(system, comm, &lists);
    free(picked->index);
    *picked = picked_from_marks(array_read(&marks, HOST), &system->atoms);
    atoms_detach(&system->atoms, &marks);
    array_release(&marks);
    term_lists_release(&lists);
    return ok;
}
