#include "setup/create_atoms.h"

#include "base/memory.h"
#include "base/park_miller.h"
#include "comm/gather.h"
#include "setup/cell.h"
#include "setup/crowd.h"
#include "setup/room.h"
#include "setup/selection.h"

#include <inttypes.h>

enum { SCATTER_DISCARDED = 30, BATCH_ATOMS = 4096 };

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

/* A try at placing an atom, or a copy of a molecule. */
typedef struct {
    vec3 position;
    matrix3 turn;
    bool is_good;
} Try;

/* There is one stream of numbers, so every rank makes the same tries, and keeps a share of the
 * atoms. What a try draws does not depend on how earlier ones fared, so they are made in batches.
 */
typedef struct {
    const Scatter *scatter;
    const Comm *comm;
    Cell cell;
    Bounds bounds;
    ParkMiller random;
    int64_t first, end; /* this rank's share of the atoms that are asked for */
    int64_t next;       /* the one whose turn it is */
    int failures;       /* of that one */
    int64_t before;     /* how many have been placed before the share */
    vec3 *positions;    /* of the share's atoms that have been placed */
    int count;
    /* If there is a clearance: */
    Crowd crowd; /* this rank's atoms, old and new */
    Ranmar turning;
    vec3 centre; /* of the molecule */
} Sower;

static int atoms_per_copy(const Scatter *scatter) {
    return scatter->stamp ? scatter->stamp->molecule->atom_count : 1;
}

static vec3 atom_of_copy(const Sower *sower, const Try *try, int k) {
    const Stamp *stamp = sower->scatter->stamp;
    if (!stamp)
        return try->position;
    vec3 arm = vec3_sub(stamp->molecule->atoms[k].position, sower->centre);
    return vec3_add(try->position, matrix3_apply(&try->turn, arm));
}

static bool is_crowded(const Sower *sower, const Crowd *crowd, const Try *try) {
    for (int k = 0; k < atoms_per_copy(sower->scatter); k++)
        if (crowd_has_near(crowd, atom_of_copy(sower, try, k), NULL, NULL))
            return true;
    return false;
}

static void join_crowd(const Sower *sower, Crowd *crowd, const Try *try) {
    for (int k = 0; k < atoms_per_copy(sower->scatter); k++)
        crowd_add(crowd, atom_of_copy(sower, try, k));
}

static bool draw_try(Sower *sower, Try *try) {
    const Scatter *scatter = sower->scatter;
    int dimension = sower->cell.box->dimension;
    vec3 lo = sower->bounds.lo, size = vec3_sub(sower->bounds.hi, lo), *position = &try->position;
    for (int axis = 0; axis < 3; axis++)
        position->at[axis] = lo.at[axis] + park_miller_uniform(&sower->random) * size.at[axis];
    if (dimension == 2)
        position->z = 0;
    try->is_good = cell_contains(&sower->cell, *position) &&
                   (!scatter->region || cell_in_region(&sower->cell, scatter->region, *position));
    TRY(!try->is_good || sieve_admits(scatter->sieve, *position, &try->is_good));
    if (try->is_good && scatter->stamp)
        try->turn = molecule_next_turn(scatter->stamp, dimension, &sower->turning);
    return true;
}

/* Spoils the tries that come too near to any rank's atoms, or to a good try before them. */
static bool keep_clearance(const Sower *sower, Try *tries, int count) {
    const Scatter *scatter = sower->scatter;
    Crowd batch;
    TRY(crowd_open(&batch, sower->cell.box, scatter->clearance, count * atoms_per_copy(scatter)));
    double *is_spoilt = memory_resize(NULL, (size_t)count, sizeof *is_spoilt);
    for (int t = 0; t < count; t++)
        is_spoilt[t] = !tries[t].is_good || is_crowded(sower, &sower->crowd, &tries[t]);
    comm_max(sower->comm, is_spoilt, count);
    for (int t = 0; t < count; t++) {
        tries[t].is_good = is_spoilt[t] == 0 && !is_crowded(sower, &batch, &tries[t]);
        if (tries[t].is_good)
            join_crowd(sower, &batch, &tries[t]);
    }
    free(is_spoilt);
    crowd_close(&batch);
    return true;
}

