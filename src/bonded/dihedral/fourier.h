/* E = the sum of m terms K [1 + cos(n phi - d)]. */
#pragma once

#include "bonded/potential.h"

enum { MOST_FOURIER_WAVES = 12 };

typedef struct {
    int count;
    Wave waves[MOST_FOURIER_WAVES];
} DihedralFourier;

PHYSICS DihedralSlopes dihedral_fourier(const DihedralFourier *c, const DihedralShape *dihedral) {
    DihedralSlopes slopes = {.energy = 0};
    for (int m = 0; m < c->count; m++) {
        Curve twist = wave_at(&c->waves[m], dihedral->twist.phi);
        slopes.energy += twist.value;
        slopes.phi += twist.slope;
    }
    return slopes;
}

#ifdef BONDED_SETUP
static bool read_fourier_waves(Words *words, void *coefficients) {
    DihedralFourier *c = coefficients;
    TRY(words_int(words, "m", 1, MOST_FOURIER_WAVES, &c->count));
    for (Wave *wave = c->waves; wave < c->waves + c->count; wave++)
        TRY(words_number(words, "K", &wave->k) && read_multiplicity(words, &wave->n) &&
            read_phase(words, &wave->phase));
    return true;
}

static const BondedPotential dihedral_fourier_potential = {
    .sets = {{.fields = {{"m", FIELD_CUSTOM, .parse = read_fourier_waves}}}}};
#endif
