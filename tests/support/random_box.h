/* A simulation of seeded random atoms on one rank, and the brute-force walk over its pairs that
 * lists and forces are checked against. */
#pragma once

#include "md/simulation.h"

typedef struct {
    int seed, dimension, type_count;
    ivec3 sites;    /* atoms are shaken from a grid of this many sites */
    double spacing; /* between them */
    double tilt;    /* of every face, as a share of the edge */
    bool open_x;    /* whether x has fixed faces */
    double offset;  /* of the box from the origin */
} RandomBoxShape;

typedef struct {
    Comm comm;
    Log log;
    Simulation simulation;
} RandomBox;

/* Reduced units. Atom i has the id i + 1, a random type, and a charge of about 0.5 or -0.5. The
 * atoms and the pair term are on `side`. */
RandomBox *random_box_new(RandomBoxShape shape, Side side, Precision precision);
void random_box_free(RandomBox *box);

/* Runs pair_style, pair_coeff or pair_modify, given as one line. */
bool random_box_pair_command(RandomBox *box, const char *line);

/* Visits each ordered pair of atom indices, once for each image within `reach`. `apart` is i - j.
 */
typedef void PairVisitor(void *context, int i, int j, vec3 apart);
void visit_all_pairs(System *system, double reach, PairVisitor *visit, void *context);
