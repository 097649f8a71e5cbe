#include "system/kinetic.h"

#include "system/kinetic_kernels.h"

void kinetic_sum(System *system, GroupMask group, Side side, Array *sums) {
    Atoms *atoms = &system->atoms;
    const int *constraints = system->constraints ? array_read(system->constraints, side) : NULL;
    array_reset(sums, KINETIC_SIZE);
    sum_kinetic_launch(side, atoms->count,
                       &(SumKineticArgs){.members = members_of(atoms, group, side),
                                         .velocity = array_read(&atoms->velocity, side),
                                         .mass = array_read(&atoms->mass, side),
                                         .constraints = constraints,
                                         .energy_per_mv2 = system->units->energy_per_mv2},
                       array_overwrite(sums, side));
}
