/* Keeping atoms and box consistent: wrapping atoms through periodic faces, fitting shrink-wrapped
 * faces to the atoms, and noticing atoms that have gone. */
#pragma once

#include "comm/comm.h"
#include "system/system.h"

typedef struct {
    int64_t escaped; /* the id of an atom that is past a fixed face, or 0 */
    /* Of the others on all ranks, unless a face is shrink-wrapped: minus the least coordinates, and
     * then the greatest. */
    double bounds[6];
} Confinement;

/* Fails, naming the atom, if a position is not finite, or is outside a periodic face by more than
 * both a box length and `longest_jump`: that is a blow-up, and no crossing. Collective. */
bool confine_atoms(System *system, const Comm *comm, Side side, double longest_jump,
                   Confinement *found);

PHYSICS bool is_past_fixed_face(const Box *box, vec3 fractional) {
    const double rounding = 1e-12; /* a lattice site may lie exactly on a tilted face */
    bool past = false;
    for (int axis = 0; axis < 3; axis++)
        past |= (box->boundary[axis][0] == BOUNDARY_FIXED && fractional.at[axis] < -rounding) ||
                (box->boundary[axis][1] == BOUNDARY_FIXED && fractional.at[axis] >= 1 + rounding);
    return past;
}
