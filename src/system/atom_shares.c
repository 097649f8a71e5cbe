#include "system/atom_shares.h"

void atom_shares_init(AtomShares *shares) {
    *shares = (AtomShares){0};
    for (ForcePart part = 0; part < FORCE_PART_COUNT; part++) {
        shares->energy[part] = ARRAY_OF(double, "atom energy");
        shares->virial[part] = ARRAY_OF(double[TENSOR_SIZE], "atom virial");
    }
}

void atom_shares_release(AtomShares *shares) {
    for (ForcePart part = 0; part < FORCE_PART_COUNT; part++) {
        array_release(&shares->energy[part]);
        array_release(&shares->virial[part]);
    }
}

void atom_shares_begin(AtomShares *shares, const Atoms *atoms, bool are_wanted) {
    shares->are_wanted = are_wanted;
    if (!are_wanted)
        return;
    shares->atom_count = atoms->count;
    for (ForcePart part = 0; part < FORCE_PART_COUNT; part++)
        shares->is_open[part] = false;
}

static void clear(Array *column, const Atoms *atoms, Side side) {
    array_reset(column, (size_t)atoms->count + (size_t)atoms->ghost_count);
    array_zero(column, side);
}

void atom_shares_open(AtomShares *shares, ForcePart part, const Atoms *atoms, Side side) {
    if (shares->is_open[part])
        return;
    shares->is_open[part] = true;
    clear(&shares->energy[part], atoms, side);
    clear(&shares->virial[part], atoms, side);
}
