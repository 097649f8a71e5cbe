/* Turning the direction of descent, and moving the atoms along it. */
#pragma once

#include "accel/kernel.h"
#include "md/dilation.h"
#include "system/members.h"

/* Where an atom was at the start of a line search. */
typedef struct {
    vec3 position;
    ivec3 image;
    int padding;
} LineOrigin;

typedef struct {
    const vec3 *force, *position;
    const ivec3 *image;
    vec3 *direction, *previous_force;
    LineOrigin *origin;
    double beta; /* if it is 0, the old direction is not read */
} BeginLineArgs;

PHYSICS void begin_descent_line(const BeginLineArgs *a, int i) {
    vec3 force = a->force[i];
    a->direction[i] = a->beta != 0 ? vec3_add_scaled(force, a->beta, a->direction[i]) : force;
    a->previous_force[i] = force;
    LineOrigin origin = {a->position[i], a->image[i], 0};
    a->origin[i] = origin;
}
KERNEL(begin_descent_line, BeginLineArgs)

typedef struct {
    const LineOrigin *origin;
    const vec3 *direction;
    const ivec3 *image;
    vec3 *position;
    double alpha;
    Box box; /* at this point of the line */
    bool dilates;
    Members dilated;
    Dilation dilation; /* from the box at the origin */
} MoveAlongLineArgs;

/* A rebuild during the search may have wrapped the atom, and it stays on that side. */
PHYSICS void move_along_line(const MoveAlongLineArgs *a, int i) {
    LineOrigin origin = a->origin[i];
    vec3 position = origin.position;
    if (a->dilates && members_include(&a->dilated, i))
        position = dilation_apply(&a->dilation, position);
    position = vec3_add_scaled(position, a->alpha, a->direction[i]);
    vec3 crossings = vec3_sub(vec3_from(a->image[i]), vec3_from(origin.image));
    a->position[i] = vec3_sub(position, box_span(&a->box, crossings));
}
KERNEL(move_along_line, MoveAlongLineArgs)
