/* A stiff body that repels the atoms inside it: E = stiffness depth^3 / 3. */
#pragma once

#include "accel/kernel.h"
#include "md/driving/exertion.h"

typedef enum { INDENTER_SPHERE, INDENTER_CYLINDER, INDENTER_PLANE } IndenterShape;

typedef struct {
    AtomView atoms;
    Exertion exertion;
    IndenterShape shape;
    ivec3 across; /* the axes along which distance from the centre is measured */
    vec3 centre;
    double radius, stiffness;
    double outward; /* 1 if it pushes away from the centre, or up the axis of a plane; else -1 */
} IndentArgs;

PHYSICS vec3 indenter_across(const IndentArgs *a, vec3 v) {
    return vec3_of(a->across.x * v.x, a->across.y * v.y, a->across.z * v.z);
}

/* The vector of the sums is the force on the indenter. */
PHYSICS void indent_atom(const IndentArgs *a, int i, double *sums) {
    if (!atom_is_in_set(&a->atoms, i))
        return;
    vec3 apart = indenter_across(a, vec3_sub(a->atoms.position[i], a->centre));
    vec3 normal = vec3_from(a->across);
    if (a->shape != INDENTER_PLANE) {
        apart = box_nearest_image(a->atoms.box, apart);
        double distance = vec3_norm(apart);
        normal = distance > 0 ? vec3_scale(1 / distance, apart) : apart;
    }
    double depth = a->outward * (a->radius - vec3_dot(apart, normal));
    if (depth <= 0)
        return;
    double repulsion = a->stiffness * depth * depth;
    vec3 force = vec3_scale(a->outward * repulsion, normal);
    exert(&a->exertion, i, force, vec3_of(0, 0, 0), repulsion * depth / 3, sums);
    sums_add_vector(sums, SUM_VECTOR, vec3_scale(-1, force));
}
SUM_KERNEL(indent_atom, IndentArgs, SUM_VECTOR + 3)
