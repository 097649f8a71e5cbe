/* The host's threads, for loops over LIST_TILES, in the including file's precision. Each has a
 * fixed share of the rows and forces of its own, so there are no atomic adds and sums are
 * repeatable.
 *
 * If the list is split, its interior, or the later part of that, is cut into lots. These have
 * forces of their own too, so they can be run at any time of a step, and by any rank, with the same
 * result. */
#pragma once

#include "neigh/fans.h"
#include "pair/loop.h"

typedef struct TileTeam TileTeam;

typedef struct ALIGNED(32) {
    scalar axis[3][PARTIAL_SUMS];
} ForceCluster;

/* One thread's part: adds the forces of its rows to `forces`, and their tally to `tally`. If the
 * list is split, `rows` are places in tile_team_order(). */
typedef void TileWork(const void *arguments, Span rows, ForceCluster *forces, double *tally);

/* A team that works on fans keeps its forces atom by atom. The fourth value is spare. */
typedef struct ALIGNED(4 * sizeof(scalar)) {
    scalar axis[4];
} AtomForce;

typedef void FanWork(const void *arguments, Span rows, AtomForce *forces, double *tally);

typedef struct {
    TileWork *work;
    FanWork *fan_work; /* in its place */
    const void *arguments;
    /* One part of a split list, or neither for all rows. The interior gives its tally at once, and
     * its forces with the boundary's, which must be the next job. */
    bool skips[LIST_PARTS];
    /* Lots are of the interior. Without them, only the ghosts get their forces. The owned atoms get
     * theirs from a last job, which runs the lots, or finds them run already. */
    enum { WITH_LOTS, WITHOUT_LOTS, ONLY_LOTS, AFTER_LOTS } lots;
    /* For a team of one thread, whose caller returns the ghosts' forces between those two jobs. */
    bool leaves_ghosts;
    /* Results. Forces are x, y and z for each of the first `atom_count` atoms, padded; that count
     * is the same for all jobs on one list. */
    scalar *forces;
    int atom_count;
    /* With fans, these can take the forces instead: they are scaled, and set or added to. */
    vec3 *atom_forces;
    double scale;
    bool sets_atom_forces;
    double *tally;
    int tally_width;  /* at most PAIR_TALLY_SIZE */
    const char *name; /* in profiles; NULL for the pair forces */
    /* For a job that sums more than three values an atom. The work's `forces` go on with so many
     * more layers, tile_team_layer_size() clusters apart, whose results go to these arrays. */
    int extra_layers;
    scalar *const *extra_sums;
} TileJob;

/* Of a team of one thread. Each more is one more layer of atoms that two lots add to. */
enum { MOST_TEAM_LOTS = 6 };

/* A lone thread can offer its lots, to be run whenever a rank waits. Then they are all of the
 * interior. If other ranks see them, their forces and the order are from shared_pages_new(). */
typedef enum { LOTS_UNOFFERED, LOTS_OFFERED, LOTS_SHARED } LotUse;

/* What a FanWork is given for a lot. */
typedef struct {
    Span rows;
    AtomForce *forces;
} TeamLot;

/* Shares out a list that was just built, for `atom_count` atoms and ghosts. `team` is NULL or the
 * team so far, which is returned. */
TileTeam *WITH_PRECISION(tile_team_assign)(TileTeam *team, const ListView *list, int atom_count);
/* The same for fans, whose team is of no use for tiles. Rows that hold only atoms below
 * `interior_end` are split off as the interior. */
TileTeam *WITH_PRECISION(tile_team_assign_fans)(TileTeam *team, const FanView *fans, int atom_count,
                                                int interior_end, LotUse lot_use);
/* The interior's rows and then the boundary's; NULL if that is the list's own order. */
const int *WITH_PRECISION(tile_team_order)(const TileTeam *team);
int WITH_PRECISION(tile_team_layer_size)(const TileTeam *team);
int WITH_PRECISION(tile_team_lot_count)(const TileTeam *team);
TeamLot WITH_PRECISION(tile_team_lot)(const TileTeam *team, int lot);
/* Of a team of one thread on fans: what its own rows add to. They may be added to for any atom. */
AtomForce *WITH_PRECISION(tile_team_lone_forces)(const TileTeam *team);
void WITH_PRECISION(tile_team_run)(TileTeam *team, const TileJob *job);
void WITH_PRECISION(tile_team_free)(TileTeam *team);
