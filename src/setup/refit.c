#include "setup/refit.h"

#include "base/error.h"
#include "comm/confine.h"
#include "setup/cell.h"

#include <inttypes.h>

void refit_remap(Atoms *atoms, GroupMask group, const Box *from, const Box *to) {
    const GroupMask *groups = array_read(&atoms->groups, HOST);
    vec3 *position = array_modify(&atoms->position, HOST);
    matrix3 inverse_edges = bounds_inverse_edges(from);
#pragma omp parallel for
    for (int i = 0; i < atoms->count; i++)
        if (groups[i] & group)
            position[i] = box_from_fractional(
                to, matrix3_apply(&inverse_edges, vec3_sub(position[i], from->lo)));
}

bool refit_clear_images(System *system, const Comm *comm) {
    const Box *box = system_box(system, HOST);
    ivec3 *image = array_modify(&system->atoms.image, HOST);
    bool cleared = false;
    for (int axis = 0; axis < 3; axis++)
        for (int i = 0; i < system->atoms.count && !box_is_periodic(box, axis); i++) {
            cleared |= image[i].at[axis] != 0;
            image[i].at[axis] = 0;
        }
    return comm_max_int64(comm, cleared);
}

static bool wrap_atoms(System *system) {
    Atoms *atoms = &system->atoms;
    Cell cell = cell_of(system_box(system, HOST));
    vec3 *position = array_modify(&atoms->position, HOST);
    ivec3 *image = array_modify(&atoms->image, HOST);
    for (int i = 0; i < atoms->count; i++) {
        if (!(vec3_norm(box_to_fractional(cell.box, position[i])) < FARTHEST_IMAGE))
            return FAIL("atom %" PRId64 " would be more than %d boxes away",
                        ((const int64_t *)array_read(&atoms->id, HOST))[i], FARTHEST_IMAGE);
        cell_wrap(&cell, &position[i], &image[i]);
    }
    return true;
}

static bool fit_faces(System *system, const Comm *comm) {
    return !box_is_shrink_wrapped(system_box(system, HOST)) ||
           confine_atoms(system, comm, HOST, INFINITY, &(Confinement){0});
}

static bool round_through_fractions(System *system) {
    const Box *box = system_box(system, HOST);
    if (box->triclinic)
        refit_remap(&system->atoms, GROUP_ALL, box, box);
    return true;
}

bool refit_box(System *system, const Comm *comm) {
    return comm_agree(comm, wrap_atoms(system)) && fit_faces(system, comm);
}

bool refit_moved_atoms(System *system, const Comm *comm) {
    return refit_box(system, comm) && round_through_fractions(system);
}

bool refit_new_molecules(System *system, const Comm *comm) {
    return fit_faces(system, comm) && round_through_fractions(system);
}
