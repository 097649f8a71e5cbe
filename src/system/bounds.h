/* Boxes with faces along the axes, as bounds on where something lies. */
#pragma once

#include "base/matrix3.h"
#include "system/box.h"

enum { CORNER_COUNT = 8 };

typedef struct {
    vec3 lo, hi;
} Bounds;

/* Bounds that hold no point. */
Bounds bounds_empty(void);
Bounds bounds_infinite(void);
void bounds_include(Bounds *bounds, vec3 point);
Bounds bounds_unite(Bounds a, Bounds b);
Bounds bounds_intersect(Bounds a, Bounds b);
/* 0 if they hold no point. */
double bounds_volume(Bounds bounds, int dimension);
vec3 bounds_corner(Bounds bounds, int corner);
/* Those of a cell that may be tilted. */
Bounds bounds_of_box(const Box *box);

/* The matrix that takes position - lo to fractional coordinates. A point on a face is in or out by
 * its last bit; with this, and not with box_unspan's divisions, it falls as it does in LAMMPS. */
matrix3 bounds_inverse_edges(const Box *box);
