/* Random numbers for dynamics: Philox4x32-10 (Salmon, Moraes, Dror and Shaw, SC11, 2011). A draw is
 * a pure function of seed, atom and step, so it does not depend on side, threads or ranks. */
#pragma once

#include "base/vec3.h"

#include <Random123/philox.h>

/* Three independent numbers, each uniform in (-1/2, 1/2) with a mean of exactly 0. */
PHYSICS vec3 philox_centred(uint32_t seed, int64_t atom_id, int64_t step) {
    philox4x32_key_t key = {{seed, 0}};
    philox4x32_ctr_t counter = {{(uint32_t)atom_id, (uint32_t)((uint64_t)atom_id >> 32),
                                 (uint32_t)step, (uint32_t)((uint64_t)step >> 32)}};
    philox4x32_ctr_t bits = philox4x32_R(philox4x32_rounds, counter, key);
    return vec3_scale(0x1p-32, vec3_of((int32_t)bits.v[0] + 0.5, (int32_t)bits.v[1] + 0.5,
                                       (int32_t)bits.v[2] + 0.5));
}

/* A standard normal variate from the first two numbers of a draw (Box and Muller, Ann. Math. Stat.
 * 29, 610, 1958). */
PHYSICS double philox_to_normal(vec3 centred) {
    return sqrt(-2 * log(centred.x + 0.5)) * cos(2 * M_PI * centred.y);
}
