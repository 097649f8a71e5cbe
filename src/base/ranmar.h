/* The generator of Marsaglia, Zaman and Tsang, Stat. Probab. Lett. 9, 35 (1990), seeded as by
 * James, Comput. Phys. Commun. 60, 329 (1990). It serves only to turn molecules as LAMMPS does from
 * the same seed. */
#pragma once

enum { RANMAR_LAG = 97, LARGEST_RANMAR_SEED = 900000000 };

/* Numbers are in units of 2^-24. */
typedef struct {
    int lagged[RANMAR_LAG], place, offset;
} Ranmar;

/* From a seed within 1..LARGEST_RANMAR_SEED. The first draw is thrown away. */
Ranmar ranmar_start(int seed);
/* From 0 up to, but not including, 1. */
double ranmar_uniform(Ranmar *random);
