#include "setup/create_atoms.h"

#include "base/memory.h"
#include "base/park_miller.h"
#include "comm/gather.h"
#include "setup/cell.h"
#include "setup/crowd.h"
#include "setup/room.h"
#include "setup/selection.h"

#include <inttypes.h>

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

static bool sieve_admits(Sieve sieve, vec3 position, bool *admitted) {
    *admitted = true;
    return !sieve.admits || sieve.admits(sieve.context, position, admitted);
}

/* Picks those of one rank's atoms, from `first` on, that pass. All ranks try each, since formulas
 * are collective. */
static bool sift_rank(Atoms *atoms, const Comm *comm, int rank, Sieve sieve, int first,
                      Picked *picked) {
    const vec3 *position = array_read(&atoms->position, HOST);
    int count = comm->rank == rank ? atoms->count - first : 0;
    vec3 *sites = gather_everywhere(comm, position + first, count, sizeof *sites, &count);
    bool ok = true, admitted = true;
    for (int k = 0; ok && k < count; k++) {
        ok = sieve_admits(sieve, sites[k], &admitted);
        if (admitted && comm->rank == rank)
            picked->index[picked->count++] = first + k;
    }
    free(sites);
    return ok;
}

static bool sift(Atoms *atoms, const Comm *comm, Sieve sieve, int first, Picked *picked) {
    for (int rank = 0; sieve.admits && rank < comm->size; rank++)
        TRY(sift_rank(atoms, comm, rank, sieve, first, picked));
    for (int i = first; !sieve.admits && i < atoms->count; i++)
        picked->index[picked->count++] = i;
    return true;
}

static bool draw_subset(Atoms *atoms, const Comm *comm, const Thinning *thinning, Picked *picked) {
    int64_t sites = comm_sum_int64(comm, picked->count), count = thinning->count;
    if (count > sites)
        return FAIL("a subset of %" PRId64 " is more than the %" PRId64 " sites", count, sites);
    picked_draw(picked, atoms, comm, count < 0 ? (int64_t)(thinning->ratio * (double)sites) : count,
                thinning->seed);
    return true;
}

/* New atoms differ only in position, type and ID. After a failure none is left. */
bool create_atoms_thin(System *system, const Comm *comm, const Thinning *thinning, int first,
                       int64_t first_id) {
    Atoms *atoms = &system->atoms;
    if (!thinning->sieve.admits && !thinning->seed)
        return true;
    Picked kept = {.index = memory_resize(NULL, (size_t)(atoms->count - first), sizeof(int))};
    bool ok = sift(atoms, comm, thinning->sieve, first, &kept) &&
              (!thinning->seed || draw_subset(atoms, comm, thinning, &kept));
    int count = ok ? kept.count : 0;
    first_id += comm_sum_before(comm, count);
    int64_t *id = array_modify(&atoms->id, HOST);
    int *type = array_modify(&atoms->type, HOST);
    vec3 *position = array_modify(&atoms->position, HOST);
    for (int k = 0; k < count; k++) {
        id[first + k] = first_id + k;
        type[first + k] = type[kept.index[k]];
        position[first + k] = position[kept.index[k]];
    }
    atoms_resize(atoms, first + count);
    atoms->total = comm_sum_int64(comm, atoms->count);
    free(kept.index);
    return ok;
}

typedef struct {
    const Scatter *scatter;
    Cell cell;
    Bounds bounds;
    ParkMiller random;
    /* If there is a clearance: */
    Crowd crowd;
    Ranmar turning;
    vec3 centre; /* of the molecule */
    /* The latest try. */
    vec3 position;
    Rotation turn;
} Sower;

static int atoms_per_copy(const Scatter *scatter) {
    return scatter->stamp ? scatter->stamp->molecule->atom_count : 1;
}

static vec3 atom_of_copy(const Sower *sower, int k) {
    const Stamp *stamp = sower->scatter->stamp;
    if (!stamp)
        return sower->position;
    vec3 arm = vec3_sub(stamp->molecule->atoms[k].position, sower->centre);
    return vec3_add(sower->position, rotation_apply(sower->turn, arm));
}

