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
    const vec3 *position;
    vec3 *sites;
} PlaceSiteArgs;

PHYSICS void place_charge_site(const PlaceSiteArgs *a, int i) {
    Hydrogens hydrogens = a->hydrogens[i];
    vec3 site = a->position[i];
    for (int k = 0; k < 2 && hydrogens.at[k] != NO_ATOM; k++) {
        vec3 bond = vec3_sub(a->position[hydrogens.at[k]], a->position[i]);
        site = vec3_add_scaled(site, a->share, box_nearest_image(a->box, bond));
    }
    a->sites[i] = site;
}
KERNEL(place_charge_site, PlaceSiteArgs)

typedef struct {
    const Hydrogens *hydrogens;
    double share;
    int width; /* values of an atom */
    const double *from;
    double *to;
} SpreadSiteArgs;

PHYSICS void give_site_value(const SpreadSiteArgs *a, int site, double share, int atom) {
    for (int k = 0; k < a->width; k++)
        a->to[(size_t)atom * a->width + k] += share * a->from[(size_t)site * a->width + k];
}

PHYSICS void keep_site_value(const SpreadSiteArgs *a, int i) {
    give_site_value(a, i, a->hydrogens[i].at[0] == NO_ATOM ? 1 : 1 - 2 * a->share, i);
}
KERNEL(keep_site_value, SpreadSiteArgs)

/* No hydrogen has two oxygens, so no two items add to one atom. */
PHYSICS void pass_site_value(const SpreadSiteArgs *a, int i) {
    Hydrogens hydrogens = a->hydrogens[i];
    for (int k = 0; k < 2 && hydrogens.at[k] != NO_ATOM; k++)
        give_site_value(a, i, a->share, hydrogens.at[k]);
}
KERNEL(pass_site_value, SpreadSiteArgs)
