#include "measure/compute.h"

#include "measure/compute_pair.h"
#include "measure/compute_pressure.h"
#include "measure/compute_temperature.h"

const ComputeStyle thermo_computes[] = {
    {"temp", compute_temp_new, "", "The temperature, and the tensor of m v v."},
    {"temp/com", compute_temp_com_new, "",
     "The temperature of the motion relative to the centre of mass."},
    {"temp/partial", compute_temp_partial_new, "0|1 0|1 0|1",
     "The temperature of the motion along some of x, y and z."},
    {"temp/deform", compute_temp_deform_new, "",
     "The temperature of the motion relative to a deforming box."},
    {"temp/ramp", compute_temp_ramp_new, "vx|vy|vz VLO VHI x|y|z LO HI [units lattice|box]",
     "The temperature of the motion relative to a linear profile."},
    {"temp/region", compute_temp_region_new, "REGION",
     "The temperature of the atoms that are in a region."},
    {"ke", compute_ke_new, "", "The kinetic energy."},
    {"pe", compute_pe_new, "[pair|bond|angle|dihedral|improper|kspace|fix]...",
     "The potential energy, or parts of it."},
    {"pressure", compute_pressure_new,
     "TEMPERATURE|NULL [ke|virial|pair|bond|angle|dihedral|improper|kspace|fix]...",
     "The pressure and its tensor, or parts of them."},
    {"pair", compute_pair_new, "STYLE [epair|evdwl|ecoul]",
     "The energy of the pair style or a sub-style, and its terms."},
    {0}};
