/* What a bonded potential is. Its header holds
 *
 *   - a struct of coefficients;
 *   - a function NAME(coefficients, shape) that returns the energy and its slopes
 * (bonded/shapes.h);
 *   - under BONDED_SETUP, a BondedPotential named NAME_potential, which describes it to the script.
 */
#pragma once

#include "bonded/shapes.h"

/* A function of one variable, and its derivative. */
typedef struct {
    double value, slope;
} Curve;

/* k x^2 */
PHYSICS Curve spring(double k, double x) {
    Curve curve = {k * x * x, 2 * k * x};
    return curve;
}

/* k[0] x^2 + k[1] x^3 + k[2] x^4 */
PHYSICS Curve quartic(const double *k, double x) {
    Curve curve = {x * x * (k[0] + x * (k[1] + x * k[2])),
                   x * (2 * k[0] + x * (3 * k[1] + x * 4 * k[2]))};
    return curve;
}

/* k [1 + cos(n phi - phase)] */
typedef struct {
    double k;
    int n;
    Turn phase;
} Wave;

PHYSICS Curve wave_at(const Wave *wave, Turn phi) {
    Turn turn = turn_multiple(wave->n, phi, wave->phase);
    Curve curve = {wave->k * (1 + turn.cosine), -wave->k * wave->n * turn.sine};
    return curve;
}

#ifdef BONDED_SETUP
#include "base/fields.h"

enum { MOST_COEFFICIENT_SETS = 6, MOST_SET_FIELDS = 6 };

/* What one `_coeff` command, or one section of a data file, gives. */
typedef struct {
    const char *keyword; /* of a cross term; NULL for the first set */
    Field fields[MOST_SET_FIELDS];
} CoefficientSet;

typedef struct {
    CoefficientSet sets[MOST_COEFFICIENT_SETS];
    void (*derive)(void *coefficients); /* sets the members that no field does; may be NULL */
    /* Names of fields of the first set; NULL if there is none. */
    const char *equilibrium;     /* the length or angle at which a constraint holds the term */
    const char *one_four_weight; /* of a CHARMM pair term between the first atom and the last */
    bool shifts_one_four;        /* whether that term's energy suits a force-switched pair style */
    bool can_break;              /* whether it returns a BondState */
} BondedPotential;

/* Parsers for a FIELD_CUSTOM. */
bool read_degrees(Words *words, void *radians);       /* double */
bool read_phase(Words *words, void *turn);            /* Turn, from degrees */
bool read_multiplicity(Words *words, void *multiple); /* int */

#define DEGREES(Type, member) FIELD_CUSTOM, AT(Type, member), .parse = read_degrees
#define PHASE(Type, member) FIELD_CUSTOM, AT(Type, member), .parse = read_phase
#define MULTIPLICITY(Type, member) FIELD_CUSTOM, AT(Type, member), .parse = read_multiplicity
#endif
