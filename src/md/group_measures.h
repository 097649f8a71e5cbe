/* Collective measures of a set of atoms, from their unwrapped positions: centre of mass, gyration,
 * angular momentum and the like. They are summed where the atoms live. Every function is
 * collective. Masses that are not set count as 0, and a set without mass is at rest at 0. */
#pragma once

#include "base/matrix3.h"
#include "md/atom_set.h"

/* Atoms lie on a line if their inertia tensor, over the trace of their second moments, has a
 * determinant below this. */
#define COLLINEAR_DETERMINANT 1e-12

/* What to measure besides the count and the mass, as bits. What is left out is 0, and the arrays
 * that only it needs are not read. */
enum {
    MEASURE_CHARGE = 1,
    MEASURE_CENTRE = 2,
    MEASURE_VELOCITY = 4,
    MEASURE_FORCE = 8,
    MEASURE_SHAPE = 16, /* gyration and inertia; this and the next two include the centre */
    MEASURE_SPIN = 32,  /* those, and angular momentum and velocity */
    MEASURE_TORQUE = 64
};

/* The slots of a set's sums. The first are plain totals; from GROUP_SECOND_MOMENTS on they are
 * taken about the centre of mass, at the distance r from it. */
enum {
    GROUP_COUNT,
    GROUP_MASS,
    GROUP_CHARGE,
    GROUP_FIRST_MOMENT, /* m x */
    GROUP_MOMENTUM = GROUP_FIRST_MOMENT + 3,
    GROUP_FORCE = GROUP_MOMENTUM + 3,
    GROUP_SECOND_MOMENTS = GROUP_FORCE + 3, /* m r (x) r */
    GROUP_ANGULAR_MOMENTUM = GROUP_SECOND_MOMENTS + TENSOR_SIZE,
    GROUP_TORQUE = GROUP_ANGULAR_MOMENTUM + 3,
    GROUP_SUM_COUNT = GROUP_TORQUE + 3
};

/* Makes `sums` GROUP_SUM_COUNT doubles, summed over all ranks, for the next kernel to read with
 * the functions below. On one rank it neither copies nor waits. */
C_LINKAGE void group_sum(const AtomSet *set, unsigned wanted, Array *sums);

PHYSICS vec3 sums_vector(const double *sums, int slot) {
    return vec3_of(sums[slot], sums[slot + 1], sums[slot + 2]);
}

PHYSICS void sums_add_vector(double *sums, int slot, vec3 vector) {
    for (int axis = 0; axis < 3; axis++)
        sums[slot + axis] += vector.at[axis];
}

PHYSICS double group_inverse_mass(const double *sums) {
    return sums[GROUP_MASS] > 0 ? 1 / sums[GROUP_MASS] : 0;
}

PHYSICS vec3 group_centre(const double *sums) {
    return vec3_scale(group_inverse_mass(sums), sums_vector(sums, GROUP_FIRST_MOMENT));
}

PHYSICS vec3 group_velocity(const double *sums) {
    return vec3_scale(group_inverse_mass(sums), sums_vector(sums, GROUP_MOMENTUM));
}

/* I = trace(S) - S, for the second moments S. */
PHYSICS matrix3 group_inertia(const double *sums) {
    const double *s = sums + GROUP_SECOND_MOMENTS;
    matrix3 inertia = {{vec3_of(s[YY] + s[ZZ], -s[XY], -s[XZ]),
                        vec3_of(-s[XY], s[XX] + s[ZZ], -s[YZ]),
                        vec3_of(-s[XZ], -s[YZ], s[XX] + s[YY])}};
    return inertia;
}

/* Solves I omega = L. Atoms on a line do not turn about it. */
PHYSICS vec3 group_angular_velocity(const double *sums) {
    const double *s = sums + GROUP_SECOND_MOMENTS;
    double trace = s[XX] + s[YY] + s[ZZ];
    if (trace == 0)
        return vec3_of(0, 0, 0);
    matrix3 inertia = group_inertia(sums);
    for (int axis = 0; axis < 3; axis++)
        inertia.row[axis] = vec3_scale(1 / trace, inertia.row[axis]);
    vec3 of_line = vec3_scale(1 / trace, sums_vector(sums, GROUP_ANGULAR_MOMENTUM));
    if (matrix3_determinant(&inertia) < COLLINEAR_DETERMINANT)
        return of_line;
    matrix3 inverse = matrix3_inverse(&inertia);
    return matrix3_apply(&inverse, of_line);
}

typedef struct {
    double count, mass, charge;
    vec3 centre, velocity; /* of mass */
    vec3 force;
    double gyration;                     /* the radius */
    double gyration_tensor[TENSOR_SIZE]; /* a length squared */
    matrix3 inertia;
    vec3 angular_momentum, angular_velocity, torque; /* about the centre of mass */
} GroupMeasures;

/* The same as numbers on the host, which waits for them. */
C_LINKAGE GroupMeasures group_measure(const AtomSet *set, unsigned wanted);
/* Of the positions as they are, not unwrapped. Without atoms, bounds_empty(). */
C_LINKAGE Bounds group_bounds(const AtomSet *set);

/* Takes the velocity of the centre of mass off every atom, along the axes that are not 0. `sums`
 * are the set's, with MEASURE_VELOCITY. */
C_LINKAGE void group_stop_drift(const AtomSet *set, Array *sums, ivec3 axes);
/* Takes the set's rotation as a rigid body off every atom. `sums` have MEASURE_SPIN. */
C_LINKAGE void group_stop_spin(const AtomSet *set, Array *sums);
