#include "md/charge_sites.h"

#include "base/memory.h"
#include "md/charge_sites_kernels.h"

#include <inttypes.h>

bool charge_sites_init(ChargeSites *sites, Neighborhood *neighborhood, WaterModel water) {
    *sites = (ChargeSites){.exist = water.oxygen_type != 0,
                           .neighborhood = neighborhood,
                           .water = water,
                           .hydrogens = ARRAY_OF(Hydrogens, "hydrogens of sites"),
                           .position = ARRAY_OF(vec3, "site positions"),
                           .force = ARRAY_OF(vec3, "site forces")};
    atom_shares_init(&sites->shares);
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
    atom_shares_release(&sites->shares);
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

static const ForcePart coulomb_parts[] = {PART_PAIR, PART_KSPACE};

void charge_sites_place(ChargeSites *sites) {
    Halo *halo = &sites->neighborhood->halo;
    Atoms *atoms = &halo->system->atoms;
    Side side = halo->side;
    place_charge_site_launch(side, atoms->count,
                             &(PlaceSiteArgs){.hydrogens = array_read(&sites->hydrogens, side),
                                              .share = sites->share,
                                              .box = system_box(halo->system, side),
                                              .position = array_read(&atoms->position, side),
                                              .sites = array_overwrite(&sites->position, side)});
    array_zero(&sites->force, side);
    charge_sites_swap(sites);
    halo_forward_positions(halo);
    charge_sites_swap(sites);

    atom_shares_begin(&sites->shares, atoms, sites->neighborhood->simulation->shares.are_wanted);
    for (int k = 0; sites->shares.are_wanted && k < COUNT_OF(coulomb_parts); k++)
        atom_shares_open(&sites->shares, coulomb_parts[k], atoms, side);
}

/* For arrays whose items are any number of doubles. */
static void spread(ChargeSites *sites, Array *of_sites, Array *of_atoms) {
    Halo *halo = &sites->neighborhood->halo;
    Side side = halo->side;
    if (neighborhood_has_ghost_forces(sites->neighborhood))
        halo_return(halo, side, of_sites);
    SpreadSiteArgs arguments = {.hydrogens = array_read(&sites->hydrogens, side),
                                .share = sites->share,
                                .width = (int)(of_atoms->item_size / sizeof(double)),
                                .from = array_read(of_sites, side),
                                .to = array_modify(of_atoms, side)};
    keep_site_value_launch(side, halo->system->atoms.count, &arguments);
    pass_site_value_launch(side, halo->system->atoms.count, &arguments);
}

void charge_sites_spread(ChargeSites *sites) {
    Simulation *simulation = sites->neighborhood->simulation;
    spread(sites, &sites->force, &simulation->system.atoms.force);
    for (int k = 0; sites->shares.are_wanted && k < COUNT_OF(coulomb_parts); k++) {
        ForcePart part = coulomb_parts[k];
        spread(sites, &sites->shares.energy[part], &simulation->shares.energy[part]);
        spread(sites, &sites->shares.virial[part], &simulation->shares.virial[part]);
    }
}

void charge_sites_swap(ChargeSites *sites) {
    Atoms *atoms = &sites->neighborhood->simulation->system.atoms;
    array_swap(&atoms->position, &sites->position);
    array_swap(&atoms->force, &sites->force);
}
