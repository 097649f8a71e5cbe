/* A minimisation under way: the objective, and the measures of its gradient, on which every method
 * is built. All the functions are collective. */
#pragma once

#include "md/minimize/box_relax.h"
#include "md/minimize/minimize.h"
#include "md/run_frame.h"

typedef struct Minimizer Minimizer;

typedef struct {
    /* Before the lists are built. It makes `state`, which `release` frees even after a failure. */
    bool (*init)(Minimizer *minimizer);
    /* Takes an iteration, and sets the result's `stop` if it is to be the last. */
    bool (*iterate)(Minimizer *minimizer);
    void (*release)(Minimizer *minimizer);
} MinimizeMethod;

extern const MinimizeMethod descent_method; /* cg and sd */
extern const MinimizeMethod damped_method;  /* fire and quickmin */

struct Minimizer {
    Run run; /* first, so that a step can find the rest */
    const MinimizeSettings *settings;
    const MinimizeMethod *method;
    void *state; /* the method's */
    MinimizeResult *result;
    Atoms *atoms;
    BoxRelax *relax; /* NULL if the box is fixed */
    Demand demand;   /* of each evaluation in this iteration */
    /* At the latest evaluation. The energy is times `energy_scale`, and forces are not. */
    double energy, energy_scale;
    Triangle cell_force;
};

static inline Side minimizer_side(const Minimizer *minimizer) {
    return minimizer->run.fix_step.side;
}

/* Computes the forces and the energy where the atoms and the box now are. */
bool minimizer_evaluate(Minimizer *minimizer);
/* Sets `energy` and `cell_force` from the latest forces' tally. */
void minimizer_read_tally(Minimizer *minimizer);

/* For two vectors a and b with a vec3 for each atom. */
typedef struct {
    double aa, ab, bb;
} Products;
Products minimizer_products(Minimizer *minimizer, Array *a, Array *b);

typedef struct {
    double component, length; /* the largest of any atom */
    double component_over_mass;
} Extremes;
Extremes minimizer_extremes(Minimizer *minimizer, Array *vectors);

Standing minimizer_standing(Minimizer *minimizer);
/* Whether the latest iteration's change of energy is within its tolerance. */
bool minimizer_energy_has_settled(const Minimizer *minimizer);
/* `squared_force` is the atoms' F . F. */
bool minimizer_force_has_vanished(Minimizer *minimizer, double squared_force);
