#include "md/last_forces.h"

#include <string.h>

static void copy_vectors(void *to, const void *from, int count) {
    if (count > 0)
        memcpy(to, from, (size_t)count * sizeof(vec3));
}

bool last_forces_hold(LastForces *last, Simulation *simulation) {
    Atoms *atoms = &simulation->system.atoms;
    TRY(atoms_check_room(atoms, 1));
    last->forces = ARRAY_OF(vec3, "last forces");
    atoms_attach(atoms, &last->forces);
    copy_vectors(array_overwrite(&last->forces, HOST), array_read(&atoms->force, HOST),
                 atoms->count);
    memcpy(last->tally, array_read(&simulation->tally, HOST), sizeof last->tally);
    return true;
}

void last_forces_restore(LastForces *last, Simulation *simulation) {
    Atoms *atoms = &simulation->system.atoms;
    copy_vectors(array_modify(&atoms->force, HOST), array_read(&last->forces, HOST), atoms->count);
    memcpy(array_overwrite(&simulation->tally, HOST), last->tally, sizeof last->tally);
    simulation->revision++;
}

void last_forces_let_go(LastForces *last, Simulation *simulation) {
    atoms_detach(&simulation->system.atoms, &last->forces);
    array_release(&last->forces);
}
