/* The pairs that neighbour lists leave out: those that a rule of `neigh_modify exclude` covers, and
 * special pairs, which are near in a molecule and have a `special_bonds` factor other than 1.
 *
 * They are found where the atoms live, and cleared from a list after its build, on its own side. */
#pragma once

#include "comm/halo.h"
#include "comm/locator.h"
#include "neigh/exclusion_rules.h"

/* One of an owned atom's special partners. The partner has an entry for the pair too. */
typedef struct {
    /* What `locate` gives. NO_ATOM if it is beyond the cutoff, or a rule covers the pair. */
    int partner;
    /* The copy within half a box, if there is one. Other images are not special, as in LAMMPS. */
    int nearest;
    int level; /* a SpecialLevel */
} SpecialPair;

typedef struct Exclusions {
    bool has_special_pairs;
    /* Whether styles that take no factors act even on pairs whose factors are both 0. They do in
     * LAMMPS beside a damped Coulomb term, for which such pairs stay in its lists. */
    bool keeps_zeroed_pairs;
    Array first_special; /* int, for each owned atom and one more */
    Array special_pairs; /* SpecialPair */
    Array rules;         /* ExclusionRule */
    /* The rest is private. */
    Halo *halo;
    Locator *locator;
} Exclusions;

/* `locator` is NULL unless the system has bonds. */
void exclusions_init(Exclusions *exclusions, const ExclusionRules *rules, Halo *halo,
                     Locator *locator);
void exclusions_release(Exclusions *exclusions);
/* After each rebuild of the halo and the locator. Collective. */
void exclusions_find(Exclusions *exclusions);

RulesView exclusions_rules_view(Exclusions *exclusions, Side side);
/* Whether a style that takes no factors, such as EAM or ZBL, acts on the pairs of a SpecialLevel.
 */
bool exclusions_spare_level(const Exclusions *exclusions, int level);

PHYSICS bool special_is_weighted(const SpecialBonds *settings, Special special) {
    SpecialFactors factors = special_factors(settings, special);
    return factors.lj != 1 || factors.coul != 1;
}
