#include "setup/cell.h"

#include "base/error.h"

#define FACE_TOLERANCE 1e-6 /* of the box's length */

enum { MOST_SINGLE_CROSSINGS = 1024, IMAGE_MODULUS = 1 << 30 /* keeps an image within an int */ };

static bool check_flat_box(const Box *box) {
    if (!box_is_periodic(box, 2))
        return FAIL("in two dimensions the z boundary must be p");
    if (box->lo.z >= 0 || box->hi.z <= 0)
        return FAIL("in two dimensions the box must reach across z = 0, as from -0.5 to 0.5");
    return (box->xz == 0 && box->yz == 0) || FAIL("in two dimensions xz and yz must be 0");
}

bool cell_check_box(const Box *box) {
    for (int axis = 0; axis < 3; axis++) {
        double length = box_lengths(box).at[axis];
        if (!(length > 0 && isfinite(length)))
            return FAIL("the box needs a finite length above 0 along %c", "xyz"[axis]);
    }
    return box->dimension == 3 || check_flat_box(box);
}

void cell_open_box(Box *box) {
    box->given_lo = box->lo;
    box->given_hi = box->hi;
    for (int axis = 0; axis < 3; axis++) {
        double clearance = SHRINK_CLEARANCE * box_lengths(box).at[axis];
        if (box->boundary[axis][0] == BOUNDARY_SHRINK)
            box->lo.at[axis] -= clearance;
        if (box->boundary[axis][1] == BOUNDARY_SHRINK)
            box->hi.at[axis] += clearance;
    }
}

Cell cell_of(const Box *box) {
    Bounds unit = {.hi = vec3_of(1, 1, 1)};
    return (Cell){.box = box,
                  .inverse_edges = bounds_inverse_edges(box),
                  .interior = box->triclinic ? unit : (Bounds){box->lo, box->hi}};
}

void cell_avoid_periodic_faces(Cell *cell) {
    for (int axis = 0; axis < 3; axis++) {
        double *lo = &cell->interior.lo.at[axis], *hi = &cell->interior.hi.at[axis];
        double tolerance = box_is_periodic(cell->box, axis) ? FACE_TOLERANCE * (*hi - *lo) : 0;
        *lo -= tolerance;
        *hi -= 2 * tolerance;
    }
}

static vec3 interior_coordinates(const Cell *cell, vec3 position) {
    if (!cell->box->triclinic)
        return position;
    return matrix3_apply(&cell->inverse_edges, vec3_sub(position, cell->box->lo));
}

bool cell_contains(const Cell *cell, vec3 position) {
    vec3 p = interior_coordinates(cell, position), lo = cell->interior.lo, hi = cell->interior.hi;
    return p.x >= lo.x && p.x < hi.x && p.y >= lo.y && p.y < hi.y && p.z >= lo.z && p.z < hi.z;
}

/* One period at a time, unless that would take long. */
static double wrap_coordinate(double x, double lo, double hi, int *image) {
    double period = hi - lo, crossings = floor((x - lo) / period);
    if (fabs(crossings) > MOST_SINGLE_CROSSINGS) {
        *image += (int)fmod(crossings, IMAGE_MODULUS);
        return fmin(fmax(x - crossings * period, lo), nextafter(hi, lo));
    }
    for (; x < lo; --*image)
        x += period;
    for (; x >= hi; ++*image)
        x -= period;
    return fmax(x, lo);
}

void cell_wrap(const Cell *cell, vec3 *position, ivec3 *image) {
    vec3 p = interior_coordinates(cell, *position);
    for (int axis = 0; axis < 3; axis++)
        if (box_is_periodic(cell->box, axis))
            p.at[axis] = wrap_coordinate(p.at[axis], cell->interior.lo.at[axis],
                                         cell->interior.hi.at[axis], &image->at[axis]);
    *position = cell->box->triclinic ? box_from_fractional(cell->box, p) : p;
}

bool cell_in_region(const Cell *cell, const Region *region, vec3 position) {
    ivec3 image = ivec3_of(0, 0, 0);
    cell_wrap(cell, &position, &image);
    return region_contains(region, position);
}
