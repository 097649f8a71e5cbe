#include "setup/replicate.h"

#include "base/error.h"
#include "setup/bonding.h"
#include "setup/cell.h"
#include "setup/crossings.h"
#include "setup/room.h"

#include <string.h>

static Box enlarged(Box box, ivec3 copies) {
    vec3 length = box_lengths(&box);
    for (int axis = 0; axis < 3; axis++)
        box.hi.at[axis] = box.lo.at[axis] + copies.at[axis] * length.at[axis];
    box.xy *= copies.y;
    box.xz *= copies.z;
    box.yz *= copies.z;
    cell_open_box(&box);
    return box;
}

/* Term by term, in LAMMPS's order of rounding (see setup/cell.h). */
static vec3 shifted(const Box *box, vec3 position, ivec3 by) {
    vec3 length = box_lengths(box);
    return vec3_of(position.x + by.x * length.x + by.y * box->xy + by.z * box->xz,
                   position.y + by.y * length.y + by.z * box->yz, position.z + by.z * length.z);
}

/* Repeats the first `original` atoms in every column. */
static void repeat_columns(Atoms *atoms, int original) {
    for (int c = 0; c < atoms->column_count; c++) {
        char *items = array_modify(atoms->columns[c], HOST);
        size_t size = atoms->columns[c]->item_size;
#pragma omp parallel for
        for (int first = original; first < atoms->count; first += original)
            memcpy(items + (size_t)first * size, items, (size_t)original * size);
    }
}

/* Copies are stored with k running fastest. */
static void place_copies(Atoms *atoms, int original, ivec3 copies, const Box *old_box,
                         const Box *box, int64_t largest_id, int64_t largest_molecule) {
    Cell cell = cell_of(box);
    int64_t *id = array_modify(&atoms->id, HOST);
    int64_t *molecule = largest_molecule > 0 ? array_modify(&atoms->molecule, HOST) : NULL;
    vec3 *position = array_modify(&atoms->position, HOST);
    ivec3 *image = array_modify(&atoms->image, HOST);
#pragma omp parallel for
    for (int i = 0; i < atoms->count; i++) {
        int copy = i / original;
        ivec3 at =
            ivec3_of(copy / copies.z / copies.y, copy / copies.z % copies.y, copy % copies.z);
        int number = at.x + copies.x * (at.y + copies.y * at.z);
        id[i] += largest_id * number;
        if (molecule && molecule[i] > 0)
            molecule[i] += largest_molecule * number;
        position[i] = shifted(old_box, shifted(old_box, position[i], image[i]), at);
        image[i] = ivec3_of(0, 0, 0);
        cell_wrap(&cell, &position[i], &image[i]);
    }
}

static double count_of(ivec3 copies) {
    return (double)copies.x * copies.y * copies.z;
}

static bool copy_atoms(System *system, const Comm *comm, ivec3 copies) {
    Atoms *atoms = &system->atoms;
    Box old_box = *system_box(system, HOST), box = enlarged(old_box, copies);
    int64_t largest_id = room_largest_id(system, comm);
    int64_t largest_molecule = room_largest_molecule(system, comm);
    if (count_of(copies) * fmax((double)largest_id, (double)largest_molecule) >= (double)INT64_MAX)
        return FAIL("the atom IDs of the copies would not fit in 63 bits");

    int original = atoms->count;
    TRY(room_append(system, comm, (int64_t)((count_of(copies) - 1) * original)));
    if (original > 0) {
        repeat_columns(atoms, original);
        place_copies(atoms, original, copies, &old_box, &box, largest_id, largest_molecule);
    }
    *system_modify_box(system, HOST) = box;
    return true;
}

/* Patterns hold offsets, so the copies of whole molecules keep theirs. */
static bool copy_whole_molecules(System *system, const Comm *comm, ivec3 copies) {
    bonding_deal_atoms(system, comm);
    for (int kind = 0; kind < TERM_KINDS; kind++)
        system->topology.total[kind] *= (int64_t)count_of(copies);
    return copy_atoms(system, comm, copies);
}

bool replicate(System *system, const Comm *comm, Log *log, ivec3 copies, bool ignores_images) {
    if (system_box(system, HOST)->dimension == 2 && copies.z != 1)
        return FAIL("in two dimensions there can be only 1 copy along z");
    TRY(room_check(comm, count_of(copies) * (double)system->atoms.total));
    if (ignores_images)
        array_zero(&system->atoms.image, HOST);
    if (!topology_has_terms(&system->topology))
        return copy_atoms(system, comm, copies);

    Crossings crossings;
    TRY(bonding_collect_atoms(system, comm));
    bool ok = comm_agree(comm, crossings_trace(&crossings, system, copies, !ignores_images));
    if (ok && crossings.repaired > 0)
        log_warn(log, "the image flags of %d atoms disagreed with their bonds, and were rebuilt",
                 crossings.repaired);
    if (ok && comm_max_int64(comm, crossings.wraps_around))
        ok = copy_atoms(system, comm, copies) && bonding_connect(system, comm, &crossings.terms);
    else if (ok)
        ok = copy_whole_molecules(system, comm, copies);
    term_lists_release(&crossings.terms);
    return ok;
}
