#include "pair/atom_sum.h"

#include "pair/atom_sum_real_kernels.h"

/* Where an AtomSum goes: into `width` of the `stride` values that `array` has for each atom. */
typedef struct {
    Array *array; /* NULL if the step does not want the sum */
    int first, width, stride;
    double scale;
} Destination;

static Destination destination_of(AtomSum sum, const ForceStep *step) {
    const Destination destinations[] = {
        [SUM_FORCE] = {&step->system->atoms.force, 0, 3, 3, QUANTUM},
        [SUM_ENERGY] = {step->atom_energy, 0, 1, 1, 1},
        [SUM_NORMAL_VIRIAL] = {step->atom_virial, XX, 3, TENSOR_SIZE, QUANTUM * QUANTUM},
        [SUM_SHEAR_VIRIAL] = {step->atom_virial, XY, 3, TENSOR_SIZE, QUANTUM * QUANTUM}};
    return destinations[sum];
}

Array *WITH_PRECISION(atom_sum_destination)(AtomSum sum, const ForceStep *step) {
    return destination_of(sum, step).array;
}

static void add_sum(Array *sums, Destination to, Side side, int count, double unit) {
    if (to.array)
        add_atom_sum_launch(side, count,
                            &(AddAtomSumArgs){array_read(sums, side),
                                              (double *)array_modify(to.array, side) + to.first,
                                              to.width, to.stride, to.scale * unit});
}

void WITH_PRECISION(atom_sums_add_shares)(Array sums[SUM_KINDS], const ForceStep *step, int count,
                                          double energy_unit) {
    for (AtomSum sum = SUM_ENERGY; sum < SUM_KINDS; sum++)
        add_sum(&sums[sum], destination_of(sum, step), step->atom_side, count, energy_unit);
}

void WITH_PRECISION(atom_sums_add)(Array sums[SUM_KINDS], const ForceStep *step) {
    Atoms *atoms = &step->system->atoms;
    if (step->forces_unset)
        array_zero(&atoms->force, step->atom_side);
    add_sum(&sums[SUM_FORCE], destination_of(SUM_FORCE, step), step->atom_side, atoms->count, 1);
    WITH_PRECISION(atom_sums_add_shares)(sums, step, atoms->count, 1);
}
