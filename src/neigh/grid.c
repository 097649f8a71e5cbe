#include "neigh/grid.h"

#include "base/memory.h"
#include "neigh/grid_kernels.h"

#include <string.h>

enum { ATOMS_PER_CELL = 2 };
/* Cell counts are bounded, so an empty box costs nothing, keys fit, and a float can tell the cells
 * along an axis apart. */
enum { MOST_CELLS_PER_ATOM = 16, CELLS_ALWAYS_ALLOWED = 1 << 16, MOST_CELLS = 1 << 27 };
enum { MOST_CELLS_PER_AXIS = 1 << 17, MOST_COLUMNS_PER_REACH = 16 };
/* Crowding changes slowly, so after the first sorts it is measured only now and then. */
enum { FIRST_CROWDING_ROUNDS = 3, SORTS_PER_CROWDING_CHECK = 32 };

void grid_init(Grid *grid, System *system, Side side, int column_atoms) {
    *grid = (Grid){.spots = ARRAY_OF(SpotCluster, "spots"),
                   .starts = ARRAY_OF(int, "cell starts"),
                   .owned_order = ARRAY_OF(int, "sort order"),
                   .squared_moves = ARRAY_OF(float, "moves since the rebuild"),
                   .system = system,
                   .side = side,
                   .column_atoms = column_atoms,
                   .crowding = 1};
    bucket_sort_init(&grid->sort, side, HEIGHT_BITS);
}

void grid_release(Grid *grid) {
    array_release(&grid->spots);
    array_release(&grid->starts);
    array_release(&grid->owned_order);
    array_release(&grid->squared_moves);
    bucket_sort_release(&grid->sort);
}

double grid_rounding_margin(const Box *box, double cutoff) {
    vec3 length = box_lengths(box);
    double extent = length.x + length.y + (box->dimension == 3 ? length.z : 0) + fabs(box->xy) +
                    fabs(box->xz) + fabs(box->yz) + 4 * cutoff;
    return extent * 0x1p-21; /* eight roundings of a float that large */
}

/* The side of a cube that holds `share` of the atoms, where an extent thinner than the cube, as in
 * two dimensions, counts as one cube thick. */
static double cube_side(vec3 extent, double share, double least) {
    double side = least;
    for (int round = 0; round < 16; round++)
        side = fmax(least, cbrt(fmin(share, 1) * fmax(extent.x, side) * fmax(extent.y, side) *
                                fmax(extent.z, side)));
    return side;
}

/* Cuts the extent, which is in the grid's unit, into whole columns, and pads it by that unit. Fails
 * if that takes too many cells. */
static bool cut_into_cells(Grid *grid, vec3 extent, double width) {
    GridShape *shape = &grid->shape;
    int dimension = system_box(grid->system, HOST)->dimension;
    double total = 1, atoms = grid->system->atoms.count;
    for (int axis = 0; axis < 3; axis++) {
        double wanted = axis < 2 ? width : width * ATOMS_PER_CELL / grid->column_atoms;
        double length = fmax(extent.at[axis], wanted) * (1 + 1e-5);
        double inner = round(length / wanted), size = length / inner;
        double padding = axis < dimension ? ceil(1 / size) : 0;
        total *= inner + 2 * padding;
        if (inner > MOST_CELLS_PER_AXIS)
            return false;
        shape->cells.at[axis] = (int)(inner + 2 * padding);
        shape->padding.at[axis] = (int)padding;
        shape->cell_size[axis] = (float)size;
        shape->cells_per_unit[axis] = (float)(1 / size);
    }
    return total <= fmin(MOST_CELLS, MOST_CELLS_PER_ATOM * atoms + CELLS_ALWAYS_ALLOWED);
}

static void choose_cells(Grid *grid, vec3 extent) {
    double share = grid->column_atoms / fmax(grid->crowding * grid->system->atoms.count, 1);
    double width = cube_side(extent, share, 1.0 / MOST_COLUMNS_PER_REACH);
    while (!cut_into_cells(grid, extent, width))
        width *= 1.1;
}

/* Sets the origin and unit, and returns the extent of the owned atoms in that unit. */
static vec3 measure_extent(Grid *grid, double reach, const double *known) {
    Atoms *atoms = &grid->system->atoms;
    double bounds[6] = {0};
    if (atoms->count > 0 && known) {
        memcpy(bounds, known, sizeof bounds);
    } else if (atoms->count > 0) {
        bound_atoms_launch(grid->side, atoms->count,
                           &(GridArgs){.position = array_read(&atoms->position, grid->side)},
                           kernel_mailbox(grid->side));
        kernel_collect(grid->side, bounds, COUNT_OF(bounds));
    }
    grid->shape.origin = vec3_of(-bounds[0], -bounds[1], -bounds[2]);
    grid->shape.unit = reach;
    return vec3_scale(1 / reach,
                      vec3_sub(vec3_of(bounds[3], bounds[4], bounds[5]), grid->shape.origin));
}

