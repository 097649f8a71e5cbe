/* Looking for the partners of each owned atom. */
#pragma once

#include "accel/kernel.h"
#include "neigh/exclusions.h"

/* As maxima. A term's span is its farthest atom's distance from the holder, and is infinite if an
 * atom is not found. */
enum { LONGEST_SPAN_SQUARED, LACKS_SPECIAL, SURVEY_SIZE };

typedef struct {
    TopologyView topology;
    LocatorView locator;
    const Box *box;
    const vec3 *position;
    bool seeks_specials;
} SurveyArgs;

typedef struct {
    double squared;
    int offset, kind;
} FarthestPartner;

PHYSICS void consider_partner(const SurveyArgs *a, int i, int offset, int kind,
                              FarthestPartner *farthest) {
    int j = offset == 0 ? i : locate(&a->locator, a->topology.id[i] + offset);
    FarthestPartner partner = {INFINITY, offset, kind};
    if (j != NO_ATOM) {
        vec3 apart = box_nearest_image(a->box, vec3_sub(a->position[j], a->position[i]));
        partner.squared = vec3_dot(apart, apart);
    }
    if (partner.squared > farthest->squared)
        *farthest = partner;
}

PHYSICS FarthestPartner farthest_partner(const SurveyArgs *a, int i) {
    const Pattern *pattern = pattern_of(&a->topology, i);
    const Partner *partners = a->topology.partners + pattern->partners.first;
    FarthestPartner farthest = {0, 0, BONDS};
    for (int k = 0; k < pattern->partners.count; k++)
        consider_partner(a, i, partners[k].offset, BONDS, &farthest);
    for (int kind = ANGLES; kind < TERM_KINDS; kind++) {
        const Term *terms = a->topology.terms + pattern->terms[kind].first;
        for (int k = 0; k < pattern->terms[kind].count; k++)
            for (int atom = 0; atom < term_atom_count(kind); atom++)
                consider_partner(a, i, terms[k].offset[atom], kind, &farthest);
    }
    return farthest;
}

PHYSICS void survey_partners(const SurveyArgs *a, int i, double *survey) {
    raise_to(&survey[LONGEST_SPAN_SQUARED], farthest_partner(a, i).squared);
    Slice specials = pattern_of(&a->topology, i)->specials;
    for (int k = 0; a->seeks_specials && k < specials.count; k++) {
        Special special = a->topology.specials[specials.first + k];
        if (special_is_weighted(&a->topology.special_bonds, special) &&
            locate(&a->locator, a->topology.id[i] + special.offset) == NO_ATOM)
            survey[LACKS_SPECIAL] = 1;
    }
}
MAX_KERNEL(survey_partners, SurveyArgs, SURVEY_SIZE)
