/* What writing and reading a restart file must agree on. */
#pragma once

#include "io/restart/archive.h"
#include "md/simulation.h"

enum { RESTART_VERSION = 1 };

/* The numbers that are stored as tables of one row. */
typedef struct {
    int64_t step, origin_step;
    double timestep, time_origin;
    int dimension, triclinic, boundary[3][2];
    vec3 lo, hi, tilt, given_lo, given_hi;
    int type_count[TYPE_KINDS];
    double special_lj[SPECIAL_LEVELS], special_coul[SPECIAL_LEVELS];
    int only_spanned[SPECIAL_LEVELS];
    double ghost_cutoff;
} StoredSettings;

/* A table, and where its rows are within a struct. */
typedef struct {
    Table table;
    size_t offset;
} Member;

/* Each of these lists ends with a table that has no name. */
extern const Member setting_members[]; /* of StoredSettings */
extern const Member atom_members[];    /* the Arrays of Atoms */

extern const Table version_table, mass_table, molecule_table;
/* By TermKind. A row is a type and the ids of the atoms. */
extern const Table term_tables[TERM_KINDS];
/* By kind of type. A text has one line for each type, which is empty if it has no label. */
extern const char *const label_texts[TYPE_KINDS];
