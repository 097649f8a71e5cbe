/* Listing each atom's special pairs. */
#pragma once

#include "accel/kernel.h"
#include "neigh/exclusions.h"

typedef struct {
    TopologyView topology;
    LocatorView locator;
    RulesView rules;
    const Box *box;
    const vec3 *position;
    int *first;
    SpecialPair *pairs;
} FindSpecialPairsArgs;

PHYSICS void count_special_pairs(const FindSpecialPairsArgs *a, int i) {
    Slice specials = pattern_of(&a->topology, i)->specials;
    int count = 0;
    for (int k = specials.first; k < specials.first + specials.count; k++)
        count += special_is_weighted(&a->topology.special_bonds, a->topology.specials[k]);
    a->first[i] = count;
}
KERNEL(count_special_pairs, FindSpecialPairsArgs)

PHYSICS int nearest_copy(const FindSpecialPairsArgs *a, int i, int copy) {
    for (; copy != NO_ATOM; copy = a->locator.next_copy[copy]) {
        vec3 apart = vec3_sub(a->position[copy], a->position[i]);
        vec3 nearest = box_nearest_image(a->box, apart);
        if (nearest.x == apart.x && nearest.y == apart.y && nearest.z == apart.z)
            break;
    }
    return copy;
}

PHYSICS void list_special_pairs(const FindSpecialPairsArgs *a, int i) {
    Slice specials = pattern_of(&a->topology, i)->specials;
    SpecialPair *next = a->pairs + a->first[i];
    for (int k = specials.first; k < specials.first + specials.count; k++) {
        Special special = a->topology.specials[k];
        if (!special_is_weighted(&a->topology.special_bonds, special))
            continue;
        int partner = locate(&a->locator, a->topology.id[i] + special.offset);
        if (partner != NO_ATOM && rules_cover_pair(&a->rules, i, partner))
            partner = NO_ATOM;
        SpecialPair pair = {partner, nearest_copy(a, i, partner), special.level};
        *next++ = pair;
    }
}
KERNEL(list_special_pairs, FindSpecialPairsArgs)
