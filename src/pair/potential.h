/* What a pair potential is. Its header holds
 *
 *   - a function NAME(distance, parameters) over `real`, which every loop on every side runs;
 *   - the constants NAME_parameter_count; NAME_shared_count, for how many of the last parameters
 *     are the same for all types; and NAME_needs_root, if it uses distance.r or .inverse;
 *   - under PAIR_SETUP, a Potential named NAME_potential, which describes it to the script.
 *
 * Loops own cutoffs, masks and sums. Lengths and energies are in units that keep a float far from
 * overflow whatever the script's units are. */
#pragma once

#include "accel/real.h"

typedef struct {
    real r, squared, inverse, inverse_squared;
} Distance;

typedef struct {
    real energy;
    real force_over_r; /* -(dE/dr) / r: positive when it repels */
} PairTerm;

enum { MOST_COEFFICIENTS = 8, MOST_PARAMETERS = 11 };

/* The loops' units of length and energy, in the script's. */
typedef struct {
    double length, energy;
} KernelUnits;

#ifdef PAIR_SETUP
#include "base/fields.h"
#include "system/units.h"

typedef enum { MIX_GEOMETRIC, MIX_ARITHMETIC, MIX_SIXTH_POWER } MixRule;

/* What parameters depend on, besides the coefficients. */
typedef struct {
    double length, energy;       /* the KernelUnits */
    double inner_cutoff, cutoff; /* in that length */
    const Units *script_units;
} PairScales;

typedef struct {
    /* What `pair_coeff` takes, into an array of doubles. */
    Field coefficients[MOST_COEFFICIENTS];
    int coefficient_count;
    /* The last few may be left out together, and `complete` then supplies them. */
    int optional_count;
    void (*complete)(double *coefficients);
    /* Whether `pair_style` takes an inner cutoff first. All types then share the cutoffs. */
    bool has_inner_cutoff;
    bool has_charmm_constant; /* see system_coulomb_constant() */
    /* Turns coefficients into the function's parameters. */
    void (*derive)(const double *coefficients, const PairScales *scales, double *parameters);
    /* The coefficients for unlike types; NULL if they must be given. */
    void (*mix)(const double *first, const double *second, MixRule rule, double *mixed);
    MixRule usual_mix; /* until `pair_modify` gives another */
    /* The integral of r^2 E(r) from the cutoff on; NULL if there is no tail correction. */
    double (*tail)(const double *parameters, double cutoff);
} Potential;

#define COEFFICIENT(index) .offset = ((index) * sizeof(double))

static inline double mix_lengths(double a, double b, MixRule rule) {
    if (rule == MIX_SIXTH_POWER)
        return pow((pow(a, 6) + pow(b, 6)) / 2, 1.0 / 6);
    return rule == MIX_GEOMETRIC ? sqrt(a * b) : (a + b) / 2;
}

/* Well depths, given the lengths that go with them. The sixth-power rule is Waldman and Hagler's.
 */
static inline double mix_energies(double a, double b, double length_a, double length_b,
                                  MixRule rule) {
    if (rule != MIX_SIXTH_POWER || a * b == 0)
        return sqrt(a * b);
    return 2 * sqrt(a * b) * pow(length_a * length_b, 3) / (pow(length_a, 6) + pow(length_b, 6));
}
#endif
