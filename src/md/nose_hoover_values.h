/* The state of a Nose-Hoover fix as lists of numbers: for f_ID and f_ID[i], and for restart files.
 * All but the first are methods of the fix. */
#pragma once

#include "md/fix.h"
#include "md/nose_hoover.h"

int nose_hoover_vector_size(const NoseHooverSettings *settings);

double nose_hoover_energy(Fix *fix, const FixStep *step);
void nose_hoover_vector(Fix *fix, const FixStep *step, double *values);
int nose_hoover_save(Fix *fix, const FixStep *step, double *saved);
bool nose_hoover_restore(Fix *fix, const FixStep *step, const double *saved, int count);
