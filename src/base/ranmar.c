#include "base/ranmar.h"

enum { BITS = 24, ONE = 1 << BITS, SHORT_LAG = 33 };
enum { FIRST_OFFSET = 362436, OFFSET_STEP = 7654321, OFFSET_MODULUS = 16777213 };

/* Each bit of the table comes from a lagged product modulo 179 and a congruence modulo 169. */
Ranmar ranmar_start(int seed) {
    enum { SEED_SPLIT = 30082 };
    int high = (seed - 1) / SEED_SPLIT, low = (seed - 1) % SEED_SPLIT;
    int i = high / 177 % 177 + 2, j = high % 177 + 2, k = low / 169 % 178 + 1, l = low % 169;
    Ranmar random = {.place = RANMAR_LAG - 1, .offset = FIRST_OFFSET};
    for (int bit = 0; bit < RANMAR_LAG * BITS; bit++) {
        int m = i * j % 179 * k % 179;
        i = j;
        j = k;
        k = m;
        l = (53 * l + 1) % 169;
        random.lagged[bit / BITS] = 2 * random.lagged[bit / BITS] + (l * m % 64 >= 32);
    }
    ranmar_uniform(&random);
    return random;
}

double ranmar_uniform(Ranmar *random) {
    int *latest = &random->lagged[random->place];
    *latest = (*latest - random->lagged[(random->place + SHORT_LAG) % RANMAR_LAG] + ONE) % ONE;
    random->place = (random->place + RANMAR_LAG - 1) % RANMAR_LAG;
    random->offset = (random->offset - OFFSET_STEP + OFFSET_MODULUS) % OFFSET_MODULUS;
    return (double)((*latest - random->offset + ONE) % ONE) / ONE;
}
