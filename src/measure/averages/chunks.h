/* compute chunk/atom: the division of atoms into chunks, for those that sum over each of them.
 * Chunks count from 1, and 0 is none. */
#pragma once

#include "measure/averages/bin_plan.h"
#include "measure/averages/bin_sums.h"
#include "measure/compute.h"

typedef enum { RECOUNT_EVERY, RECOUNT_ONCE, RECOUNT_BY_DEFAULT } Recount;
typedef enum { REASSIGN_EVERY, REASSIGN_ONCE, REASSIGN_EACH_HOLD } Reassign;

/* What the command says. */
typedef struct {
    char *label; /* the per-atom value that tells the chunk; NULL for spatial bins */
    BinPlan bins;
    char *region_id; /* or NULL */
    Recount recount;
    Reassign reassign;
    Discard discard;
    bool compresses;
    int limit; /* 0 for none */
    bool limit_is_exact, limit_comes_first;
} ChunkSettings;

typedef struct {
    Compute base;
    ChunkSettings settings;
    int count; /* 0 until chunks are first counted */
    /* The rest is private. */
    Array ids;       /* int, for each atom */
    Atoms *carriers; /* if `ids` travel with the atoms */
    Array labels, originals, storage;
    BinGrid grid;
    Box box; /* as it was when chunks were counted */
    bool counts_once;
    int64_t held_from, held_until;
    uint64_t revision; /* of the simulation, when atoms were last assigned */
} Chunks;

bool chunk_settings_read(ChunkSettings *settings, Words *words, Gauge *gauge);
void chunk_settings_release(ChunkSettings *settings);

/* Takes the ID of such a compute. The caller frees *id. */
bool chunks_read_id(Words *words, Gauge *gauge, char **id, Chunks **chunks);
bool chunks_find(Gauge *gauge, const char *id, Chunks **chunks);
/* What chunks_update asks of a step. */
Demand chunks_demand(Gauge *gauge, const char *id);
/* Whether atoms can be assigned while a run is being prepared. */
bool chunks_can_begin(Chunks *chunks, Gauge *gauge);
/* Finds the compute, and counts the chunks and assigns the atoms if that is due. Collective. */
bool chunks_update(Gauge *gauge, const char *id, Chunks **chunks);
/* Keeps the count as it is, up to and including `last_step`. */
void chunks_hold(Compute *chunks, Gauge *gauge, int64_t last_step);

/* A term of 1 for each atom of the group, in the bin of its chunk, where the atoms live. */
BinTerm chunks_term(Chunks *chunks, Gauge *gauge, GroupMask group);
/* The label that a chunk had before it was compressed. */
int chunks_original(Chunks *chunks, int chunk);
int chunks_coordinate_count(const Chunks *chunks);
double chunks_coordinate(Chunks *chunks, int chunk, int which);
/* 1 for each axis whose present length multiplies the volumes. */
ivec3 chunks_stretch(const Chunks *chunks);
/* That of a bin, or else of the box, when chunks were counted. */
double chunks_volume(Chunks *chunks, int chunk);
