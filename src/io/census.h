/* The molecules that bonds make of a group's atoms, and how many there are of each species. The
 * ranks agree on each atom's molecule, and rank 0 then sees the atoms molecule by molecule. */
#pragma once

#include "io/links.h"
#include "md/simulation.h"

typedef struct {
    GroupMask group;
    int type_count;
    const char *const *elements; /* by type from 0 */
    const double *least_orders;  /* for each ordered pair of types: a link above it is a bond */
} CensusRules;

typedef struct {
    int64_t number; /* from 1 */
    const char *formula;
    int64_t atom_count;
    double charge, mass;
    vec3 centre; /* of mass, in fractions of the box; for a molecule within half a box of its first
                    atom */
} CensusMolecule;

typedef struct {
    char *formula;
    int64_t count;
} Species;

/* Molecules and species go by their lowest atom id. Only rank 0 has the counts. */
typedef struct {
    Species *species;
    int species_count;
    int64_t molecule_count;
    /* The rest is private. */
    Simulation *simulation;
    CensusRules rules;
    Array leaders; /* double, by owned atom: the lowest id in its molecule */
} Census;

/* `links` are as link_sums_collect gives them. Those that leave the group count for nothing.
 * Collective. */
Census census_take(Simulation *simulation, const Links *links, CensusRules rules);
void census_release(Census *census);

typedef void MoleculeVisitor(const CensusMolecule *molecule, void *context);
/* Shows rank 0 the molecules in order. Collective. */
void census_visit(Census *census, MoleculeVisitor *visit, void *context);
