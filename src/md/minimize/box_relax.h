/* fix box/relax: the cell as further coordinates of a minimisation. The objective gains
 *
 *     p (V - V0) + E_strain,
 *
 * with the strain energy of Parrinello and Rahman (J. Appl. Phys. 52, 7182, 1981). A coordinate is
 * a component of the cell matrix over the first cell's length along its row, so a step is a
 * strain, and a force is an energy. Under `iso` there is one coordinate, which has the place XX. */
#pragma once

#include "md/dilation.h"
#include "md/fix.h"

typedef struct BoxRelax BoxRelax;

bool fix_box_relax_new(Words *words, const FixStep *step, Fix **fix);
/* NULL for a fix of another style. */
BoxRelax *box_relax_of(Fix *fix);

/* The number of coordinates; 0 for NULL. */
int box_relax_freedoms(const BoxRelax *relax);
double box_relax_largest_strain(const BoxRelax *relax);
GroupMask box_relax_dilated_group(const BoxRelax *relax);

double box_relax_energy(const BoxRelax *relax, const Box *box);
Triangle box_relax_force(const BoxRelax *relax, const Box *box, const double *tally);
/* Sets what the fix controls of `box` to `origin` under `strain`. Returns the map of positions. */
Dilation box_relax_strain(const BoxRelax *relax, const Box *origin, Triangle strain, Box *box);
/* After an iteration: makes the box the reference if that is due, which changes the objective. */
bool box_relax_renew(BoxRelax *relax, const FixStep *step);

static inline double strain_dot(Triangle a, Triangle b) {
    double sum = 0;
    for (int k = 0; k < TENSOR_SIZE; k++)
        sum += a.at[k] * b.at[k];
    return sum;
}

static inline double strain_largest(Triangle strain) {
    double largest = 0;
    for (int k = 0; k < TENSOR_SIZE; k++)
        largest = fmax(largest, fabs(strain.at[k]));
    return largest;
}
