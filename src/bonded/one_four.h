/* The pair term between the ends of a CHARMM dihedral: Lennard-Jones with the pair style's 1-4
 * parameters, and bare Coulomb. Neither has a cutoff. */
#pragma once

#include "base/portable.h"

/* For a pair of atom types: E = c12 / r^12 - c6 / r^6. */
typedef struct {
    double c12, c6;
    double shift; /* what force switching adds to the energy within its inner cutoff */
} OneFourRow;

typedef struct {
    double vdw, coulomb, slope;
} OneFourTerm;

/* `charges` is their product, times the Coulomb constant. */
PHYSICS OneFourTerm one_four_term(const OneFourRow *row, bool shifted, double charges,
                                  double inverse_r) {
    double cube = inverse_r * inverse_r * inverse_r, sixth = cube * cube;
    double repulsion = row->c12 * sixth * sixth, attraction = row->c6 * sixth;
    double coulomb = charges * inverse_r;
    OneFourTerm term = {repulsion - attraction + (shifted ? row->shift : 0), coulomb,
                        (6 * attraction - 12 * repulsion - coulomb) * inverse_r};
    return term;
}

/* The shift is that of Steinbach and Brooks, J. Comput. Chem. 15, 667 (1994). */
PHYSICS OneFourRow one_four_row(double epsilon, double sigma, double inner, double outer) {
    double c6 = 4 * epsilon * pow(sigma, 6), c12 = c6 * pow(sigma, 6);
    OneFourRow row = {c12, c6, c6 / pow(inner * outer, 3) - c12 / pow(inner * outer, 6)};
    return row;
}
