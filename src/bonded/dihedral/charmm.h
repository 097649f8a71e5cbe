/* E = K [1 + cos(n phi - d)], and a weighted pair term between the ends (bonded/one_four.h).
 * MacKerell et al., J. Phys. Chem. B 102, 3586 (1998). The style charmmfsw differs only in the zero
 * of that term's energy. */
#pragma once

#include "bonded/potential.h"

typedef struct {
    Wave wave;
    double weight;
} DihedralCharmm;

PHYSICS DihedralSlopes dihedral_charmm(const DihedralCharmm *c, const DihedralShape *dihedral) {
    Curve twist = wave_at(&c->wave, dihedral->twist.phi);
    DihedralSlopes slopes = {.energy = twist.value, .phi = twist.slope};
    return slopes;
}

PHYSICS DihedralSlopes dihedral_charmmfsw(const DihedralCharmm *c, const DihedralShape *dihedral) {
    return dihedral_charmm(c, dihedral);
}

#ifdef BONDED_SETUP
static bool read_charmm_weight(Words *words, void *field) {
    double *weight = field;
    TRY(words_non_negative(words, "weight", weight));
    return *weight <= 1 || FAIL("weight must be at most 1, not %g", *weight);
}

#define CHARMM_DIHEDRAL_FIELDS                                                                     \
    {"K", FIELD_NUMBER, AT(DihedralCharmm, wave.k)}, {"n", MULTIPLICITY(DihedralCharmm, wave.n)},  \
        {"d", PHASE(DihedralCharmm, wave.phase)},                                                  \
        {"weight", FIELD_CUSTOM, AT(DihedralCharmm, weight), .parse = read_charmm_weight},

static const BondedPotential dihedral_charmm_potential = {
    .sets = {{.fields = {CHARMM_DIHEDRAL_FIELDS}}}, .one_four_weight = "weight"};
static const BondedPotential dihedral_charmmfsw_potential = {
    .sets = {{.fields = {CHARMM_DIHEDRAL_FIELDS}}},
    .one_four_weight = "weight",
    .shifts_one_four = true};
#endif
