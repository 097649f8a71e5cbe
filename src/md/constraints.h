/* Which bonds and angles a constraint fix holds, and the clusters that they form. */
#pragma once

#include "bonded/ties.h"
#include "md/fix.h"

/* What the fix's words select. Flags are by type, from 1. */
typedef struct {
    bool *bonds, *angles, *atoms;
    double *masses;
    int mass_count;
    double stiffness; /* energy / distance^2, of the restraints in a minimisation */
} ConstraintChoice;

typedef struct {
    ConstraintChoice choice;
    /* Columns that travel with the atoms. A triangle's centre has the angle's type in
     * `holds_angle`, and of two atoms the one with the lower id is the centre. */
    Array ties;   /* Ties */
    Array counts; /* int: the constraints that the atom is the centre of */
    /* The rest is private. */
    System *system;
} Constraints;

/* Reads the keywords b, a, t, m, kbond and mol. The caller releases the constraints, even if this
 * fails; they must not move afterwards. */
bool constraints_read(Constraints *constraints, Words *words, System *system);
void constraints_release(Constraints *constraints);

/* Fills the columns, on the host, and makes the system count the constraints. Fails, and names the
 * atoms, if they do not form separate clusters of up to four. Any rank may hold any atom.
 * Collective.
 */
bool constraints_find(Constraints *constraints, const Comm *comm, GroupMask group);
/* Prints how many clusters there are of each kind. Collective. */
void constraints_describe(Constraints *constraints, const Comm *comm, Log *log);
