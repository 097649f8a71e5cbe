/* The schedule of fix deform: what each length and tilt of the box is to be, and when. */
#pragma once

#include "md/fix.h"
#include "md/fix_deform_kernels.h"

typedef enum {
    DEFORM_NONE,
    DEFORM_FINAL,
    DEFORM_DELTA,
    DEFORM_VEL,
    DEFORM_ERATE,
    DEFORM_TRATE,
    DEFORM_WIGGLE,
    DEFORM_VARIABLE,
    DEFORM_SCALE, /* this and the next are for lengths only */
    DEFORM_VOLUME
} DeformStyle;

/* For one component. A tilt counts as a length whose low end stays at 0. */
typedef struct {
    DeformStyle style;
    double low, high; /* final, delta: where the ends go, or by how much */
    double amount;    /* the other styles: a velocity, a rate, an amplitude or a factor */
    double period;
    char *variables[2]; /* owned: the change and its rate */
} Stretch;

typedef enum { REMAP_POSITIONS, REMAP_VELOCITIES, REMAP_NOTHING } Remap;

typedef struct {
    Stretch stretches[TENSOR_SIZE];
    Remap remap;
    bool flips;
} Deformation;

/* Takes all the words after N. Distances end up in box units. */
bool deformation_read(Deformation *deformation, Words *words, vec3 lattice_spacing);
void deformation_release(Deformation *deformation);
/* Fails if the box cannot be deformed so. */
bool deformation_check(const Deformation *deformation, const Box *box);

/* A point of the schedule. */
typedef struct {
    const Box *start;   /* at the time 0 */
    const Box *present; /* before the box is changed */
    double time, duration;
    /* NULL before the first step, when only the styles that are linear in time have a rate. */
    const VariableSource *variables;
} DeformMoment;

/* Sets the shape, and the rates of `flow`. Fails if a length is not positive. Collective. */
bool deformation_at(const Deformation *deformation, const DeformMoment *moment, BoxShape *shape,
                    Flow *flow);
