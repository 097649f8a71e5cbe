/* The reductions behind minimizer_products and minimizer_extremes. */
#pragma once

#include "accel/kernel.h"
#include "system/members.h"

enum { PRODUCT_AA, PRODUCT_AB, PRODUCT_BB, PRODUCT_COUNT };

typedef struct {
    const vec3 *a, *b;
} VectorProductsArgs;

PHYSICS void sum_vector_products(const VectorProductsArgs *vectors, int i, double *products) {
    vec3 a = vectors->a[i], b = vectors->b[i];
    products[PRODUCT_AA] += vec3_dot(a, a);
    products[PRODUCT_AB] += vec3_dot(a, b);
    products[PRODUCT_BB] += vec3_dot(b, b);
}
SUM_KERNEL(sum_vector_products, VectorProductsArgs, PRODUCT_COUNT)

enum { EXTREME_COMPONENT, EXTREME_SQUARE, EXTREME_OVER_MASS, EXTREME_COUNT };

typedef struct {
    Members members;
    const double *mass; /* by type */
    const vec3 *vectors;
} VectorExtremesArgs;

PHYSICS void find_vector_extremes(const VectorExtremesArgs *a, int i, double *extremes) {
    vec3 v = a->vectors[i];
    double component = fabs(v.x);
    raise_to(&component, fabs(v.y));
    raise_to(&component, fabs(v.z));
    raise_to(&extremes[EXTREME_COMPONENT], component);
    raise_to(&extremes[EXTREME_SQUARE], vec3_dot(v, v));
    raise_to(&extremes[EXTREME_OVER_MASS], component / a->mass[members_type(&a->members, i)]);
}
MAX_KERNEL(find_vector_extremes, VectorExtremesArgs, EXTREME_COUNT)
