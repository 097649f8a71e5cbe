/* What any pair loop runs on: the atoms and ghosts as sites, their list, and on the host the
 * threads that share it. In the including file's precision. */
#pragma once

#include "neigh/patches.h"
#include "pair/tile_team.h"

typedef struct {
    List list;
    TileTeam *team; /* with LIST_TILES */
    Array sites;    /* padded; SiteClusters with LIST_TILES, unless there are fans */
    Array types;    /* scalar_int, from 0, padded */
    Array kinds;    /* int: if the owner fills it, what stands for each type, both from 0 */
    bool is_split;  /* set by an owner that runs the interior and the boundary apart */
    LotUse lot_use; /* see pair/fan_loans.h */
    /* An owner that can run over patches makes them. They then stand in for a list of LIST_ATOMS
     * whenever they suit the atoms. */
    Patches *patches;
    Array light_types; /* if the owner fills it; see patches_build() */
    bool is_in_patches;
    Fans fans; /* these stand in for LIST_TILES, if the owner describes them */
    /* The rest is private. */
    BandSplit bands;
    Grid *grid;
    double quanta_per_length, charge_scale;
} SiteList;

/* `length` is the loop's unit, in the script's. Sites hold charges times `charge_scale`, or, if
 * that is 0, types. */
void WITH_PRECISION(site_list_init)(SiteList *sites, Grid *grid, ListKind kind, Side side,
                                    double length, double charge_scale);
void WITH_PRECISION(site_list_release)(SiteList *sites);
/* After each rebuild: packs the types, and builds the list. See patches_build(). */
void WITH_PRECISION(site_list_refresh)(SiteList *sites, Side atom_side, bool may_presume);
/* On each step: packs the sites. */
void WITH_PRECISION(site_list_pack)(SiteList *sites, Side atom_side);
/* Or in two parts: the owned atoms' for the interior, and then the ghosts' for the boundary.
 * `images` is NULL, or the ghosts that are to be moved on the way. */
void WITH_PRECISION(site_list_pack_part)(SiteList *sites, Side atom_side, ListPart part,
                                         const struct Images *images);
/* With LIST_TILES it is the same for each part, and the team picks the part's rows from it. */
Selection WITH_PRECISION(site_list_select)(SiteList *sites, ListPart part);
