#include "measure/analysis/styles.h"

#include "accel/kernel.h"

AtomSet analysis_atoms(Gauge *gauge, GroupMask group) {
    Simulation *simulation = gauge->simulation;
    return (AtomSet){.system = &simulation->system,
                     .comm = simulation->comm,
                     .side = simulation->placement.atoms,
                     .group = group};
}

void analysis_collect(Gauge *gauge, double *sums, int count) {
    kernel_collect(gauge->simulation->placement.atoms, sums, count);
    comm_sum(gauge->simulation->comm, sums, count);
}

const ComputeStyle analysis_computes[] = {
    {"centro/atom", compute_centrosymmetry_new, "fcc|bcc|NEIGHBORS [axes yes|no]",
     "Each atom's centrosymmetry parameter, which is 0 in a perfect cubic crystal."},
    {"cna/atom", compute_common_neighbors_new, "CUTOFF",
     "Each atom's structure: 1 fcc, 2 hcp, 3 bcc, 4 icosahedral or 5 other."},
    {"com", compute_centre_new, "", "The group's centre of mass."},
    {"coord/atom", compute_coordination_new, "cutoff CUTOFF [group GROUP] [TYPES...]",
     "How many neighbours each atom has within the cutoff, for each range of types."},
    {"displace/atom", compute_displacement_new, "",
     "How far each atom has moved since the compute was defined: x, y, z and the distance."},
    {"gyration", compute_gyration_new, "", "The group's radius of gyration, and its tensor."},
    {"heat/flux", compute_heat_flux_new, "KINETIC_COMPUTE POTENTIAL_COMPUTE STRESS_COMPUTE",
     "The heat flux times the volume, and its convective part."},
    {"ke/atom", compute_atom_kinetic_new, "", "Each atom's kinetic energy."},
    {"msd", compute_msd_new, "[com yes|no] [average yes|no]",
     "The mean square displacement since the compute was defined: x, y, z and their sum."},
    {"pe/atom", compute_atom_energy_new, "[pair|bond|angle|dihedral|improper|kspace|fix]...",
     "Each atom's potential energy."},
    {"property/atom", compute_property_new, "PROPERTY...",
     "Properties of each atom, named as in dump custom."},
    {"rdf", compute_rdf_new, "BINS [TYPES TYPES]... [cutoff CUTOFF]",
     "Radial distribution functions, each with its coordination number."},
    {"stress/atom", compute_atom_stress_new,
     "TEMPERATURE_COMPUTE|NULL [ke|pair|bond|angle|dihedral|improper|kspace|fix|virial]...",
     "Each atom's stress times its volume."},
    {"vacf", compute_vacf_new, "",
     "The velocity autocorrelation since the compute was defined: x, y, z and their sum."},
    {0}};
