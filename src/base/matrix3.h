/* 3 x 3 matrices of doubles. */
#pragma once

#include "base/vec3.h"

typedef struct {
    vec3 row[3];
} matrix3;

PHYSICS vec3 matrix3_apply(const matrix3 *m, vec3 v) {
    return vec3_of(vec3_dot(m->row[0], v), vec3_dot(m->row[1], v), vec3_dot(m->row[2], v));
}

PHYSICS matrix3 matrix3_transpose(const matrix3 *m) {
    matrix3 transpose;
    for (int i = 0; i < 3; i++)
        transpose.row[i] = vec3_of(m->row[0].at[i], m->row[1].at[i], m->row[2].at[i]);
    return transpose;
}

PHYSICS double matrix3_determinant(const matrix3 *m) {
    return vec3_dot(m->row[0], vec3_cross(m->row[1], m->row[2]));
}

PHYSICS matrix3 matrix3_inverse(const matrix3 *m) {
    double determinant = matrix3_determinant(m);
    matrix3 columns;
    for (int i = 0; i < 3; i++)
        columns.row[i] =
            vec3_scale(1 / determinant, vec3_cross(m->row[(i + 1) % 3], m->row[(i + 2) % 3]));
    return matrix3_transpose(&columns);
}
