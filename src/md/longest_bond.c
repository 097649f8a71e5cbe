#include "md/longest_bond.h"

#include "md/longest_bond_kernels.h"

double longest_bond(const FixStep *step) {
    if (!step->locator)
        return 0;
    System *system = step->system;
    Side side = step->side;
    double squared = 0;
    measure_bonds_launch(side, system->atoms.count,
                         &(MeasureBondsArgs){topology_view(system, side),
                                             locator_view(step->locator), system_box(system, side),
                                             array_read(&system->atoms.position, side)},
                         kernel_mailbox(side));
    kernel_collect(side, &squared, 1);
    comm_max(step->comm, &squared, 1);
    return sqrt(fmax(squared, 0));
}