/* Whether there is room for the latest try. If so, it takes that room. */
static bool claim_room(Sower *sower) {
    const Scatter *scatter = sower->scatter;
    if (scatter->stamp)
        sower->turn =
            molecule_next_turn(scatter->stamp, sower->cell.box->dimension, &sower->turning);
    for (int k = 0; k < atoms_per_copy(scatter); k++)
        if (crowd_has_near(&sower->crowd, atom_of_copy(sower, k), NULL, NULL))
            return false;
    for (int k = 0; k < atoms_per_copy(scatter); k++)
        crowd_add(&sower->crowd, atom_of_copy(sower, k));
    return true;
}

static bool find_place(Sower *sower, bool *found) {
    const Scatter *scatter = sower->scatter;
    vec3 lo = sower->bounds.lo, size = vec3_sub(sower->bounds.hi, lo), *position = &sower->position;
    *found = false;
    for (int try = 0; try < scatter->most_tries && !*found; try++) {
        for (int axis = 0; axis < 3; axis++)
            position->at[axis] = lo.at[axis] + park_miller_uniform(&sower->random) * size.at[axis];
        if (sower->cell.box->dimension == 2)
            position->z = 0;
        if (!cell_contains(&sower->cell, *position) ||
            (scatter->region && !cell_in_region(&sower->cell, scatter->region, *position)))
            continue;
        TRY(sieve_admits(scatter->sieve, *position, found));
        *found = *found && (scatter->clearance == 0 || claim_room(sower));
    }
    return true;
}

/* Every rank gets all atoms so far. */
static bool open_crowd(Sower *sower, System *system, const Comm *comm) {
    const Scatter *scatter = sower->scatter;
    Atoms *atoms = &system->atoms;
    double capacity = (double)atoms->total + (double)scatter->count * atoms_per_copy(scatter);
    TRY(room_check(comm, capacity * comm->size));
    TRY(crowd_open(&sower->crowd, sower->cell.box, scatter->clearance, (int)capacity));
    int total = 0;
    vec3 *all = gather_everywhere(comm, array_read(&atoms->position, HOST), atoms->count,
                                  sizeof *all, &total);
    for (int i = 0; i < total; i++)
        crowd_add(&sower->crowd, all[i]);
    free(all);
    if (scatter->stamp) {
        sower->turning = ranmar_start(scatter->stamp->seed);
        sower->centre = molecule_centre(scatter->stamp->molecule);
    }
    return true;
}

/* There is one stream of numbers, so a rank draws the atoms of the ranks before it too; and those
 * after it, if a sieve needs all ranks. */
static bool sow(Sower *sower, Scatter *scatter, System *system, const Comm *comm) {
    int64_t first = scatter->count * comm->rank / comm->size;
    int64_t end = scatter->count * (comm->rank + 1) / comm->size, before = 0;
    vec3 *positions = memory_zeroed((size_t)(end - first), sizeof *positions);
    scatter->turns = scatter->stamp ? memory_zeroed((size_t)(end - first), sizeof(Rotation)) : NULL;
    int count = 0;
    bool ok = true, found = false;
    for (int64_t i = 0; ok && i < (scatter->sieve.admits ? scatter->count : end); i++) {
        ok = find_place(sower, &found);
        before += found && i < first;
        if (!found || i < first || i >= end)
            continue;
        if (scatter->turns)
            scatter->turns[count] = sower->turn;
        positions[count++] = sower->position;
    }
    ok = ok && append(system, comm, scatter->type, positions, count, before);
    free(positions);
    return ok;
}

bool create_atoms_at_random(System *system, const Comm *comm, Scatter *scatter) {
    TRY(room_check(comm, (double)system->atoms.total + (double)scatter->count));
    const Box *box = system_box(system, HOST);
    Sower sower = {.scatter = scatter,
                   .cell = cell_of(box),
                   .bounds = bounds_of_box(box),
                   .random = park_miller_start(scatter->seed, SCATTER_DISCARDED)};
    if (scatter->region)
        sower.bounds = region_clip(scatter->region, sower.bounds);
    for (int axis = 0; axis < 3; axis++)
        if (sower.bounds.lo.at[axis] > sower.bounds.hi.at[axis])
            return FAIL("the region lies outside the box");
    bool ok = (scatter->clearance == 0 || open_crowd(&sower, system, comm)) &&
              sow(&sower, scatter, system, comm);
    crowd_close(&sower.crowd);
    return ok;
}
