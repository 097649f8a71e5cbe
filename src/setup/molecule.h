/* Molecule templates, and putting copies of one into the box. */
#pragma once

#include "base/matrix3.h"
#include "base/ranmar.h"
#include "comm/comm.h"
#include "system/patterns.h"
#include "system/system.h"

enum { MOST_TEMPLATE_ATOMS = 10000000 };

typedef struct {
    vec3 position;
    double charge;
    int type, molecule; /* the latter from 1 in a template with a Molecules section, else 0 */
} TemplateAtom;

typedef struct Molecule Molecule;

struct Molecule {
    char *id;
    TemplateAtom *atoms;
    int atom_count;
    TermLists terms;
    bool has_positions, has_types, has_charges, has_masses;
    bool has_further_files; /* which were checked; create_atoms uses only the first */
    Molecule *next;         /* in the script's list */
};

/* Frees the whole list. */
void molecules_free(Molecule *first);
/* NULL if there is none. */
const Molecule *molecules_find(const Molecule *first, const char *id);

typedef struct {
    const Molecule *molecule;
    int type_offset;
    /* Each copy is turned about its geometric centre: by `degrees` about `axis`, by the right-hand
     * rule, or at random from `seed` if the axis is 0. */
    double degrees;
    vec3 axis;
    int seed;
    const matrix3 *turns; /* if set, those of this rank's copies, which have been drawn already */
} Stamp;

vec3 molecule_centre(const Molecule *molecule);
/* The turn of the next copy. `random` starts from the stamp's seed. */
matrix3 molecule_next_turn(const Stamp *stamp, int dimension, Ranmar *random);

/* Fails if the system lacks a type, or a kind of term, that the copies would have. */
bool molecule_check(const Stamp *stamp, System *system);
/* Replaces each atom from index `first` on by a copy that is centred on it. On all ranks together
 * their ids run without a gap from `first_id`, and on each they rise. Collective. */
bool molecule_stamp(const Stamp *stamp, System *system, const Comm *comm, int first,
                    int64_t first_id);
