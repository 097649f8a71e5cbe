/* The molecules that bonds make of a snapshot's atoms, and how many there are of each species. */
#pragma once

#include "io/links.h"
#include "io/snapshot.h"

/* The properties that the snapshot must have, in the order of its atoms' ids. Ends with NULL. */
extern const char *const census_properties[];

typedef struct {
    int type_count;
    const char *const *elements; /* by type from 0 */
    const double *least_orders;  /* for each ordered pair of types: a link above it is a bond */
} CensusRules;

typedef struct {
    char *formula;
    int atom_count;
    double charge, mass;
    vec3 centre; /* of mass, in fractions of the box; for a molecule within half a box of its first
                    atom */
} Molecule;

typedef struct {
    const char *formula; /* a molecule's */
    int count;
} Species;

/* Molecules and species go by their lowest atom id. */
typedef struct {
    Molecule *molecules;
    Species *species;
    int molecule_count, species_count;
} Census;

/* Links to atoms that the snapshot lacks count for nothing. Not collective. */
Census census_take(const Snapshot *snapshot, const Links *links, const CensusRules *rules);
void census_release(Census *census);
