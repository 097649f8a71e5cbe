/* The constructors behind `driving_fixes`. */
#pragma once

#include "md/fix.h"

FixConstructor fix_nve_limit_new, fix_nve_noforce_new, fix_move_new, fix_momentum_new,
    fix_recenter_new;
FixConstructor fix_addforce_new, fix_efield_new, fix_gravity_new, fix_viscous_new, fix_spring_new,
    fix_spring_self_new, fix_indent_new;
FixConstructor fix_setforce_new, fix_aveforce_new, fix_lineforce_new, fix_planeforce_new;
FixConstructor fix_heat_new, fix_ehex_new, fix_thermal_conductivity_new, fix_viscosity_new;
FixConstructor fix_wall_reflect_new, fix_wall_lj93_new, fix_wall_lj126_new, fix_wall_lj1043_new,
    fix_wall_harmonic_new, fix_wall_morse_new, fix_wall_region_new;
