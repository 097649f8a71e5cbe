#include "md/charge_sites.h"

#include "md/charge_sites_kernels.h"

#include <inttypes.h>

bool charge_sites_init(ChargeSites *sites, Neighborhood *neighborhood, WaterModel water) {
    *sites = (ChargeSites){.exist = water.oxygen_type != 0,
                           .neighborhood = neighborhood,
                           .water = water,
                           .hydrogens = ARRAY_OF(Hydrogens, "hydrogens of sites"),
                           .position = ARRAY_OF(vec3, "site positions"),
                           .force = ARRAY_OF(vec3, "site forces")};
    if (!sites->exist)
        return true;
    const Simulation *simulation = neighborhood->simulation;
    double length = 0, angle = 0;
    if (!topology_has_terms(&simulation->system.topology))
        return FAIL("TIP4P water needs its O-H bonds; give them in the data or molecule file");
    if (!bonded_equilibrium(simulation->bonded, BONDS, water.bond_type, &length) ||
        !bonded_equilibrium(simulation->bonded, ANGLES, water.angle_type, &angle))
        return FAIL_AT("the shape of TIP4P water");
    sites->share = water.site_distance / (2 * length * cos(angle / 2));
    if (!(sites->share >= 0 && sites->share <= 1))
        return FAIL("the TIP4P site, at %g from the oxygen, is outside a molecule with bonds of %g "
                    "at %g degrees; check bond type %d and angle type %d",
                    water.site_distance, length, angle * 180 / M_PI, water.bond_type,
                    water.angle_type);
    return true;
}

void charge_sites_release(ChargeSites *sites) {
    array_release(&sites->hydrogens);
    array_release(&sites->position);
    array_release(&sites->force);
}

bool charge_sites_refresh(ChargeSites *sites) {
    Locator *locator = &sites->neighborhood->locator;
    Atoms *atoms = &locator->system->atoms;
    Side side = locator->side;
    double faults[HYDROGEN_FAULTS];
    array_reset(&sites->hydrogens, (size_t)atoms->count);
    array_reset(&sites->position, atoms->position.count);
    array_reset(&sites->force, atoms->force.count);
    find_hydrogens_launch(
        side, atoms->count,
        &(FindHydrogensArgs){.locator = locator_view(locator),
                             .type = array_read(&atoms->type, side),
                             .oxygen_type = sites->water.oxygen_type,
                             .hydrogen_type = sites->water.hydrogen_type,
                             .hydrogens = array_overwrite(&sites->hydrogens, side)},
        kernel_mailbox(side));
    kernel_collect(side, faults, HYDROGEN_FAULTS);
    comm_max(sites->neighborhood->simulation->comm, faults, HYDROGEN_FAULTS);
    for (int kind = 0; kind < HYDROGEN_FAULTS; kind++) {
        int64_t id = (int64_t)fmax(faults[kind], 0);
        if (id > 0)
            return FAIL("a hydrogen of TIP4P oxygen %" PRId64 " %s; atoms %" PRId64 " and %" PRId64
                        " must be of type %d and bonded to it, so number each molecule O, H, H",
                        id, kind == HYDROGEN_MISSING ? "is missing" : "has the wrong type", id + 1,
                        id + 2, sites->water.hydrogen_type);
    }
    return true;
}

static ChargeSiteArgs arguments_of(ChargeSites *sites, const vec3 *from, vec3 *to) {
    Halo *halo = &sites->neighborhood->halo;
    return (ChargeSiteArgs){.hydrogens = array_read(&sites->hydrogens, halo->side),
                            .share = sites->share,
                            .box = system_box(halo->system, halo->side),
                            .from = from,
                            .to = to};
}

void charge_sites_place(ChargeSites *sites) {
    Halo *halo = &sites->neighborhood->halo;
    Atoms *atoms = &halo->system->atoms;
    ChargeSiteArgs arguments = arguments_of(sites, array_read(&atoms->position, halo->side),
                                            array_overwrite(&sites->position, halo->side));
    place_charge_site_launch(halo->side, atoms->count, &arguments);
    array_zero(&sites->force, halo->side);
    charge_sites_swap(sites);
    halo_forward_positions(halo);
    charge_sites_swap(sites);
}

void charge_sites_spread(ChargeSites *sites) {
    Halo *halo = &sites->neighborhood->halo;
    Atoms *atoms = &halo->system->atoms;
    if (neighborhood_has_ghost_forces(sites->neighborhood))
        halo_return(halo, halo->side, &sites->force);
    ChargeSiteArgs arguments = arguments_of(sites, array_read(&sites->force, halo->side),
                                            array_modify(&atoms->force, halo->side));
    keep_site_force_launch(halo->side, atoms->count, &arguments);
    pass_site_force_launch(halo->side, atoms->count, &arguments);
}

void charge_sites_swap(ChargeSites *sites) {
    Atoms *atoms = &sites->neighborhood->simulation->system.atoms;
    array_swap(&atoms->position, &sites->position);
    array_swap(&atoms->force, &sites->force);
}
