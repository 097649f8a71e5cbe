/* How far the atoms and the box have moved since a rebuild. */
#pragma once

#include "accel/kernel.h"
#include "system/box.h"

enum { ATOM_MOVE_SQUARED, CORNER_MOVES, MOVE_KINDS };

typedef struct {
    const vec3 *position;
    vec3 *earlier_position;
    const Box *box;
    Box earlier_box;
} MovesArgs;

PHYSICS void note_position(const MovesArgs *a, int i) {
    a->earlier_position[i] = a->position[i];
}
KERNEL(note_position, MovesArgs)

PHYSICS double corner_move(const MovesArgs *a, int corner) {
    vec3 s = vec3_of(corner & 1, corner >> 1 & 1, corner >> 2);
    return vec3_norm(
        vec3_sub(box_from_fractional(a->box, s), box_from_fractional(&a->earlier_box, s)));
}

/* Those of the lowest and the highest corner; in a tilted box, the two longest of all. */
PHYSICS double corner_moves(const MovesArgs *a) {
    if (!a->box->triclinic)
        return corner_move(a, 0) + corner_move(a, 7);
    double longest = 0, second = 0;
    for (int corner = 0; corner < 8; corner++) {
        double move = corner_move(a, corner);
        second = fmax(second, fmin(longest, move));
        longest = fmax(longest, move);
    }
    return longest + second;
}

PHYSICS void measure_moves(const MovesArgs *a, int i, double *moves) {
    vec3 moved = vec3_sub(a->position[i], a->earlier_position[i]);
    raise_to(&moves[ATOM_MOVE_SQUARED], vec3_dot(moved, moved));
    if (i == 0)
        raise_to(&moves[CORNER_MOVES], corner_moves(a));
}
MAX_KERNEL(measure_moves, MovesArgs, MOVE_KINDS)
