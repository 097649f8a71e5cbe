#include "md/sanity.h"

#include "base/blow_up.h"
#include "md/sanity_kernels.h"

bool sanity_check(Simulation *simulation) {
    Atoms *atoms = &simulation->system.atoms;
    Side side = simulation->placement.atoms;
    double faults[FAULT_KINDS];
    find_faults_launch(side, atoms->count + 1,
                       &(FindFaultsArgs){.force = array_read(&atoms->force, side),
                                         .velocity = array_read(&atoms->velocity, side),
                                         .position = array_read(&atoms->position, side),
                                         .tally = array_read(&simulation->tally, side),
                                         .count = atoms->count},
                       kernel_mailbox(side));
    kernel_collect(side, faults, FAULT_KINDS);
    comm_max(simulation->comm, faults, FAULT_KINDS);

    static const char *const subjects[] = {[BAD_POSITION] = "a position",
                                           [BAD_FORCE] = "a force",
                                           [BAD_VELOCITY] = "a velocity",
                                           [BAD_TALLY] = "the energy or pressure"};
    for (int kind = 0; kind < FAULT_KINDS; kind++)
        if (faults[kind] > 0)
            return FAIL_BLOWN_UP(
                AFTER_FORCES, 0,
                "%s is not finite; look for overlapping atoms or too long a timestep",
                subjects[kind]);
    return true;
}
