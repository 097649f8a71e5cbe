/* Four-site water (Jorgensen et al., J. Chem. Phys. 79, 926), in which the oxygen's charge sits on
 * a massless site on the bisector of its bonds:
 *
 *     r_site = r_O + share (r_H1 - r_O) + share (r_H2 - r_O).
 *
 * The Coulomb terms run on the sites as if they were the atoms. The force on a site then goes to
 * its three atoms in those same proportions (Feenstra et al., J. Comput. Chem. 20, 786), which
 * leaves the sum of r (x) f, and so the virial, as it was. */
#pragma once

#include "md/neighborhood.h"

typedef struct {
    bool exist;
    AtomShares shares; /* of the Coulomb terms, which go to the atoms as the forces do */
    /* The rest is private. */
    Neighborhood *neighborhood;
    WaterModel water;
    double share;
    Array hydrogens;       /* two ints for each owned atom; NO_ATOM unless it is an oxygen */
    Array position, force; /* as in Atoms */
} ChargeSites;

/* There are none unless the pair style has a WaterModel. */
bool charge_sites_init(ChargeSites *sites, Neighborhood *neighborhood, WaterModel water);
void charge_sites_release(ChargeSites *sites);

/* After each rebuild: finds each oxygen's hydrogens. These three are collective. */
bool charge_sites_refresh(ChargeSites *sites);
/* Before the terms: places the sites of atoms and ghosts, and clears their forces and shares. */
void charge_sites_place(ChargeSites *sites);
/* After the terms: adds the sites' forces and shares to the atoms'. */
void charge_sites_spread(ChargeSites *sites);

/* Exchanges the atoms' positions and forces with the sites'. A second call undoes it. */
void charge_sites_swap(ChargeSites *sites);
