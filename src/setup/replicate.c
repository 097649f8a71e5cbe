#include "setup/replicate.h"

#include "base/error.h"
#include "comm/gather.h"
#include "setup/cell.h"
#include "setup/crossings.h"
#include "setup/dealing.h"
#include "setup/room.h"

#include <inttypes.h>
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

/* A rank makes some or all of the copies of the atoms that it holds. */
typedef struct {
    ivec3 copies;
    int64_t first, count; /* of this rank's copies, in the order in which they are stored */
    int64_t largest_id, largest_molecule;
} Plan;

/* Copies are stored with z running fastest. */
static ivec3 copy_at(const Plan *plan, int64_t stored) {
    ivec3 copies = plan->copies;
    int64_t copy = plan->first + stored;
    return ivec3_of((int)(copy / copies.z / copies.y), (int)(copy / copies.z % copies.y),
                    (int)(copy % copies.z));
}

static void place_copies(const Plan *plan, Atoms *atoms, int original, const Box *old_box,
                         const Box *box) {
    Cell cell = cell_of(box);
    int64_t *id = array_modify(&atoms->id, HOST);
    int64_t *molecule = plan->largest_molecule > 0 ? array_modify(&atoms->molecule, HOST) : NULL;
    vec3 *position = array_modify(&atoms->position, HOST);
    ivec3 *image = array_modify(&atoms->image, HOST);
#pragma omp parallel for
    for (int copy = 0; copy < (int)plan->count; copy++) {
        ivec3 at = copy_at(plan, copy);
        int64_t number = at.x + plan->copies.x * (at.y + (int64_t)plan->copies.y * at.z);
        for (int i = copy * original; i < (copy + 1) * original; i++) {
            id[i] += plan->largest_id * number;
            if (molecule && molecule[i] > 0)
                molecule[i] += plan->largest_molecule * number;
            position[i] = shifted(old_box, shifted(old_box, position[i], image[i]), at);
            image[i] = ivec3_of(0, 0, 0);
            cell_wrap(&cell, &position[i], &image[i]);
        }
    }
}

static bool copy_atoms(const Plan *plan, System *system, const Comm *comm) {
    Atoms *atoms = &system->atoms;
    Box old_box = *system_box(system, HOST), box = enlarged(old_box, plan->copies);
    int original = atoms->count;
    TRY(room_append(system, comm, (plan->count - 1) * original));
    atoms->total = comm_sum_int64(comm, atoms->count);
    if (original > 0) {
        repeat_columns(atoms, original);
        place_copies(plan, atoms, original, &old_box, &box);
    }
    *system_modify_box(system, HOST) = box;
    return true;
}

/* A rank makes all copies of its share of the atoms. But if there are fewer atoms than copies, as
 * with a unit cell, it gets all atoms and makes its share of the copies. Returns the ranks that
 * together hold each atom once. */
static const Comm *share_work(Plan *plan, Atoms *atoms, const Comm *comm) {
    int64_t all = plan->count;
    if (comm->size == 1 || atoms->total >= all || all < comm->size) {
        deal_evenly(atoms, comm);
        return comm;
    }
    for (int c = 0; c < atoms->column_count; c++)
        gather_array_everywhere(comm, atoms->columns[c], atoms->count);
    atoms_resize(atoms, (int)atoms->total);
    array_zero(&atoms->force, HOST);
    plan->count = (all + comm->rank) / comm->size;
    plan->first = comm_sum_before(comm, plan->count);
    return comm_alone();
}

/* Patterns hold offsets, so the copies of whole molecules keep theirs. */
static bool copy_whole_molecules(Plan *plan, System *system, const Comm *comm) {
    for (int kind = 0; kind < TERM_KINDS; kind++)
        system->topology.total[kind] *= plan->count;
    share_work(plan, &system->atoms, comm);
    return copy_atoms(plan, system, comm);
}

/* For bonds that wrap around the box, and so come to join neighbouring copies. */
static bool copy_network(Plan *plan, System *system, const Comm *comm) {
    Crossings crossings;
    TRY(crossings_open(&crossings, system, share_work(plan, &system->atoms, comm), plan->copies));
    bool ok = copy_atoms(plan, system, comm);
    Bonding bonding = bonding_of(&system->atoms, comm);
    for (int64_t copy = 0; ok && copy < plan->count; copy++)
        crossings_copy_terms(&crossings, copy_at(plan, copy), plan->largest_id, &bonding);
    crossings_release(&crossings);
    ok = ok && bonding_connect(&bonding, system);
    bonding_release(&bonding);
    return ok;
}

static bool inspect_bonds(System *system, const Comm *comm, Log *log, ivec3 copies,
                          bool repairs_images, bool *wraps_around) {
    Crossings crossings;
    TRY(crossings_open(&crossings, system, comm, copies));
    int64_t repaired = repairs_images ? crossings_repair_images(&crossings, system) : 0;
    if (repaired > 0)
        log_warn(log,
                 "the image flags of %" PRId64
                 " atoms disagreed with their bonds, and were rebuilt",
                 repaired);
    *wraps_around = crossings_tear_bonds(&crossings);
    crossings_release(&crossings);
    return true;
}

bool replicate(System *system, const Comm *comm, Log *log, ivec3 copies, bool ignores_images) {
    if (system_box(system, HOST)->dimension == 2 && copies.z != 1)
        return FAIL("in two dimensions there can be only 1 copy along z");
    double count = (double)copies.x * copies.y * copies.z;
    TRY(room_check(comm, count * (double)system->atoms.total));
    Plan plan = {.copies = copies,
                 .count = system->atoms.total > 0 ? (int64_t)count : 1,
                 .largest_id = room_largest_id(system, comm),
                 .largest_molecule = room_largest_molecule(system, comm)};
    if (count * fmax((double)plan.largest_id, (double)plan.largest_molecule) >= (double)INT64_MAX)
        return FAIL("the atom IDs of the copies would not fit in 63 bits");
    if (ignores_images)
        array_zero(&system->atoms.image, HOST);
    bool wraps_around = false;
    TRY(!topology_has_terms(&system->topology) ||
        inspect_bonds(system, comm, log, copies, !ignores_images, &wraps_around));
    return (wraps_around ? copy_network : copy_whole_molecules)(&plan, system, comm);
}
