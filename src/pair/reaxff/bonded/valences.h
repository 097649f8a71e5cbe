/* What the atoms' valences give to the sums over an atom's bonds, for both sweeps. */
#pragma once

#include "pair/reaxff/bonded/lone_pair.h"
#include "pair/reaxff/bonded/network.h"

PHYSICS double excess_of(const Network *n, int atom) {
    return n->valences[atom].total - type_of(n, atom)->valence;
}

PHYSICS Sloped deficit_of(const Network *n, int atom) {
    return lone_pair_deficit(type_of(n, atom), n->valences[atom].lone_pairs);
}

/* D_j - L_j of coordination.h, and its slope by S_j. A heavy partner's L_j is not in the value, but
 * LAMMPS's forces have its slope. It is kept so that trajectories agree, though the force is then
 * not the gradient of the energy. */
PHYSICS Sloped partner_excess(const Network *n, int i, int j) {
    if (!type_of(n, i)->is_light)
        return sloped(excess_of(n, j), 1);
    Sloped deficit = deficit_of(n, j);
    return sloped(excess_of(n, j) - (type_of(n, j)->is_light ? deficit.value : 0),
                  1 - deficit.slope);
}

PHYSICS double bond_strength(const ReaxBond *p) {
    return p->p_ovun1 * p->de_sigma;
}

PHYSICS double seventh_power(double x) {
    return squared(x * x * x) * x;
}
