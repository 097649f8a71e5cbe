/* The lattice is walked in rows along a1. Ranks, and then chunks within a rank, take consecutive
 * rows. One walk counts each chunk's atoms, and a second writes them where the counts say. */
#include "setup/create_atoms.h"

#include "base/memory.h"
#include "setup/cell.h"
#include "setup/room.h"

#define FARTHEST_CELL 1e15 /* from the origin: whole numbers up to here are exact in a double */
#define MOST_ROWS 1e9

enum {
    CHUNKS_PER_RANK = 256,
    /* A region's bounds are taken to overstate its atoms by no more than this factor. */
    REGION_SLACK = 4
};

typedef struct {
    const Lattice *lattice;
    const Region *region;
    const int *types;
    Cell cell;
    Cell site_cell; /* with its periodic faces moved clear of the sites */
    Bounds reach;   /* a cell whose corner is outside this has no site that is wanted */
    Bounds indices; /* of the cells that may have one */
    int64_t rows_per_plane, row_count;
} Walk;

typedef struct {
    vec3 *position;
    int *type;
} Sites;

/* Narrows first..last to the cells of a row whose corners are within reach. A thin box across a
 * turned lattice misses nearly all of each row. */
static void clip_row(const Walk *walk, double j, double k, double *first, double *last) {
    vec3 start = lattice_to_box(walk->lattice, vec3_of(0, j, k));
    vec3 edge = vec3_sub(lattice_to_box(walk->lattice, vec3_of(1, 0, 0)), walk->lattice->shift);
    for (int axis = 0; axis < 3; axis++) {
        if (edge.at[axis] == 0)
            continue;
        double enters = (walk->reach.lo.at[axis] - start.at[axis]) / edge.at[axis];
        double leaves = (walk->reach.hi.at[axis] - start.at[axis]) / edge.at[axis];
        *first = fmax(*first, floor(fmin(enters, leaves)));
        *last = fmin(*last, ceil(fmax(enters, leaves)));
    }
}

/* Adds the row's sites to `count`, and stores them too if there are `sites`. */
static int64_t walk_row(const Walk *walk, int64_t row, const Sites *sites, int64_t count) {
    const Lattice *lattice = walk->lattice;
    int64_t plane = row / walk->rows_per_plane;
    double j = walk->indices.lo.y + (double)(row % walk->rows_per_plane);
    double k = walk->indices.lo.z + (double)plane;
    double first = walk->indices.lo.x, last = walk->indices.hi.x;
    clip_row(walk, j, k, &first, &last);
    if (first > last)
        return count;
    for (int64_t i = (int64_t)first; i <= (int64_t)last; i++)
        for (int b = 0; b < lattice->basis_count; b++) {
            vec3 site =
                lattice_to_box(lattice, vec3_add(vec3_of((double)i, j, k), lattice->basis[b]));
            if (!cell_contains(&walk->site_cell, site) ||
                (walk->region && !cell_in_region(&walk->cell, walk->region, site)))
                continue;
            if (sites) {
                sites->position[count] = site;
                sites->type[count] = walk->types[b];
            }
            count++;
        }
    return count;
}

static int64_t walk_chunk(const Walk *walk, const Comm *comm, int chunk, const Sites *sites,
                          int64_t count) {
    int64_t part = (int64_t)comm->rank * CHUNKS_PER_RANK + chunk;
    int64_t parts = (int64_t)comm->size * CHUNKS_PER_RANK;
    int64_t end = walk->row_count * (part + 1) / parts;
    for (int64_t row = walk->row_count * part / parts; row < end; row++)
        count = walk_row(walk, row, sites, count);
    return count;
}

