#include "md/box_control.h"

#include "md/box_control_kernels.h"

const char *const cell_component_names[TENSOR_SIZE] = {"x", "y", "z", "xy", "xz", "yz"};
const int cell_component_edges[TENSOR_SIZE] = {
    [XX] = 0, [YY] = 1, [ZZ] = 2, [XY] = 1, [XZ] = 2, [YZ] = 2};

bool box_check_sole_control(const Fix *fix) {
    for (const Fix *other = fix->next; other; other = other->next)
        for (int k = 0; k < TENSOR_SIZE; k++)
            if (fix->box_components & other->box_components & 1U << k)
                return FAIL("fixes '%s' and '%s' both change the same dimension of the box, %s; "
                            "unfix one, or leave %s out of it",
                            fix->id, other->id, cell_component_names[k], cell_component_names[k]);
    return true;
}

void box_carry_atoms(const FixStep *step, GroupMask group, const Dilation *dilation) {
    Atoms *atoms = &step->system->atoms;
    dilate_atoms_launch(step->side, atoms->count,
                        &(DilateAtomsArgs){members_of(atoms, group, step->side), dilation,
                                           array_modify(&atoms->position, step->side)});
}
