/* From sums over each chunk's atoms to the values of fix ave/chunk. */
#pragma once

#include "accel/kernel.h"
#include "md/bias.h"

typedef struct {
    Bias bias;
    Members members; /* the atoms that have the bias */
    const double *mass;
    const vec3 *velocity;
    double *values;
} ThermalArgs;

/* m v^2, of the velocity without its bias. */
PHYSICS void weigh_thermal_motion(const ThermalArgs *a, int i) {
    vec3 velocity = a->velocity[i];
    if (members_include(&a->members, i))
        velocity = bias_remove(&a->bias, i, velocity);
    a->values[i] = a->mass[members_type(&a->members, i)] * vec3_dot(velocity, velocity);
}
KERNEL(weigh_thermal_motion, ThermalArgs)

/* What a sum is divided by. */
typedef enum { PER_SAMPLE, PER_ATOM, PER_VOLUME, PER_FREEDOM } Divisor;

typedef struct {
    const double *totals; /* by chunk and column; the first column counts the atoms */
    double *values;       /* laid out alike; they are added to */
    int column, columns;
    int samples; /* in the totals */
    Divisor divisor;
    double unit;
    const double *volumes; /* by chunk */
    ivec3 stretch;         /* 1 for each axis whose length multiplies them */
    const Box *box;
    double freedom_per_atom, freedom_per_chunk;
} NormalizeArgs;

PHYSICS double stretched_volume(const NormalizeArgs *a, int chunk) {
    double volume = a->volumes[chunk];
    for (int axis = 0; axis < 3; axis++)
        if (a->stretch.at[axis])
            volume *= a->box->hi.at[axis] - a->box->lo.at[axis];
    return volume;
}

PHYSICS double chunk_divisor(const NormalizeArgs *a, int chunk) {
    double atoms = a->totals[(size_t)chunk * a->columns];
    switch (a->divisor) {
    case PER_ATOM:
        return atoms;
    case PER_VOLUME:
        return a->samples * stretched_volume(a, chunk);
    case PER_FREEDOM:
        return a->freedom_per_atom * atoms + a->freedom_per_chunk * a->samples;
    default:
        return a->samples;
    }
}

PHYSICS void normalize_chunk(const NormalizeArgs *a, int chunk) {
    size_t place = (size_t)chunk * a->columns + a->column;
    double divisor = chunk_divisor(a, chunk);
    if (divisor != 0)
        a->values[place] += a->unit * a->totals[place] / divisor;
}
KERNEL(normalize_chunk, NormalizeArgs)
