/* The upper triangle of a 3 x 3 matrix, indexed by XX..YZ. The matrix is upper triangular, as a
 * cell and its deformations are, unless it is said to be symmetric. */
#pragma once

#include "base/vec3.h"

typedef struct {
    double at[TENSOR_SIZE];
} Triangle;

PHYSICS Triangle triangle_of(double xx, double yy, double zz, double xy, double xz, double yz) {
    Triangle m = {{xx, yy, zz, xy, xz, yz}};
    return m;
}

PHYSICS Triangle triangle_diagonal(double value) {
    return triangle_of(value, value, value, 0, 0, 0);
}

PHYSICS Triangle triangle_scale(double factor, Triangle m) {
    for (int k = 0; k < TENSOR_SIZE; k++)
        m.at[k] *= factor;
    return m;
}

/* m v */
PHYSICS vec3 triangle_apply(const Triangle *m, vec3 v) {
    return vec3_of(m->at[XX] * v.x + m->at[XY] * v.y + m->at[XZ] * v.z,
                   m->at[YY] * v.y + m->at[YZ] * v.z, m->at[ZZ] * v.z);
}

/* a b */
PHYSICS Triangle triangle_product(Triangle a, Triangle b) {
    vec3 y = triangle_apply(&a, vec3_of(b.at[XY], b.at[YY], 0));
    vec3 z = triangle_apply(&a, vec3_of(b.at[XZ], b.at[YZ], b.at[ZZ]));
    return triangle_of(a.at[XX] * b.at[XX], y.y, z.z, y.x, z.x, z.y);
}

PHYSICS Triangle triangle_inverse(Triangle m) {
    double x = 1 / m.at[XX], y = 1 / m.at[YY], z = 1 / m.at[ZZ];
    return triangle_of(x, y, z, -m.at[XY] * x * y, (m.at[XY] * m.at[YZ] * y - m.at[XZ]) * x * z,
                       -m.at[YZ] * y * z);
}

/* m s m^T. It and s are symmetric. */
PHYSICS Triangle triangle_transform(Triangle m, Triangle s) {
    /* The columns of m s. */
    vec3 a = triangle_apply(&m, vec3_of(s.at[XX], s.at[XY], s.at[XZ]));
    vec3 b = triangle_apply(&m, vec3_of(s.at[XY], s.at[YY], s.at[YZ]));
    vec3 c = triangle_apply(&m, vec3_of(s.at[XZ], s.at[YZ], s.at[ZZ]));
    /* The rows of the result. */
    vec3 x = triangle_apply(&m, vec3_of(a.x, b.x, c.x));
    vec3 y = triangle_apply(&m, vec3_of(a.y, b.y, c.y));
    return triangle_of(x.x, y.y, m.at[ZZ] * c.z, x.y, x.z, y.z);
}
