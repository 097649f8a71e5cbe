#include "system/bounds.h"

Bounds bounds_empty(void) {
    return (Bounds){vec3_of(INFINITY, INFINITY, INFINITY),
                    vec3_of(-INFINITY, -INFINITY, -INFINITY)};
}

Bounds bounds_infinite(void) {
    Bounds empty = bounds_empty();
    return (Bounds){empty.hi, empty.lo};
}

void bounds_include(Bounds *bounds, vec3 point) {
    for (int axis = 0; axis < 3; axis++) {
        bounds->lo.at[axis] = fmin(bounds->lo.at[axis], point.at[axis]);
        bounds->hi.at[axis] = fmax(bounds->hi.at[axis], point.at[axis]);
    }
}

Bounds bounds_unite(Bounds a, Bounds b) {
    bounds_include(&a, b.lo);
    bounds_include(&a, b.hi);
    return a;
}

Bounds bounds_intersect(Bounds a, Bounds b) {
    for (int axis = 0; axis < 3; axis++) {
        a.lo.at[axis] = fmax(a.lo.at[axis], b.lo.at[axis]);
        a.hi.at[axis] = fmin(a.hi.at[axis], b.hi.at[axis]);
    }
    return a;
}

double bounds_volume(Bounds bounds, int dimension) {
    double volume = 1;
    for (int axis = 0; axis < dimension; axis++)
        volume *= fmax(bounds.hi.at[axis] - bounds.lo.at[axis], 0);
    return volume;
}

vec3 bounds_corner(Bounds bounds, int corner) {
    return vec3_of((corner & 1 ? bounds.hi : bounds.lo).x, (corner & 2 ? bounds.hi : bounds.lo).y,
                   (corner & 4 ? bounds.hi : bounds.lo).z);
}

Bounds bounds_of_box(const Box *box) {
    vec3 below = vec3_of(fmin(box->xy, 0) + fmin(box->xz, 0), fmin(box->yz, 0), 0);
    vec3 above = vec3_of(fmax(box->xy, 0) + fmax(box->xz, 0), fmax(box->yz, 0), 0);
    return (Bounds){vec3_add(box->lo, below), vec3_add(box->hi, above)};
}

matrix3 bounds_inverse_edges(const Box *box) {
    vec3 l = box_lengths(box);
    return (matrix3){{vec3_of(1 / l.x, -box->xy / (l.x * l.y),
                              (box->xy * box->yz - box->xz * l.y) / (l.x * l.y * l.z)),
                      vec3_of(0, 1 / l.y, -box->yz / (l.y * l.z)), vec3_of(0, 0, 1 / l.z)}};
}
