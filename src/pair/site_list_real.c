#include "pair/site_list.h"

#include "pair/term_real_kernels.h"

void WITH_PRECISION(site_list_init)(SiteList *sites, Grid *grid, ListKind kind, Side side,
                                    double length, double charge_scale) {
    *sites = (SiteList){.sites = ARRAY_OF(Site, "pair sites"),
                        .types = ARRAY_OF(scalar_int, "pair types"),
                        .kinds = ARRAY_OF(int, "pair kinds"),
                        .light_types = ARRAY_OF(int, "light types"),
                        .grid = grid,
                        .quanta_per_length = 1 / (length * QUANTUM),
                        .charge_scale = charge_scale};
    list_init(&sites->list, kind, side);
    fans_init(&sites->fans);
    band_split_init(&sites->bands);
}

void WITH_PRECISION(site_list_release)(SiteList *sites) {
    array_release(&sites->sites);
    array_release(&sites->types);
    array_release(&sites->kinds);
    array_release(&sites->light_types);
    patches_free(sites->patches);
    list_release(&sites->list);
    fans_release(&sites->fans);
    band_split_release(&sites->bands);
    WITH_PRECISION(tile_team_free)(sites->team);
}

static const int *kinds_of(SiteList *sites, Side side) {
    return sites->kinds.count > 0 ? array_read(&sites->kinds, side) : NULL;
}

static bool has_fans(const SiteList *sites) {
    return sites->fans.type_tags.count > 0;
}

static void build_fans(SiteList *sites, const Atoms *atoms) {
    sites->fans.is_split = sites->is_split;
    fans_build(&sites->fans, sites->list.side, sites->grid);
    FanView fans = fans_view(&sites->fans, sites->list.side, sites->grid);
    sites->team =
        WITH_PRECISION(tile_team_assign_fans)(sites->team, &fans, atoms->count + atoms->ghost_count,
                                              sites->is_split ? atoms->count : 0, sites->lot_use);
}

void WITH_PRECISION(site_list_refresh)(SiteList *sites, Side atom_side, bool may_presume) {
    Atoms *atoms = &sites->grid->system->atoms;
    Array *light_types = sites->light_types.count > 0 ? &sites->light_types : NULL;
    sites->is_in_patches =
        sites->patches && patches_build(sites->patches, sites->grid, light_types, may_presume);
    int count = atoms->count + atoms->ghost_count, padded = padded_count(count);
    array_reset(&sites->sites, (size_t)padded);
    array_reset(&sites->types, (size_t)padded);
    pack_type_launch(atom_side, padded,
                     &(PackSitesArgs){.count = count,
                                      .type = array_read(&atoms->type, atom_side),
                                      .kinds = kinds_of(sites, atom_side),
                                      .types = array_overwrite(&sites->types, atom_side)});
    if (sites->is_in_patches)
        return;
    if (has_fans(sites)) {
        build_fans(sites, atoms);
        return;
    }
    list_build(&sites->list, sites->grid);
    if (sites->list.kind == LIST_TILES) {
        ListView list = list_view(&sites->list, sites->list.side);
        sites->team = WITH_PRECISION(tile_team_assign)(sites->team, &list, count);
    } else if (sites->is_split) {
        band_split_find(&sites->bands, sites->grid, sites->list.side);
    }
}

Selection WITH_PRECISION(site_list_select)(SiteList *sites, ListPart part) {
    int owned = sites->grid->system->atoms.count;
    if (sites->list.kind == LIST_TILES)
        return (Selection){WITH_PRECISION(tile_team_order)(sites->team), owned};
    return band_split_select(&sites->bands, part, owned, sites->list.side);
}

void WITH_PRECISION(site_list_pack)(SiteList *sites, Side atom_side) {
    WITH_PRECISION(site_list_pack_part)(sites, atom_side, ALL_ROWS, NULL);
}

static void pack_rows(SiteList *sites, Side atom_side, ListPart part, const Images *images) {
    Atoms *atoms = &sites->grid->system->atoms;
    PackSitesArgs pack = {.position = array_read(&atoms->position, atom_side),
                          .count = atoms->count + atoms->ghost_count,
                          .kinds = kinds_of(sites, atom_side),
                          .quanta_per_length = sites->quanta_per_length,
                          .charge_scale = sites->charge_scale,
                          .sites = array_overwrite(&sites->sites, atom_side)};
    if (images)
        pack.images = *images;
    if (sites->charge_scale != 0)
        pack.charge = array_read(&atoms->charge, atom_side);
    else if (sites->list.kind != LIST_TILES && atoms->type_count > 1)
        pack.type = array_read(&atoms->type, atom_side);
    bool in_clusters = sites->list.kind == LIST_TILES && !has_fans(sites);
    int item_atoms = in_clusters ? CLUSTER_SIZE : 1;
    int end = (part == INTERIOR_ROWS ? atoms->count : padded_count(pack.count)) / item_atoms;
    pack.first = part == BOUNDARY_ROWS ? atoms->count / item_atoms : 0;
    if (in_clusters)
        pack_site_cluster_launch(atom_side, end - pack.first, &pack);
    else
        pack_site_launch(atom_side, end - pack.first, &pack);
}

/* In two parts, each thread of the host packs the positions that it has just written. */
void WITH_PRECISION(site_list_pack_part)(SiteList *sites, Side atom_side, ListPart part,
                                         const Images *images) {
    if (part == ALL_ROWS && atom_side == HOST) {
        pack_rows(sites, atom_side, INTERIOR_ROWS, NULL);
        part = BOUNDARY_ROWS;
    }
    pack_rows(sites, atom_side, part, images);
}
