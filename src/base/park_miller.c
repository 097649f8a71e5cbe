#include "base/park_miller.h"

enum { MULTIPLIER = 16807, HASH_SEED_MASK = (1 << 27) - 1, HASH_DISCARDED = 5 };

ParkMiller park_miller_start(int seed, int discarded) {
    ParkMiller random = {.state = (uint32_t)seed};
    for (int i = 0; i < discarded; i++)
        park_miller_uniform(&random);
    return random;
}

/* The mixing stage of Jenkins's one-at-a-time hash. Bytes count as signed, as they do for LAMMPS on
 * x86. */
static uint32_t hash_bytes(uint32_t hash, const void *data, size_t count) {
    const signed char *bytes = data;
    for (size_t i = 0; i < count; i++) {
        hash += (uint32_t)bytes[i];
        hash += hash << 10;
        hash ^= hash >> 6;
    }
    return hash;
}

ParkMiller park_miller_at(int seed, vec3 position) {
    uint32_t hash = hash_bytes(hash_bytes(0, &seed, sizeof seed), &position, sizeof position);
    hash += hash << 3;
    hash ^= hash >> 11;
    hash += hash << 15;
    return park_miller_start(int_max((int)(hash & HASH_SEED_MASK), 1), HASH_DISCARDED);
}

double park_miller_uniform(ParkMiller *random) {
    random->state = (uint32_t)((uint64_t)random->state * MULTIPLIER % PARK_MILLER_MODULUS);
    return random->state * (1.0 / PARK_MILLER_MODULUS);
}

static double draw_uniform(void *random) {
    return park_miller_uniform(random);
}

double park_miller_gaussian(ParkMiller *random) {
    return polar_gaussian(&random->polar, draw_uniform, random);
}
