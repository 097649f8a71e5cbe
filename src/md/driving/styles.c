#include "md/driving/styles.h"

#include "md/fix_styles.h"

#define UNITS " [units lattice|box]"
#define FACE "(xlo|xhi|ylo|yhi|zlo|zhi POSITION|EDGE"
#define FLAT_WALL(coefficients) FACE " " coefficients " CUTOFF)..." UNITS " [pbc yes|no] [fld no]"

const FixStyle driving_fixes[] = {
    {"nve/limit", fix_nve_limit_new, "XMAX",
     "As nve, but moves no atom farther than XMAX in a step."},
    {"nve/noforce", fix_nve_noforce_new, "", "Moves atoms at the velocities that they have."},
    {"move", fix_move_new,
     "linear VX|NULL VY|NULL VZ|NULL" UNITS "\n"
     "wiggle AX|NULL AY|NULL AZ|NULL PERIOD" UNITS "\n"
     "rotate PX PY PZ RX RY RZ PERIOD" UNITS "\n"
     "transrot VX VY VZ PX PY PZ RX RY RZ PERIOD" UNITS "\n"
     "variable v_DX|NULL v_DY|NULL v_DZ|NULL v_VX|NULL v_VY|NULL v_VZ|NULL",
     "Moves atoms along a prescribed path."},
    {"momentum", fix_momentum_new, "EVERY [linear 0|1 0|1 0|1] [angular] [rescale]",
     "Removes a group's drift and rotation."},
    {"recenter", fix_recenter_new,
     "X|INIT|NULL Y|INIT|NULL Z|INIT|NULL [shift GROUP] [units lattice|box|fraction]",
     "Shifts atoms so that a group's centre of mass stays in place."},

    {"setforce", fix_setforce_new, "FX|NULL FY|NULL FZ|NULL [region ID]",
     "Replaces the force on each atom."},
    {"aveforce", fix_aveforce_new, "FX|NULL FY|NULL FZ|NULL [region ID]",
     "Gives each atom the group's mean force, plus a given one."},
    {"lineforce", fix_lineforce_new, "X Y Z", "Keeps only the part of each force along a line."},
    {"planeforce", fix_planeforce_new, "X Y Z",
     "Keeps only the part of each force in the plane with this normal."},
    {"addforce", fix_addforce_new, "FX FY FZ [every N] [region ID] [energy v_NAME]",
     "Adds a force to each atom."},
    {"efield", fix_efield_new, "EX EY EZ [region ID] [energy|potential v_NAME]",
     "Applies an electric field to the charges."},
    {"gravity", fix_gravity_new,
     "MAGNITUDE vector X Y Z\nMAGNITUDE chute ANGLE\nMAGNITUDE spherical PHI THETA",
     "Adds a force in proportion to each atom's mass."},
    {"viscous", fix_viscous_new, "GAMMA [scale TYPE RATIO]...",
     "Adds a friction in proportion to each atom's velocity."},
    {"spring", fix_spring_new,
     "tether K X|NULL Y|NULL Z|NULL R0\ncouple GROUP K X|NULL Y|NULL Z|NULL R0",
     "Ties a group's centre of mass to a point, or to that of another group."},
    {"spring/self", fix_spring_self_new, "K [xyz|xy|xz|yz|x|y|z]",
     "Ties each atom to where it is now."},
    {"indent", fix_indent_new,
     "K sphere X Y Z R [side in|out]" UNITS "\n"
     "K cylinder x|y|z C1 C2 R [side in|out]" UNITS "\n"
     "K plane x|y|z POSITION lo|hi" UNITS,
     "Pushes atoms out of a sphere, a cylinder or a half-space."},

    {"heat", fix_heat_new, "EVERY FLUX [region ID]",
     "Adds heat at a given rate, by scaling velocities about the centre of mass."},
    {"ehex", fix_ehex_new, "EVERY FLUX [region ID] [hex]",
     "As heat, with a correction of the positions that lessens the energy's drift."},
    {"thermal/conductivity", fix_thermal_conductivity_new, "EVERY x|y|z LAYERS [swap N]",
     "Drives a flow of heat by swapping velocities between two layers."},
    {"viscosity", fix_viscosity_new, "EVERY x|y|z x|y|z LAYERS [swap N] [vtarget SPEED|INF]",
     "Drives a shear flow by swapping a component of momentum between two layers."},

    {"wall/reflect", fix_wall_reflect_new, FACE ")..." UNITS, "Mirrors atoms at flat walls."},
    {"wall/lj93", fix_wall_lj93_new, FLAT_WALL("EPSILON SIGMA"), "Adds flat 9-3 walls."},
    {"wall/lj126", fix_wall_lj126_new, FLAT_WALL("EPSILON SIGMA"), "Adds flat 12-6 walls."},
    {"wall/lj1043", fix_wall_lj1043_new, FLAT_WALL("EPSILON SIGMA"), "Adds flat 10-4-3 walls."},
    {"wall/harmonic", fix_wall_harmonic_new, FLAT_WALL("EPSILON SIGMA"),
     "Adds flat harmonic walls; SIGMA is not used."},
    {"wall/morse", fix_wall_morse_new, FLAT_WALL("D0 ALPHA R0"), "Adds flat Morse walls."},
    {"wall/region", fix_wall_region_new,
     "REGION lj93|lj126|lj1043|harmonic EPSILON SIGMA CUTOFF\nREGION morse D0 ALPHA R0 CUTOFF",
     "Makes the surface of a region a wall."},
    {0}};
