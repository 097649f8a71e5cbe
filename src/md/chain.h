/* A Nose-Hoover chain (Martyna, Klein and Tuckerman, J. Chem. Phys. 97, 2635, 1992). The first link
 * steers the kinetic energy of a set of atoms or of a barostat, and each other link that of the one
 * before it. "Twice kinetic" is the sum of m v^2. */
#pragma once

#include "accel/quick_math.h"

enum { MOST_CHAIN_LINKS = 100 };

typedef struct {
    int length; /* 0: no chain */
    int loops;  /* parts into which a half step is cut */
} ChainSettings;

typedef struct {
    double position;
    double velocity;     /* 1 / time */
    double acceleration; /* 1 / time^2, as of the latest update */
} ChainLink;

typedef struct {
    ChainLink link[MOST_CHAIN_LINKS + 1]; /* the one past the last stays at rest */
    double first_mass, other_mass;        /* energy time^2 */
    double first_target, other_target;    /* of twice kinetic: the degrees of freedom times kT */
    double drag;                          /* the rate at which the links are braked, 1 / time */
} Chain;

/* Sets the force on link k from the twice kinetic energy of what it steers. */
PHYSICS void chain_accelerate(Chain *chain, int k, double steered_twice_kinetic) {
    double mass = k == 0 ? chain->first_mass : chain->other_mass;
    double target = k == 0 ? chain->first_target : chain->other_target;
    chain->link[k].acceleration =
        mass > 0 ? quick_quotient(steered_twice_kinetic - target, mass) : 0;
}

PHYSICS double chain_twice_kinetic(const Chain *chain, int k) {
    double velocity = chain->link[k].velocity;
    return (k == 0 ? chain->first_mass : chain->other_mass) * velocity * velocity;
}

/* Call it once the masses and targets of a run are set. */
PHYSICS void chain_start(Chain *chain, ChainSettings settings) {
    for (int k = 1; k < settings.length; k++)
        chain_accelerate(chain, k, chain_twice_kinetic(chain, k - 1));
}

/* Advances the velocity of link k, under the friction of the next link. */
PHYSICS void chain_kick(Chain *chain, int k, double time, double brake) {
    ChainLink *link = &chain->link[k];
    double friction = quick_exp_near_zero(-time / 2 * chain->link[k + 1].velocity);
    link->velocity = (link->velocity * friction + time * link->acceleration) * brake * friction;
}

/* Advances the chain by half of `timestep`. Returns the factor by which the velocities that it
 * steers must be scaled. */
PHYSICS double chain_half_step(Chain *chain, ChainSettings settings, double timestep,
                               double twice_kinetic) {
    if (settings.length == 0)
        return 1;
    double time = quick_quotient(timestep / 2, settings.loops), brake = 1 - 2 * time * chain->drag,
           scale = 1;
    chain_accelerate(chain, 0, twice_kinetic);
    for (int loop = 0; loop < settings.loops; loop++) {
        for (int k = settings.length - 1; k >= 0; k--)
            chain_kick(chain, k, time / 2, brake);
        scale *= quick_exp_near_zero(-time * chain->link[0].velocity);
        for (int k = 0; k < settings.length; k++) {
            chain->link[k].position += time * chain->link[k].velocity;
            chain_accelerate(chain, k,
                             k == 0 ? scale * scale * twice_kinetic
                                    : chain_twice_kinetic(chain, k - 1));
            chain_kick(chain, k, time / 2, 1);
        }
    }
    return scale;
}

/* Of link k, if the first link steers `degrees_of_freedom`. */
PHYSICS double chain_potential(const Chain *chain, int k, double degrees_of_freedom) {
    return (k == 0 ? degrees_of_freedom : 1) * chain->other_target * chain->link[k].position;
}

/* The chain's share of the conserved energy. */
PHYSICS double chain_energy(const Chain *chain, ChainSettings settings, double degrees_of_freedom) {
    double energy = 0;
    for (int k = 0; k < settings.length; k++)
        energy += chain_potential(chain, k, degrees_of_freedom) + chain_twice_kinetic(chain, k) / 2;
    return energy;
}