static void settle_try(Sower *sower, const Try *try) {
    const Scatter *scatter = sower->scatter;
    if (!try->is_good && ++sower->failures < scatter->most_tries)
        return;
    int64_t atom = sower->next++;
    sower->failures = 0;
    sower->before += try->is_good && atom < sower->first;
    if (!try->is_good || atom < sower->first || atom >= sower->end)
        return;
    if (scatter->clearance > 0)
        join_crowd(sower, &sower->crowd, try);
    if (scatter->turns)
        scatter->turns[sower->count] = try->turn;
    sower->positions[sower->count++] = try->position;
}

static bool try_batch(Sower *sower, Try *tries, int count) {
    for (int t = 0; t < count; t++)
        TRY(draw_try(sower, &tries[t]));
    TRY(sower->scatter->clearance == 0 || keep_clearance(sower, tries, count));
    for (int t = 0; t < count; t++)
        settle_try(sower, &tries[t]);
    return true;
}

static bool open_crowd(Sower *sower, Atoms *atoms) {
    const Scatter *scatter = sower->scatter;
    TRY(room_check(sower->comm,
                   (double)atoms->total + (double)scatter->count * atoms_per_copy(scatter)));
    int capacity = atoms->count + (int)(sower->end - sower->first) * atoms_per_copy(scatter);
    TRY(crowd_open(&sower->crowd, sower->cell.box, scatter->clearance, capacity));
    const vec3 *position = array_read(&atoms->position, HOST);
    for (int i = 0; i < atoms->count; i++)
        crowd_add(&sower->crowd, position[i]);
    if (scatter->stamp) {
        sower->turning = ranmar_start(scatter->stamp->seed);
        sower->centre = molecule_centre(scatter->stamp->molecule);
    }
    return true;
}

/* A rank stops at the end of its share, unless the others need it for their tries. A batch has no
 * more tries than there are atoms left, so none is made in vain. */
static bool sow(Sower *sower, Scatter *scatter, System *system) {
    size_t share = (size_t)(sower->end - sower->first);
    int64_t end = scatter->sieve.admits || scatter->clearance > 0 ? scatter->count : sower->end;
    int most = int_max(BATCH_ATOMS / atoms_per_copy(scatter), 1);
    Try *tries = memory_zeroed((size_t)most, sizeof *tries);
    sower->positions = memory_zeroed(share, sizeof(vec3));
    scatter->turns = scatter->stamp ? memory_zeroed(share, sizeof(matrix3)) : NULL;
    bool ok = true;
    while (ok && sower->next < end)
        ok = try_batch(sower, tries, end - sower->next < most ? (int)(end - sower->next) : most);
    ok = ok &&
         append(system, sower->comm, scatter->type, sower->positions, sower->count, sower->before);
    free(sower->positions);
    free(tries);
    return ok;
}

bool create_atoms_at_random(System *system, const Comm *comm, Scatter *scatter) {
    TRY(room_check(comm, (double)system->atoms.total + (double)scatter->count));
    const Box *box = system_box(system, HOST);
    Sower sower = {.scatter = scatter,
                   .comm = comm,
                   .first = scatter->count * comm->rank / comm->size,
                   .end = scatter->count * (comm->rank + 1) / comm->size,
                   .cell = cell_of(box),
                   .bounds = bounds_of_box(box),
                   .random = park_miller_start(scatter->seed, SCATTER_DISCARDED)};
    if (scatter->region)
        sower.bounds = region_clip(scatter->region, sower.bounds);
    for (int axis = 0; axis < 3; axis++)
        if (sower.bounds.lo.at[axis] > sower.bounds.hi.at[axis])
            return FAIL("the region lies outside the box");
    bool ok = (scatter->clearance == 0 || open_crowd(&sower, &system->atoms)) &&
              sow(&sower, scatter, system);
    crowd_close(&sower.crowd);
    return ok;
}
