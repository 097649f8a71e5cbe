#include "system/system.h"

#include "base/error.h"

#include <string.h>

void system_init(System *system) {
    *system = (System){.units = &unit_styles[0], .dielectric = 1, .box = ARRAY_OF(Box, "box")};
    array_reset(&system->box, 1);
    *(Box *)array_overwrite(&system->box, HOST) =
        (Box){.lo = vec3_of(-0.5, -0.5, -0.5), .hi = vec3_of(0.5, 0.5, 0.5), .dimension = 3};
    atoms_init(&system->atoms);
    topology_init(&system->topology);
}

void system_release(System *system) {
    array_release(&system->box);
    atoms_release(&system->atoms);
    topology_release(&system->topology);
}

const Box *system_box(System *system, Side side) {
    return array_read(&system->box, side);
}

Box *system_modify_box(System *system, Side side) {
    return array_modify(&system->box, side);
}

double system_coulomb_constant(const System *system) {
    const double charmm_constant = 332.0716; /* kcal/mol Angstrom / e^2 */
    bool is_charmm = system->has_charmm_constant && strcmp(system->units->name, "real") == 0;
    return (is_charmm ? charmm_constant : system->units->coulomb) / system->dielectric;
}

bool system_check_masses(System *system) {
    const double *mass = array_read(&system->atoms.mass, HOST);
    for (int type = 1; type <= system->atoms.type_count; type++)
        if (!(mass[type] > 0))
            return FAIL("atom type %d has no mass; set it with 'mass %d VALUE'", type, type);
    return true;
}
