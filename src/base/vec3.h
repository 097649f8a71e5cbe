/* Three-vectors of doubles and of integers. */
#pragma once

#include "base/portable.h"

typedef union {
    struct {
        double x, y, z;
    };
    double at[3];
} vec3;

typedef union {
    struct {
        int x, y, z;
    };
    int at[3];
} ivec3;

PHYSICS vec3 vec3_of(double x, double y, double z) {
    vec3 v = {{x, y, z}};
    return v;
}

PHYSICS ivec3 ivec3_of(int x, int y, int z) {
    ivec3 v = {{x, y, z}};
    return v;
}

PHYSICS vec3 vec3_from(ivec3 v) {
    return vec3_of(v.x, v.y, v.z);
}

PHYSICS vec3 vec3_add(vec3 a, vec3 b) {
    return vec3_of(a.x + b.x, a.y + b.y, a.z + b.z);
}

PHYSICS vec3 vec3_sub(vec3 a, vec3 b) {
    return vec3_of(a.x - b.x, a.y - b.y, a.z - b.z);
}

PHYSICS vec3 vec3_scale(double factor, vec3 v) {
    return vec3_of(factor * v.x, factor * v.y, factor * v.z);
}

/* a + factor b */
PHYSICS vec3 vec3_add_scaled(vec3 a, double factor, vec3 b) {
    return vec3_add(a, vec3_scale(factor, b));
}

PHYSICS double vec3_dot(vec3 a, vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

PHYSICS vec3 vec3_cross(vec3 a, vec3 b) {
    return vec3_of(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

PHYSICS double vec3_norm(vec3 v) {
    return sqrt(vec3_dot(v, v));
}

/* The order of the six components of a symmetric tensor, as in LAMMPS's pressure. */
enum { XX, YY, ZZ, XY, XZ, YZ, TENSOR_SIZE };

/* Adds a (x) b, of which only the upper triangle is kept. */
PHYSICS void tensor_add_outer(double *tensor, vec3 a, vec3 b) {
    tensor[XX] += a.x * b.x;
    tensor[YY] += a.y * b.y;
    tensor[ZZ] += a.z * b.z;
    tensor[XY] += a.x * b.y;
    tensor[XZ] += a.x * b.z;
    tensor[YZ] += a.y * b.z;
}
