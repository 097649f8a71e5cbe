/* A pair style as the loops need it for one run, but still in double. */
#pragma once

#include "pair/styles.h"
#include "pair/term.h"

typedef struct {
    PairStyle style;
    int type_count;
    KernelUnits units;
    double charge_scale;           /* makes the product of two charges Coulomb's `charges` */
    double longest_cutoff_squared; /* in kernel units */
    double *rows;    /* row_size(style) values for each ordered pair of types, from 0 */
    double *splines; /* of a table style; see pair/table.h */
    size_t spline_values;
    /* See EwaldFit. */
    double ewald_scale, ewald_energy[EWALD_MOST_TERMS], ewald_force_over_r[EWALD_MOST_TERMS];
    int ewald_terms;
    /* Over the volume, these are the whole system's tail energy and each diagonal of its virial. */
    double tail_energy, tail_virial;
    double self_energy, self_energy_per_charge_squared; /* of COULOMB_DSF; the first is a total */
} PairModel;

/* Its rows start as zeros, with which types do not interact. */
void model_init(PairModel *model, PairStyle style, const PairRun *run);
void model_release(PairModel *model);
/* For two types, from 0. */
double *model_row(const PairModel *model, int i, int j);
/* A value that is the same in all rows that use it. */
double model_shared_value(const PairModel *model, int index);
/* Whether a value is the same in all rows. */
bool model_has_one_value(const PairModel *model, int index);
/* Whether its potential is 0, as Lennard-Jones is with an epsilon of 0. */
bool model_row_vanishes(const PairModel *model, const double *row);
/* Whether the shared cutoffs would do for every row. */
bool model_has_common_cutoffs(const PairModel *model);
/* Whether a type, from 0, feels nothing but a COULOMB_LONG term, with the shared cutoff. */
bool model_is_light(const PairModel *model, int type);
/* Adds the force terms that compute it. They keep no pointer to it. */
void model_add_terms(PairModel *model, const PairRun *run, ForceTerms *terms);

/* Fits the real-space Ewald term to a precision, in kernel units. Returns the distance out to which
 * it holds: the cutoff, unless the term has vanished in that precision before it. */
double fit_ewald(PairModel *model, double g_ewald, double cutoff, Precision precision);
/* The same for a band-limited splitting, to its tolerance. */
void fit_band(PairModel *model, const Band *band, double cutoff, Precision precision);

typedef ForceTerm *PairTermMaker(const PairModel *model, const PairRun *run);
