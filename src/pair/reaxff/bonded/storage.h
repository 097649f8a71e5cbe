/* The arrays behind a Network. */
#pragma once

#include "pair/reaxff/bonded/network.h"
#include "pair/reaxff/run.h"

/* Private to the bonded term and its table of bonds. Each array is the Network's of that name. */
typedef struct {
    const ReaxModel *model;
    Atoms *atoms;
    Side side;
    TypedList candidates, hydrogen_candidates;
    Array types, bond_types, angle_ranges, angles, torsion_of, torsions, hbonds, reach_squared;
    Array first_end, first_bond, raw_totals, valences, has_donor, by_total, by_raw_total, force;
    Array ends, arms, bonds, end_slopes;
} NetworkStorage;

void network_storage_init(NetworkStorage *storage, const ReaxRun *run);
void network_storage_release(NetworkStorage *storage);

/* After a rebuild: lists the candidates, and sizes the per-atom arrays. It may fail on this rank
 * alone. */
bool network_storage_refresh(NetworkStorage *storage, Grid *grid);
/* Once first_end and first_bond hold each atom's counts: sums them, waits for the totals, and sizes
 * the per-bond arrays. Returns the number of bonds. */
int network_storage_fit_bonds(NetworkStorage *storage);
/* Fetches everything for writing on the storage's side. Per-atom energy and virial are left out. */
Network network_storage_fetch(NetworkStorage *storage);

/* The storage of a term from reax_bonded_term_new. */
NetworkStorage *reax_bonded_storage(ForceTerm *term);
