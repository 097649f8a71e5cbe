/* A compute measures a group on demand: a number, a vector, a table, values for each atom, or
 * several of these. measure/reference.h has the names by which scripts get at them. */
#pragma once

#include "measure/atom_properties.h"
#include "measure/gauge.h"

typedef struct Compute Compute;

/* A style leaves out what it does not give. All are collective, and fail on all ranks together.
 * Within a run, each of the four that measure is called at most once while nothing changes. */
typedef struct {
    bool (*scalar)(Compute *compute, Gauge *gauge, double *value);
    bool (*vector)(Compute *compute, Gauge *gauge, double *values); /* sets `vector_size` of them */
    bool (*table)(Compute *compute, Gauge *gauge, double *values);  /* row by row */
    /* Fills `atom_values`, which has an item for each owned atom, on the side where they live. */
    bool (*per_atom)(Compute *compute, Gauge *gauge);
    /* For a compute that `grows` as it measures: sets `vector_size` and `rows` beforehand. */
    bool (*resize)(Compute *compute, Gauge *gauge);
    /* For the same: keeps the size that it has now up to and including `last_step`. */
    void (*hold)(Compute *compute, Gauge *gauge, int64_t last_step);
    /* Before each run is set up. */
    bool (*prepare)(Compute *compute, Gauge *gauge);
    /* For a compute that reads others: what they ask of a step. It adds to `needs`. */
    Demand (*demand)(Compute *compute, Gauge *gauge);
    /* Takes a keyword of `compute_modify` and its values, or fails. */
    bool (*modify)(Compute *compute, Words *words);
    /* As a fix's. */
    void (*carry)(Compute *compute, Carrier *carrier);
    void (*release)(Compute *compute); /* what the style owns, but not the compute */
} ComputeMethods;

/* One kind of result, and the simulation's revision when it was measured. */
typedef struct {
    double *values;
    uint64_t revision;
} Measured;

/* A style's own struct begins with this one, and is released with free(). */
struct Compute {
    const ComputeMethods *methods;
    const char *style;
    char *id;
    GroupMask group;
    int vector_size, rows, columns;
    bool grows;       /* `vector_size` and `rows` change, so indices are checked only when used */
    bool pads;        /* and an item or a row past the end reads as 0 */
    int atom_columns; /* 0 for one value an atom, which goes without an index */
    int period; /* if set, a run may read it only on multiples of this step, and at its two ends */
    /* Thermo divides what is extensive by the count of atoms. */
    bool scalar_is_extensive, vector_is_extensive, table_is_extensive;
    const bool *item_is_extensive; /* if set, it takes the place of `vector_is_extensive` */
    Demand needs;
    Array atom_values;
    Array *kept; /* a column of doubles that restart files keep for each atom, or NULL */
    /* The rest is private. */
    Measured scalar, vector, table, per_atom;
    bool is_busy;
    Compute *next;
};

/* Takes the words after the style's name. *compute is the caller's to free even after a failure.
 * Collective. */
typedef bool ComputeConstructor(Words *words, GroupMask group, Gauge *gauge, Compute **compute);

/* A family of styles is an array of these that ends with one without a name. */
typedef struct {
    const char *name;
    ComputeConstructor *construct;
    const char *usage;   /* its arguments */
    const char *summary; /* what it gives, in one sentence */
} ComputeStyle;

extern const ComputeStyle thermo_computes[];   /* temperatures, pressure and energies */
extern const ComputeStyle analysis_computes[]; /* structure, motion and each atom's share */

/* Adds a compute to the gauge, from the words after the style's name. */
bool compute_add(Gauge *gauge, const ComputeStyle *style, const char *id, GroupMask group,
                 Words *words);
bool compute_remove(Gauge *gauge, const char *id);
/* As compute_remove, but it is no fault if there is none. */
void compute_discard(Gauge *gauge, const char *id);
bool compute_find(Gauge *gauge, const char *id, Compute **compute);
/* Releases what a compute owns. A fix calls it for its `results`. */
void compute_release(Compute *compute);

/* What measuring it would ask of a step. */
Demand compute_demand(Compute *compute, Gauge *gauge);

/* Brings `vector_size` and `rows` up to date. Measuring does so too. */
bool compute_resize(Compute *compute, Gauge *gauge);

/* These measure what the compute has a method for, unless that has been done already. The values
 * are the compute's, and good until it measures again. */
bool compute_scalar(Compute *compute, Gauge *gauge, double *value);
bool compute_vector(Compute *compute, Gauge *gauge, const double **values);
bool compute_table(Compute *compute, Gauge *gauge, const double **values);
bool compute_per_atom(Compute *compute, Gauge *gauge);
