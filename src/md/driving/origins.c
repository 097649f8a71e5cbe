#include "md/driving/origins.h"

#include "base/error.h"

bool origins_attach(Origins *origins, System *system) {
    if (system->atoms.column_count == MOST_ATOM_COLUMNS)
        return FAIL("too many fixes keep values for each atom; unfix some");
    *origins = (Origins){&system->atoms, ARRAY_OF(Origin, "origins")};
    atoms_attach(origins->atoms, &origins->column);
    array_zero(&origins->column, HOST);
    origins_complete(origins, system);
    return true;
}

void origins_complete(Origins *origins, System *system) {
    const Box *box = system_box(system, HOST);
    const vec3 *position = array_read(&system->atoms.position, HOST);
    const ivec3 *image = array_read(&system->atoms.image, HOST);
    Origin *origin = array_modify(&origins->column, HOST);
    for (int i = 0; i < system->atoms.count; i++)
        if (origin[i].is_set == 0)
            origin[i] = (Origin){box_unwrap(box, position[i], image[i]), true};
}

void origins_release(Origins *origins) {
    if (origins->atoms)
        atoms_detach(origins->atoms, &origins->column);
    array_release(&origins->column);
}