/* `wanted` bounds the sites. */
static bool plan_walk(Walk *walk, Bounds wanted) {
    Bounds cell = lattice_cell_bounds(walk->lattice);
    vec3 margin = vec3_scale(2, vec3_sub(cell.hi, cell.lo));
    walk->reach = (Bounds){vec3_sub(wanted.lo, margin), vec3_add(wanted.hi, margin)};
    Bounds *indices = &walk->indices;
    *indices = bounds_empty();
    for (int corner = 0; corner < CORNER_COUNT; corner++)
        bounds_include(indices, lattice_from_box(walk->lattice, bounds_corner(wanted, corner)));
    for (int axis = 0; axis < 3; axis++) {
        bool flat = axis >= walk->cell.box->dimension;
        indices->lo.at[axis] = flat ? 0 : floor(indices->lo.at[axis]) - 1;
        indices->hi.at[axis] = flat ? 0 : floor(indices->hi.at[axis]) + 1;
        if (!(fabs(indices->lo.at[axis]) + fabs(indices->hi.at[axis]) < FARTHEST_CELL))
            return FAIL("the box is more than %g lattice cells from the origin", FARTHEST_CELL);
    }
    vec3 cells = vec3_add(vec3_sub(indices->hi, indices->lo), vec3_of(1, 1, 1));
    if (cells.y * cells.z > MOST_ROWS || cells.x > MOST_ROWS)
        return FAIL("the box is too large: it spans %.3g x %.3g x %.3g lattice cells", cells.x,
                    cells.y, cells.z);
    walk->rows_per_plane = (int64_t)cells.y;
    walk->row_count = (int64_t)(cells.y * cells.z);
    return true;
}

static bool fill(System *system, const Comm *comm, const Walk *walk) {
    Atoms *atoms = &system->atoms;
    int64_t starts[CHUNKS_PER_RANK + 1] = {atoms->count};
#pragma omp parallel for schedule(dynamic)
    for (int chunk = 0; chunk < CHUNKS_PER_RANK; chunk++)
        starts[chunk + 1] = walk_chunk(walk, comm, chunk, NULL, 0);
    for (int chunk = 0; chunk < CHUNKS_PER_RANK; chunk++)
        starts[chunk + 1] += starts[chunk];

    int64_t count = starts[CHUNKS_PER_RANK] - starts[0];
    int64_t first_id = room_largest_id(system, comm) + 1;
    first_id += comm_sum_before(comm, count);
    TRY(room_append(system, comm, count));
    Sites sites = {array_modify(&atoms->position, HOST), array_modify(&atoms->type, HOST)};
    int64_t *id = array_modify(&atoms->id, HOST);
#pragma omp parallel for schedule(dynamic)
    for (int chunk = 0; chunk < CHUNKS_PER_RANK; chunk++) {
        walk_chunk(walk, comm, chunk, &sites, starts[chunk]);
        for (int64_t i = starts[chunk]; i < starts[chunk + 1]; i++)
            id[i] = first_id + i - starts[0];
    }
    return true;
}

/* About how many cells the bounds touch. A sheet has no volume, but may hold a plane of sites. */
static double cells_touched(const Lattice *lattice, const Box *box, Bounds wanted) {
    Bounds cell = lattice_cell_bounds(lattice);
    double cells = lattice_density(lattice, box->dimension) / lattice->basis_count;
    for (int axis = 0; axis < box->dimension; axis++) {
        double length = fmin(wanted.hi.at[axis] - wanted.lo.at[axis], box_lengths(box).at[axis]);
        cells *= length < 0 ? 0 : fmax(length, cell.hi.at[axis] - cell.lo.at[axis]);
    }
    return cells;
}

bool create_atoms_on_lattice(System *system, const Comm *comm, const Lattice *lattice,
                             const Region *region, const int *types) {
    const Box *box = system_box(system, HOST);
    Walk walk = {.lattice = lattice, .region = region, .types = types, .cell = cell_of(box)};
    walk.site_cell = walk.cell;
    cell_avoid_periodic_faces(&walk.site_cell);
    Bounds wanted = region ? region_clip(region, bounds_of_box(box)) : bounds_of_box(box);
    double volume = fmin(bounds_volume(wanted, box->dimension), box_volume(box));
    double expected = volume * lattice_density(lattice, box->dimension);
    TRY(room_check(comm, expected / (region ? REGION_SLACK : 1)));
    TRY(plan_walk(&walk, wanted));
    TRY(room_check(comm, cells_touched(lattice, box, wanted) / REGION_SLACK));
    return fill(system, comm, &walk);
}
