/* The computes of the family `analysis_computes`, and what they have in common. */
#pragma once

#include "md/atom_set.h"
#include "measure/compute.h"

ComputeConstructor compute_atom_energy_new, compute_atom_kinetic_new, compute_atom_stress_new;
ComputeConstructor compute_heat_flux_new, compute_property_new;
ComputeConstructor compute_centre_new, compute_gyration_new;
ComputeConstructor compute_displacement_new, compute_msd_new, compute_vacf_new;
ComputeConstructor compute_rdf_new, compute_coordination_new;
ComputeConstructor compute_centrosymmetry_new, compute_common_neighbors_new;

/* A group, where the atoms live. */
AtomSet analysis_atoms(Gauge *gauge, GroupMask group);
/* Completes a sum of `count` values that was launched into the mailbox. Collective. */
void analysis_collect(Gauge *gauge, double *sums, int count);
