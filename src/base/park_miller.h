/* The "minimal standard" generator of Park and Miller, Commun. ACM 31, 1192 (1988). It serves only
 * to build the starting states that LAMMPS builds from the same seeds. */
#pragma once

#include "base/polar.h"
#include "base/vec3.h"

enum { PARK_MILLER_MODULUS = 2147483647, LARGEST_SEED = PARK_MILLER_MODULUS - 1 };

typedef struct {
    uint32_t state;
    Polar polar;
} ParkMiller;

/* Starts from a seed within 1..LARGEST_SEED, and throws the first `discarded` draws away. */
ParkMiller park_miller_start(int seed, int discarded);
/* A stream that depends on the seed and on every bit of the position. */
ParkMiller park_miller_at(int seed, vec3 position);

/* Between 0 and 1, exclusive. */
double park_miller_uniform(ParkMiller *random);
/* With mean 0 and variance 1. */
double park_miller_gaussian(ParkMiller *random);
