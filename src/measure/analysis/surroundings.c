#include "measure/analysis/surroundings.h"

#include "base/memory.h"
#include "system/bounds.h"

/* How many copies a rank may send or get. */
enum { MOST_COPIES = 200000000 };
/* So that rounding loses no atom that is right at the reach. */
static const double REACH_MARGIN = 1 + 1e-9;

typedef struct {
    Box box;
    int rank, owned;
    AtomCopy *atoms;
    vec3 *fractions;
    Bounds own, *wanted; /* fractional; `wanted` is around the atoms of each rank */
} Gathering;

static bool repeats(const Box *box, int axis) {
    return box_is_periodic(box, axis) && axis < box->dimension;
}

/* Atoms that have just left the box stay where they are, which keeps a rank's bounds small. */
static vec3 bring_near(const Box *box, vec3 position) {
    vec3 s = box_to_fractional(box, position), boxes = vec3_of(0, 0, 0);
    for (int axis = 0; axis < 3; axis++)
        if (repeats(box, axis) && fabs(s.at[axis] - 0.5) > 1)
            boxes.at[axis] = floor(s.at[axis]);
    return vec3_sub(position, box_span(box, boxes));
}

static bool copy_owned(Gathering *g, Atoms *atoms) {
    const vec3 *position = array_read(&atoms->position, HOST);
    const int64_t *id = array_read(&atoms->id, HOST);
    const int64_t *molecule = atoms->has_molecules ? array_read(&atoms->molecule, HOST) : NULL;
    const int *type = array_read(&atoms->type, HOST);
    const GroupMask *groups = array_read(&atoms->groups, HOST);
    g->own = bounds_empty();
    for (int i = 0; i < g->owned; i++) {
        if (!isfinite(vec3_dot(position[i], position[i])))
            return FAIL("atom %.0f has no finite position; look for overlapping atoms or too long "
                        "a timestep",
                        (double)id[i]);
        g->atoms[i] = (AtomCopy){bring_near(&g->box, position[i]), id[i],
                                 molecule ? molecule[i] : 0, type[i], groups[i]};
        g->fractions[i] = box_to_fractional(&g->box, g->atoms[i].position);
        bounds_include(&g->own, g->fractions[i]);
    }
    return true;
}

static bool share_bounds(Gathering *g, const Comm *comm, double reach, int64_t atom_total) {
    vec3 height = box_heights(&g->box);
    Bounds wanted = g->own;
    double copies = (double)atom_total;
    for (int axis = 0; axis < 3; axis++) {
        double rim = REACH_MARGIN * reach / height.at[axis];
        wanted.lo.at[axis] -= rim;
        wanted.hi.at[axis] += rim;
        double boxes = fmax(wanted.hi.at[axis] - wanted.lo.at[axis], 0);
        copies *= repeats(&g->box, axis) ? boxes : fmin(boxes, 1);
    }
    comm_gather_all(comm, &wanted, sizeof wanted, g->wanted);
    return comm_agree(comm, copies < MOST_COPIES ||
                                FAIL("the cutoff %g would give a rank more than %d atoms and "
                                     "images to search; use a shorter one",
                                     reach, MOST_COPIES));
}

/* The shifts, in boxes, that bring some of `from` into `to`. False if there are none. */
static bool find_shifts(const Box *box, Bounds from, const Bounds *to, ivec3 *first, ivec3 *last) {
    for (int axis = 0; axis < 3; axis++) {
        double low = to->lo.at[axis] - from.hi.at[axis];
        double high = to->hi.at[axis] - from.lo.at[axis];
        bool shifts = repeats(box, axis);
        if (!(shifts ? ceil(low) <= high : low <= 0 && high >= 0))
            return false;
        first->at[axis] = shifts ? (int)ceil(low) : 0;
        last->at[axis] = shifts ? (int)floor(high) : 0;
    }
    return true;
}

/* Counts the copies that a rank wants, and writes them unless `copies` is NULL. */
static int64_t list_copies(const Gathering *g, int rank, AtomCopy *copies) {
    ivec3 first, last;
    int64_t count = 0;
    if (!find_shifts(&g->box, g->own, &g->wanted[rank], &first, &last))
        return 0;
    for (int i = 0; i < g->owned; i++) {
        Bounds point = {g->fractions[i], g->fractions[i]};
        if (!find_shifts(&g->box, point, &g->wanted[rank], &first, &last))
            continue;
        for (int z = first.z; z <= last.z; z++)
            for (int y = first.y; y <= last.y; y++)
                for (int x = first.x; x <= last.x; x++) {
                    if (rank == g->rank && x == 0 && y == 0 && z == 0)
                        continue;
                    if (copies) {
                        copies[count] = g->atoms[i];
                        copies[count].position =
                            box_unwrap(&g->box, g->atoms[i].position, ivec3_of(x, y, z));
                    }
                    count++;
                }
    }
    return count;
}

/* Appends the copies to the owned atoms, and returns how many there are of both. */
static int exchange_copies(Gathering *g, const Comm *comm) {
    int *sent = memory_zeroed(2 * (size_t)comm->size, sizeof(int)), *received = sent + comm->size;
    size_t leaving = 0, count = (size_t)g->owned;
    for (int rank = 0; rank < comm->size; rank++) {
        sent[rank] = (int)list_copies(g, rank, NULL);
        leaving += (size_t)sent[rank];
    }
    comm_exchange_counts(comm, sent, received);
    AtomCopy *outbox = memory_zeroed(leaving + 1, sizeof *outbox), *next = outbox;
    for (int rank = 0; rank < comm->size; rank++) {
        next += list_copies(g, rank, next);
        count += (size_t)received[rank];
    }
    g->atoms = memory_resize(g->atoms, count + 1, sizeof *g->atoms);
    comm_exchange(comm, sizeof *outbox, outbox, sent, g->atoms + g->owned, received);
    free(outbox);
    free(sent);
    return (int)count;
}

bool surroundings_gather(System *system, const Comm *comm, double reach, Surroundings *found) {
    Atoms *atoms = &system->atoms;
    Gathering g = {.box = *system_box(system, HOST),
                   .rank = comm->rank,
                   .owned = atoms->count,
                   .atoms = memory_zeroed((size_t)atoms->count + 1, sizeof(AtomCopy)),
                   .fractions = memory_zeroed((size_t)atoms->count + 1, sizeof(vec3)),
                   .wanted = memory_zeroed((size_t)comm->size, sizeof(Bounds))};
    bool ok =
        comm_agree(comm, copy_owned(&g, atoms)) && share_bounds(&g, comm, reach, atoms->total);
    if (ok) {
        found->count = exchange_copies(&g, comm);
        found->atoms = g.atoms;
    } else {
        free(g.atoms);
    }
    free(g.fractions);
    free(g.wanted);
    return ok;
}
