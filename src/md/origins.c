#include "md/origins.h"

#include "base/error.h"

bool origins_attach(Origins *origins, Atoms *atoms) {
    origins->column = ARRAY_OF(Origin, "origins");
    TRY(atoms_attach_zeros(atoms, &origins->column));
    origins->atoms = atoms;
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
