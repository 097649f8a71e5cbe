/* Ghosts: copies of the atoms, other ranks' or periodic images of this rank's own, that lie within
 * reach of this rank's brick.
 *
 * Each ghost comes straight from its owner in one exchange, however many bricks or boxes away that
 * is. The owner calls the copy an export. */
#pragma once

#include "comm/decomposition.h"
#include "comm/images.h"
#include "comm/routes.h"
#include "system/system.h"

typedef enum {
    /* Only from the half of the directions that come later in (x, y, z) order. Each pair is then
     * seen on one rank, once, and the forces on ghosts must be sent back. */
    HALF_SHELL,
    FULL_SHELL
} Shell;

typedef struct {
    double pairs; /* for the neighbour lists */
    Shell shell;
    /* Other ranks' atoms also come from this far in every direction, for bonded terms. Those that
     * come only for this are spare: the lists leave them out. */
    double bonded;
} HaloReach;

typedef struct Halo {
    System *system;
    Side side; /* where the atoms live */
    /* The rest is private. */
    Routes routes;
    Array atom_scratch;    /* int, for each owned atom: its first export; later, its new place */
    Array exports;         /* Export, atom by atom */
    Array exports_by_slot; /* on several ranks: the same by route, and atom by atom within each */
    Array ghost_of;        /* int: the atom index of each export that stays, then of each arrival */
    Array images;          /* Image, for each ghost; on one rank only */
} Halo;

void halo_init(Halo *halo, System *system, const Comm *comm, Side side);
void halo_release(Halo *halo);
/* What carries it between ranks. It stages, until it is given a transport. */
Exchange *halo_exchange(Halo *halo);
/* As on one rank. */
bool halo_has_only_images(const Halo *halo);
/* How it travels, as text to be freed. Collective. */
char *halo_describe(const Halo *halo);

/* Finds the ghosts, and gives them their positions. Atoms must be in their bricks. All the halo's
 * functions are collective. */
bool halo_build(Halo *halo, const Decomposition *decomposition, HaloReach reach);
/* Sets an int for each ghost, after those of the owned atoms: whether it is spare. */
void halo_mark_spares(Halo *halo, Array *is_spare);
/* On one rank, once after a build: makes the old ghost order[g] the new ghost g, and gives the
 * ghosts their positions, types and charges, and if asked their ids. */
void halo_settle_images(Halo *halo, Array *order, bool with_ids);
/* On several, once after a build: follows atoms_reorder_with_ghosts(). It sends nothing. */
void halo_renumber(Halo *halo, Array *owned_order, Array *ghost_order);

void halo_forward_positions(Halo *halo);
/* On one rank, for a caller that does that itself. */
Images halo_images(Halo *halo);
/* Or in two halves. Between them the owned atoms' positions may be read, on the halo's side,
 * and the halo may not be used. On the device they hold the branch stream. */
void halo_begin_positions(Halo *halo);
void halo_finish_positions(Halo *halo);
/* Extends a per-atom array, of items that are a multiple of 4 bytes, to the ghosts. */
void halo_forward(Halo *halo, Side side, Array *column);
/* Adds the ghosts' items, of any number of doubles, to their owners'. */
void halo_return(Halo *halo, Side side, Array *column);
/* The same in two halves. Between them the owners' items may be added to, and the halo may not be
 * used. */
void halo_begin_return(Halo *halo, Side side, Array *column);
void halo_finish_return(Halo *halo, Side side, Array *column);

struct TransferArgs; /* see comm/halo_export.h */
typedef void TransferLaunch(Side side, int count, const struct TransferArgs *arguments);

/* Items of a caller's own, on the host, for the owned atoms and then the ghosts. It is for a halo
 * of several ranks. Each launch of its kernels is for one of them: see parcel_item(). */
typedef struct {
    void *items;
    size_t item_size;
    TransferLaunch *for_exports; /* sends each one's item, or collects it */
    TransferLaunch *for_ghosts;  /* unpacks each one's from another rank, or packs it */
    bool is_of_positions;        /* then the kernels are given those, the box and `scale` */
    double scale;
} Cargo;

/* As the halves above. */
void halo_begin_cargo(Halo *halo, Direction direction, const Cargo *cargo);
void halo_finish_cargo(Halo *halo, Direction direction, const Cargo *cargo);
