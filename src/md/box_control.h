/* What the fixes that change the box have in common. */
#pragma once

#include "md/dilation.h"
#include "md/fix.h"

/* x, y, z, xy, xz and yz, by component of the cell. */
extern const char *const cell_component_names[TENSOR_SIZE];
/* The axis along which the edge runs that each component belongs to. */
extern const int cell_component_edges[TENSOR_SIZE];

/* Fails if a later fix controls one of the same components. */
bool box_check_sole_control(const Fix *fix);
/* Moves a group's atoms along with the box. The dilation lies on the step's side. */
void box_carry_atoms(const FixStep *step, GroupMask group, const Dilation *dilation);
