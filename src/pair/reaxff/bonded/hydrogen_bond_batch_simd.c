#define DUOMD_DOUBLE /* as the other bonded terms are, in either precision */

#include "pair/reaxff/bonded/hydrogen_bond_batch.h"

#include "pair/reaxff/bonded/hydrogen_bond.h"

static real load(const double *values) {
    real vector;
    memcpy(&vector, values, sizeof vector);
    return vector;
}

static void store(double *values, real vector) {
    memcpy(values, &vector, sizeof vector);
}

HydrogenBondBatchWork VARIANT(evaluate_hydrogen_bonds);

void VARIANT(evaluate_hydrogen_bonds)(const ReaxHbond *p, double order, int count,
                                      HydrogenBondBatch *batch) {
    const ReaxHbond law = *p; /* which the stores cannot change */
    for (int slot = 0; slot < count; slot += LANES) {
        real r_squared = load(batch->r_squared + slot), inverse_r = quick_inverse_sqrt(r_squared);
        HydrogenBondEnergy e = hydrogen_bond_energy(&law, order, r_squared * inverse_r, inverse_r,
                                                    load(batch->along + slot) * inverse_r);
        store(batch->inverse_r + slot, inverse_r);
        store(batch->energy + slot, e.energy);
        store(batch->by_order + slot, e.by_order);
        store(batch->by_length + slot, e.by_length);
        store(batch->by_cosine + slot, e.by_cosine);
    }
}
