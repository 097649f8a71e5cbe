/* A rank's atoms, as one mirrored array for each property.
 *
 * Owned atoms come first. During a run, ghosts follow them in `position`, `force`, `type` and
 * `charge` (for a many-body style also in `id` and `groups`), and each rebuild of the lists moves
 * atoms between ranks and reorders them. Only the force terms can count on the ghosts' positions.
 * Between runs there are no ghosts, and any rank may hold any atom. */
#pragma once

#include "accel/array.h"
#include "base/vec3.h"

enum { MOST_ATOM_TYPES = 2000, MOST_ATOMS_PER_RANK = 500000000, MOST_ATOM_COLUMNS = 32 };

/* Each group is one bit of a mask. */
typedef uint32_t GroupMask;
enum { GROUP_ALL = 1, MOST_GROUPS = 32 };

/* An atom that has taken the place of a deleted one: see setup/roll.h. */
typedef struct {
    int64_t id, place;
} Substitute;

typedef struct {
    int count, ghost_count; /* on this rank */
    int64_t total;          /* owned atoms on all ranks; whoever adds atoms keeps it true */
    int type_count;
    bool has_charge;    /* atom_style charge or full; without it every charge is 0 */
    bool has_molecules; /* a molecular atom style; without it `molecule` and `pattern` are empty */
    Array mass;         /* double, by type from 1; 0 until it is set */

    Array id;       /* int64_t */
    Array type;     /* int, from 1 */
    Array groups;   /* GroupMask */
    Array image;    /* ivec3: periodic faces crossed */
    Array position; /* vec3 */
    Array velocity; /* vec3 */
    Array charge;   /* double */
    Array molecule; /* int64_t */
    Array pattern;  /* int: see system/topology.h */
    Array force;    /* vec3; it does not travel, since forces follow every rebuild */

    Array substitutes; /* Substitute, by rising id; only on rank 0 */

    /* The arrays that travel with an atom when it is sorted or changes rank. */
    Array *columns[MOST_ATOM_COLUMNS];
    int column_count;
    Array spares[MOST_ATOM_COLUMNS]; /* private */
} Atoms;

/* `atoms` must not move afterwards. */
void atoms_init(Atoms *atoms);
void atoms_release(Atoms *atoms);
void atoms_set_type_count(Atoms *atoms, int type_count);

/* Makes `column`, whose items are a multiple of 4 bytes, travel with the atoms. */
void atoms_attach(Atoms *atoms, Array *column);
/* Fails unless there is room to attach so many more columns. */
bool atoms_check_room(const Atoms *atoms, int column_count);
/* Attaches a column of zeros, if that leaves room for those of constraints and minimisers. */
bool atoms_attach_zeros(Atoms *atoms, Array *column);
/* Undoes atoms_attach. The column keeps its items, and is the caller's to release. */
void atoms_detach(Atoms *atoms, Array *column);
/* Sets the number of owned atoms and drops the ghosts. New atoms are undefined. */
void atoms_resize(Atoms *atoms, int count);
/* Adds owned atoms on the host, all zero but for GROUP_ALL. Returns the index of the first. */
int atoms_append(Atoms *atoms, int count);
/* Makes room for the ghosts in a per-atom array, and returns it to be modified. */
void *atoms_extend_to_ghosts(const Atoms *atoms, Side side, Array *column);
/* Keeps `count` atoms: the new atom i is the old atom order[i]. Drops the ghosts. */
void atoms_reorder(Atoms *atoms, Side side, Array *order, int count);
/* Keeps all atoms, and the ghosts too, whose order counts from the first ghost. Each column must
 * reach all ghosts or none. */
void atoms_reorder_with_ghosts(Atoms *atoms, Side side, Array *order, Array *ghost_order);
