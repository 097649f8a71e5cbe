#include "md/sanity.h"

#include "md/sanity_kernels.h"

#include <inttypes.h>

bool sanity_check(Simulation *simulation) {
    Atoms *atoms = &simulation->system.atoms;
    Side side = simulation->placement.atoms;
    double faults[FAULT_KINDS];
    find_faults_launch(side, atoms->count + 1,
                       &(FindFaultsArgs){.force = array_read(&atoms->force, side),
                                         .velocity = array_read(&atoms->velocity, side),
                                         .id = array_read(&atoms->id, side),
                                         .tally = array_read(&simulation->tally, side),
                                         .count = atoms->count},
                       kernel_mailbox(side));
    kernel_collect(side, faults, FAULT_KINDS);
    comm_max(simulation->comm, faults, FAULT_KINDS);

    const char *advice = "look for overlapping atoms or too long a timestep";
    for (int kind = BAD_FORCE; kind <= BAD_VELOCITY; kind++)
        if (faults[kind] > 0)
            return FAIL("the %s atom %" PRId64 " is not finite; %s",
                        kind == BAD_FORCE ? "force on" : "velocity of", (int64_t)faults[kind],
                        advice);
    return !(faults[BAD_TALLY] > 0) || FAIL("the energy or pressure is not finite; %s", advice);
}
