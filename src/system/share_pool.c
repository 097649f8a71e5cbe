#include "system/share_pool.h"

enum { SUMS_PER_ATOM = 1 + TENSOR_SIZE };

SharePool share_pool_open(Array *sums, const System *system, Side side) {
    array_reset(sums, SUMS_PER_ATOM * (size_t)(system->atoms.count + system->atoms.ghost_count));
    array_zero(sums, side);
    return share_pool_fetch(sums, system, side);
}

SharePool share_pool_fetch(Array *sums, const System *system, Side side) {
    ExactSum *energy = array_modify(sums, side);
    return (SharePool){energy, energy + sums->count / SUMS_PER_ATOM,
                       units_atomic_energy(system->units)};
}

void share_pool_add_to(Array *sums, Side side, Array *energy, Array *virial) {
    const ExactSum *pooled = array_read(sums, side);
    int atoms = (int)(sums->count / SUMS_PER_ATOM);
    if (energy)
        exact_sums_add_to(side, atoms, pooled, array_modify(energy, side));
    if (virial)
        exact_sums_add_to(side, atoms * TENSOR_SIZE, pooled + atoms, array_modify(virial, side));
}
