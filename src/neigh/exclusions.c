#include "neigh/exclusions.h"

#include "accel/sort.h"
#include "neigh/exclusions_kernels.h"

#include <string.h>

static bool any_is_weighted(Topology *topology) {
    const Special *specials = array_read(&topology->specials, HOST);
    for (size_t k = 0; k < topology->specials.count; k++)
        if (special_is_weighted(&topology->special_bonds, specials[k]))
            return true;
    return false;
}

void exclusions_init(Exclusions *exclusions, const ExclusionRules *rules, Halo *halo,
                     Locator *locator) {
    *exclusions =
        (Exclusions){.has_special_pairs = locator && any_is_weighted(&halo->system->topology),
                     .first_special = ARRAY_OF(int, "first special pair"),
                     .special_pairs = ARRAY_OF(SpecialPair, "special pairs"),
                     .rules = ARRAY_OF(ExclusionRule, "exclusion rules"),
                     .halo = halo,
                     .locator = locator};
    if (rules->count == 0)
        return;
    array_reset(&exclusions->rules, (size_t)rules->count);
    memcpy(array_overwrite(&exclusions->rules, HOST), rules->at,
           (size_t)rules->count * sizeof *rules->at);
}

void exclusions_release(Exclusions *exclusions) {
    array_release(&exclusions->first_special);
    array_release(&exclusions->special_pairs);
    array_release(&exclusions->rules);
}

RulesView exclusions_rules_view(Exclusions *exclusions, Side side) {
    Atoms *atoms = &exclusions->halo->system->atoms;
    if (exclusions->rules.count == 0)
        return (RulesView){0};
    return (RulesView){.rules = array_read(&exclusions->rules, side),
                       .rule_count = (int)exclusions->rules.count,
                       .type = array_read(&atoms->type, side),
                       .groups = array_read(&atoms->groups, side),
                       .molecule = array_read(&atoms->molecule, side)};
}

bool exclusions_spare_level(const Exclusions *exclusions, int level) {
    const SpecialBonds *factors = &exclusions->halo->system->topology.special_bonds;
    return exclusions->keeps_zeroed_pairs || factors->lj[level] != 0 || factors->coul[level] != 0;
}

static void find_special_pairs(Exclusions *exclusions) {
    System *system = exclusions->halo->system;
    Side side = exclusions->halo->side;
    int owned = system->atoms.count;
    bool has_same_atoms = halo_has_only_images(exclusions->halo) &&
                          exclusions->first_special.count == (size_t)owned + 1;
    array_reset(&exclusions->first_special, (size_t)owned + 1);
    FindSpecialPairsArgs arguments = {.topology = topology_view(system, side),
                                      .locator = locator_view(exclusions->locator),
                                      .rules = exclusions_rules_view(exclusions, side),
                                      .box = system_box(system, side),
                                      .position = array_read(&system->atoms.position, side),
                                      .first = array_overwrite(&exclusions->first_special, side)};
    count_special_pairs_launch(side, owned, &arguments);
    scan_for_list(side, &exclusions->first_special, &exclusions->special_pairs, has_same_atoms);
    arguments.pairs = array_overwrite(&exclusions->special_pairs, side);
    list_special_pairs_launch(side, owned, &arguments);
}

void exclusions_find(Exclusions *exclusions) {
    Halo *halo = exclusions->halo;
    Atoms *atoms = &halo->system->atoms;
    if (exclusions->rules.count > 0) {
        halo_forward(halo, halo->side, &atoms->groups);
        if (atoms->has_molecules)
            halo_forward(halo, halo->side, &atoms->molecule);
    }
    if (exclusions->has_special_pairs)
        find_special_pairs(exclusions);
}
