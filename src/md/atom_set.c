#include "md/atom_set.h"

AtomView atom_set_view(const AtomSet *set) {
    Atoms *atoms = &set->system->atoms;
    return (AtomView){.members = members_of(atoms, set->group, set->side),
                      .has_zone = set->region != NULL,
                      .zone = region_zone(set->region, set->side),
                      .position = array_read(&atoms->position, set->side),
                      .image = array_read(&atoms->image, set->side),
                      .box = system_box(set->system, set->side),
                      .mass = array_read(&atoms->mass, set->side)};
}
