/* From the atoms of water to its charge sites, and back. An item is an owned atom. */
#pragma once

#include "accel/kernel.h"
#include "comm/locator.h"

typedef struct {
    int at[2];
} Hydrogens;

/* As maxima: the ids of oxygens with such a fault. */
enum { HYDROGEN_MISSING, HYDROGEN_OF_WRONG_TYPE, HYDROGEN_FAULTS };

typedef struct {
    LocatorView locator;
    const int *type;
    int oxygen_type, hydrogen_type;
    Hydrogens *hydrogens;
} FindHydrogensArgs;

/* As in LAMMPS, an oxygen's hydrogens are the atoms with the next two ids. */
PHYSICS void find_hydrogens(const FindHydrogensArgs *a, int i, double *faults) {
    Hydrogens found = {{NO_ATOM, NO_ATOM}};
    int64_t id = a->locator.id[i];
    for (int k = 0; k < 2 && a->type[i] == a->oxygen_type; k++) {
        found.at[k] = locate(&a->locator, id + 1 + k);
        if (found.at[k] == NO_ATOM)
            raise_to(&faults[HYDROGEN_MISSING], (double)id);
        else if (a->type[found.at[k]] != a->hydrogen_type)
            raise_to(&faults[HYDROGEN_OF_WRONG_TYPE], (double)id);
    }
    a->hydrogens[i] = found;
}
MAX_KERNEL(find_hydrogens, FindHydrogensArgs, HYDROGEN_FAULTS)

typedef struct {
    const Hydrogens *hydrogens;
    double share;
    const Box *box;
    const vec3 *from;
    vec3 *to;
} ChargeSiteArgs;

PHYSICS void place_charge_site(const ChargeSiteArgs *a, int i) {
    Hydrogens hydrogens = a->hydrogens[i];
    vec3 site = a->from[i];
    for (int k = 0; k < 2 && hydrogens.at[k] != NO_ATOM; k++) {
        vec3 bond = box_nearest_image(a->box, vec3_sub(a->from[hydrogens.at[k]], a->from[i]));
        site = vec3_add_scaled(site, a->share, bond);
    }
    a->to[i] = site;
}
KERNEL(place_charge_site, ChargeSiteArgs)

PHYSICS void keep_site_force(const ChargeSiteArgs *a, int i) {
    double kept = a->hydrogens[i].at[0] == NO_ATOM ? 1 : 1 - 2 * a->share;
    a->to[i] = vec3_add_scaled(a->to[i], kept, a->from[i]);
}
KERNEL(keep_site_force, ChargeSiteArgs)

/* No hydrogen has two oxygens, so no two items add to one atom. */
PHYSICS void pass_site_force(const ChargeSiteArgs *a, int i) {
    Hydrogens hydrogens = a->hydrogens[i];
    for (int k = 0; k < 2 && hydrogens.at[k] != NO_ATOM; k++)
        a->to[hydrogens.at[k]] = vec3_add_scaled(a->to[hydrogens.at[k]], a->share, a->from[i]);
}
KERNEL(pass_site_force, ChargeSiteArgs)
