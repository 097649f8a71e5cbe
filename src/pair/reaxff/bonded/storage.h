/* The arrays behind a Network. */
#pragma once

#include "pair/reaxff/bonded/network.h"
#include "pair/reaxff/run.h"

/* Private to the bonded term and its table of bonds. Each array is the Network's of that name. */
typedef struct {
    const ReaxModel *model;
    Atoms *atoms;
    Side side;
    TypedList candidates, acceptors;
    Array types, bond_types, angle_ranges, angles, torsion_of, torsions, hbonds, reach_squared;
    Array partners, first_end, raw_totals, valences, centres, atom_slopes;
    Array by_total, by_raw_total, force;
    Array ends, arms, bond_atoms, shapes, raw_orders, orders, weights, log_orders, chains,
        end_slopes;
} NetworkStorage;

void network_storage_init(NetworkStorage *storage, const ReaxRun *run);
void network_storage_release(NetworkStorage *storage);

/* After a rebuild: lists the candidates, and sizes the per-atom arrays. It may fail on this rank
 * alone. */
bool network_storage_refresh(NetworkStorage *storage, Grid *grid);
/* Sizes the arrays of bonds and of their ends. */
void network_storage_fit_bonds(NetworkStorage *storage, int bond_count);
/* Fetches everything for writing on the storage's side. Per-atom energy and virial are left out. */
Network network_storage_fetch(NetworkStorage *storage);

/* The storage of a term from reax_bonded_term_new. */
NetworkStorage *reax_bonded_storage(ForceTerm *term);
