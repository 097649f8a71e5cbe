#include "setup/create_atoms.h"

#include "base/memory.h"
#include "base/park_miller.h"
#include "setup/cell.h"
#include "setup/room.h"

enum { SCATTER_DISCARDED = 30 };

/* `before` is how many atoms come before this rank's in the numbering. */
static bool append(System *system, const Comm *comm, int type, const vec3 *positions, int count,
                   int64_t before) {
    Atoms *atoms = &system->atoms;
    int first = atoms->count;
    int64_t first_id = room_largest_id(system, comm) + 1 + before;
    TRY(room_append(system, comm, count));
    int64_t *ids = array_modify(&atoms->id, HOST);
    int *types = array_modify(&atoms->type, HOST);
    vec3 *position = array_modify(&atoms->position, HOST);
    for (int i = 0; i < count; i++) {
        ids[first + i] = first_id + i;
        types[first + i] = type;
        position[first + i] = positions[i];
    }
    return true;
}

bool create_atom_at(System *system, const Comm *comm, int type, vec3 position, bool remap) {
    const Box *box = system_box(system, HOST);
    if (box->dimension == 2 && position.z != 0)
        return FAIL("in two dimensions z must be 0");
    if (remap && !(vec3_norm(box_to_fractional(box, position)) < FARTHEST_IMAGE))
        return FAIL("the position is more than %d boxes away", FARTHEST_IMAGE);
    Cell cell = cell_of(box);
    ivec3 image = ivec3_of(0, 0, 0);
    if (remap)
        cell_wrap(&cell, &position, &image);
    bool mine = comm->rank == system->atoms.total % comm->size && cell_contains(&cell, position);
    return append(system, comm, type, &position, mine, 0);
}

static bool draw_position(const Scatter *scatter, const Cell *cell, Bounds bounds,
                          ParkMiller *random, vec3 *position) {
    vec3 size = vec3_sub(bounds.hi, bounds.lo);
    for (int try = 0; try < scatter->most_tries; try++) {
        for (int axis = 0; axis < 3; axis++)
            position->at[axis] = bounds.lo.at[axis] + park_miller_uniform(random) * size.at[axis];
        if (cell->box->dimension == 2)
            position->z = 0;
        if (cell_contains(cell, *position) &&
            (!scatter->region || cell_in_region(cell, scatter->region, *position)))
            return true;
    }
    return false;
}

/* There is one stream of numbers, so a rank draws the atoms of the ranks before it too. */
bool create_atoms_at_random(System *system, const Comm *comm, const Scatter *scatter) {
    TRY(room_check(comm, (double)system->atoms.total + (double)scatter->count));
    const Box *box = system_box(system, HOST);
    Cell cell = cell_of(box);
    Bounds bounds = bounds_of_box(box);
    if (scatter->region)
        bounds = region_clip(scatter->region, bounds);
    for (int axis = 0; axis < 3; axis++)
        if (bounds.lo.at[axis] > bounds.hi.at[axis])
            return FAIL("the region lies outside the box");

    int64_t first = scatter->count * comm->rank / comm->size;
    int64_t end = scatter->count * (comm->rank + 1) / comm->size, before = 0;
    vec3 *positions = memory_zeroed((size_t)(end - first), sizeof *positions), other;
    ParkMiller random = park_miller_start(scatter->seed, SCATTER_DISCARDED);
    for (int64_t i = 0; i < first; i++)
        before += draw_position(scatter, &cell, bounds, &random, &other);
    int count = 0;
    for (int64_t i = first; i < end; i++)
        count += draw_position(scatter, &cell, bounds, &random, &positions[count]);
    bool ok = append(system, comm, scatter->type, positions, count, before);
    free(positions);
    return ok;
}
