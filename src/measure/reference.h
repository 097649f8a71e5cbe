/* The names by which scripts get at measured values. Indices count from 1.
 *
 *     name            as a scalar          as a vector        per atom
 *     c_ID, f_ID      the scalar           the vector         the one value
 *     c_ID[i]         item i of the vector column i of the table    column i
 *     c_ID[i][j]      row i, column j
 *     v_NAME          an equal-style one   a vector-style one an atom-style one
 *     v_NAME[i]       item i of a vector
 *     x, vx, q, ...                                           the atoms' own property
 *
 * Whatever measures is collective, and fails on all ranks together. */
#pragma once

#include "measure/compute.h"

/* Whether the word begins with c_, f_ or v_. */
bool reference_is(const char *word);

typedef struct {
    char **names;
    int count;
} References;

/* Takes a word and appends the names that it stands for: itself, or those of a range such as
 * c_ID[*] or f_ID[2*4]. It checks them, but for variables, which may be defined later. */
bool references_read(References *references, Words *words, Shape shape, Gauge *gauge);
/* Takes over `name`, unchecked. */
void references_append(References *references, char *name);
void references_release(References *references);
Demand references_demand(const References *references, Gauge *gauge);

/* Fails, with the reason, unless the name stands for something of that shape. */
bool reference_check(Gauge *gauge, const char *name, Shape shape);
/* What measuring it would ask of a step; nothing, if it stands for nothing. */
Demand reference_demand(Gauge *gauge, const char *name);
/* Whether thermo would divide the scalar by the count of atoms. */
bool reference_is_extensive(Gauge *gauge, const char *name);
/* The same for an item of a vector, counted from 0. */
bool reference_item_is_extensive(Gauge *gauge, const char *name, int item);
/* The length of a vector, where it is fixed; otherwise 0. */
int reference_fixed_length(Gauge *gauge, const char *name);
/* Asks a vector that grows to keep its length up to and including `last_step`, if it can. */
void reference_hold(Gauge *gauge, const char *name, int64_t last_step);

bool reference_scalar(Gauge *gauge, const char *name, double *value);
/* The caller frees *values. */
bool reference_vector(Gauge *gauge, const char *name, double **values, int *count);
/* The values lie where the atoms live, and the property borrows `name`. It is good until the atoms
 * change. A variable is evaluated for `group` into `storage`, which is an array of doubles. */
bool reference_per_atom(Gauge *gauge, const char *name, GroupMask group, Array *storage,
                        AtomProperty *property);