static void order_atoms(Grid *grid, int kind, int first, int count, const int *is_spare) {
    Side side = grid->side;
    int cells = grid_cell_count(&grid->shape);
    int buckets = cells + (is_spare ? divide_up(count, SPARES_PER_BUCKET) : 0);
    const vec3 *position = array_read(&grid->system->atoms.position, side);
    key_atom_launch(side, count,
                    &(GridArgs){.shape = grid->shape,
                                .position = position + first,
                                .is_spare = is_spare,
                                .entry = bucket_sort_open(&grid->sort, count, buckets)});
    size_t first_start = (size_t)kind * (cells + 1);
    array_resize(&grid->starts, first_start + buckets + 1);
    int *starts = (kind == OWNED ? array_overwrite : array_modify)(&grid->starts, side);
    bucket_sort_finish(&grid->sort, first, starts + first_start);
    array_resize(&grid->starts, ATOM_KINDS * ((size_t)cells + 1));
}

/* Crowding is how much denser the atoms' own surroundings are than their bounding box, as for a
 * droplet in its vapour. Returns whether it has changed enough to want other cells. */
static bool update_crowding(Grid *grid) {
    double pairs = 0, atoms = grid->system->atoms.count;
    count_cellmates_launch(grid->side, grid_cell_count(&grid->shape),
                           &(GridArgs){.starts = array_read(&grid->starts, grid->side)},
                           kernel_mailbox(grid->side));
    kernel_collect(grid->side, &pairs, 1);
    double excess = (1 + pairs / fmax(atoms, 1)) / (1 + ATOMS_PER_CELL);
    if (excess < 1.5 && (excess > 0.5 || grid->crowding == 1))
        return false;
    grid->crowding = fmin(fmax(grid->crowding * excess, 1), MOST_CELLS_PER_ATOM * ATOMS_PER_CELL);
    return true;
}

static void lay_over_atoms(Grid *grid, double reach, const double *bounds) {
    vec3 extent = measure_extent(grid, reach, bounds);
    int rounds =
        grid->sorts == 0 ? FIRST_CROWDING_ROUNDS : grid->sorts % SORTS_PER_CROWDING_CHECK == 0;
    grid->sorts++;
    do {
        choose_cells(grid, extent);
        order_atoms(grid, OWNED, 0, grid->system->atoms.count, NULL);
    } while (rounds-- > 0 && update_crowding(grid));
}

void grid_sort_atoms(Grid *grid, double reach, const double *bounds) {
    Atoms *atoms = &grid->system->atoms;
    lay_over_atoms(grid, reach, bounds);
    atoms_reorder(atoms, grid->side, &grid->sort.order, atoms->count);
}

void grid_order_ghosts(Grid *grid, Array *is_spare) {
    const Atoms *atoms = &grid->system->atoms;
    const int *marks = is_spare ? array_read(is_spare, grid->side) : NULL;
    order_atoms(grid, GHOSTS, atoms->count, atoms->ghost_count,
                marks ? marks + atoms->count : NULL);
    int all = atoms->count + atoms->ghost_count, in_cells = all;
    if (marks)
        array_peek(&grid->starts, grid->starts.count - 1, 1, &in_cells);
    grid->spare_ghosts = all - in_cells;
}

void grid_sort_with_ghosts(Grid *grid, double reach, Array *is_spare) {
    lay_over_atoms(grid, reach, NULL);
    array_swap(&grid->sort.order, &grid->owned_order);
    grid_order_ghosts(grid, is_spare);
    atoms_reorder_with_ghosts(&grid->system->atoms, grid->side, &grid->owned_order,
                              &grid->sort.order);
}

void grid_record_spots(Grid *grid) {
    Atoms *atoms = &grid->system->atoms;
    int count = atoms->count + atoms->ghost_count;
    grid->drift = INFINITY;
    grid->longest_move = 0;
    array_reset(&grid->spots, (size_t)padded_count(count) / CLUSTER_SIZE);
    record_spot_launch(grid->side, padded_count(count),
                       &(GridArgs){.shape = grid->shape,
                                   .position = array_read(&atoms->position, grid->side),
                                   .count = count,
                                   .spots = array_overwrite(&grid->spots, grid->side)});
}
