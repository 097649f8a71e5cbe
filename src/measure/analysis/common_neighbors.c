/* `compute cna/atom`: common neighbour analysis (Faken and Jonsson, Comput. Mater. Sci. 2, 279).
 * An atom and each of its neighbours have some neighbours in common, and how those are bonded to
 * each other is the pair's signature. A structure is so many pairs of each signature. */
#include "base/memory.h"
#include "measure/analysis/neighbors.h"
#include "measure/analysis/styles.h"

#include <string.h>

enum { MOST_IN_SHELL = 14 }; /* of any structure below */

typedef struct {
    int common, bonds;
    int fewest, most; /* bonds that a common neighbour has */
} Signature;

static const Signature signatures[] = {
    {4, 2, 1, 1}, {4, 2, 0, 2}, {4, 4, 2, 2}, {6, 6, 2, 2}, {5, 5, 2, 2}};
enum { SIGNATURE_COUNT = COUNT_OF(signatures) };

/* In the order of their numbers, from 1. Any other structure has the next number. */
static const int structures[][SIGNATURE_COUNT] = {
    {12, 0, 0, 0, 0}, /* fcc */
    {6, 6, 0, 0, 0},  /* hcp */
    {0, 0, 6, 8, 0},  /* bcc */
    {0, 0, 0, 0, 12}, /* icosahedral */
};
enum { OTHER_STRUCTURE = COUNT_OF(structures) + 1 };

typedef struct {
    Compute base;
    double cutoff;
} CommonNeighbors;

/* Bit k of bonded[j] is set if neighbours j and k are within the cutoff of each other. */
static void find_bonds(NeighborShell shell, double cutoff, unsigned *bonded) {
    for (int j = 0; j < shell.count; j++)
        for (int k = 0; k < j; k++) {
            vec3 apart = vec3_sub(shell.neighbors[j].apart, shell.neighbors[k].apart);
            if (vec3_dot(apart, apart) >= cutoff * cutoff)
                continue;
            bonded[j] |= 1U << k;
            bonded[k] |= 1U << j;
        }
}

/* Its place in `signatures`, or SIGNATURE_COUNT. */
static int signature_of(const unsigned *bonded, int neighbor) {
    unsigned common = bonded[neighbor];
    Signature found = {.common = __builtin_popcount(common), .fewest = MOST_IN_SHELL};
    for (int k = 0; k < MOST_IN_SHELL; k++) {
        if (!(common >> k & 1))
            continue;
        int bonds = __builtin_popcount(bonded[k] & common);
        found.bonds += bonds;
        found.fewest = int_min(found.fewest, bonds);
        found.most = int_max(found.most, bonds);
    }
    found.bonds /= 2;
    int place = 0;
    while (place < SIGNATURE_COUNT && memcmp(&found, &signatures[place], sizeof found) != 0)
        place++;
    return place;
}

static int structure_of(NeighborShell shell, double cutoff) {
    if (shell.count > MOST_IN_SHELL)
        return OTHER_STRUCTURE;
    unsigned bonded[MOST_IN_SHELL] = {0};
    int counts[SIGNATURE_COUNT + 1] = {0};
    find_bonds(shell, cutoff, bonded);
    for (int j = 0; j < shell.count; j++)
        counts[signature_of(bonded, j)]++;
    for (int k = 0; k < COUNT_OF(structures) && counts[SIGNATURE_COUNT] == 0; k++)
        if (memcmp(counts, structures[k], sizeof structures[k]) == 0)
            return k + 1;
    return OTHER_STRUCTURE;
}

static void measure_atom(const void *context, NeighborShell shell) {
    const ShellValues *to = context;
    to->values[shell.index] = structure_of(shell, ((const CommonNeighbors *)to->compute)->cutoff);
}

static bool measure(Compute *compute, Gauge *gauge) {
    return neighbors_measure(compute, gauge, ((CommonNeighbors *)compute)->cutoff, measure_atom);
}

bool compute_common_neighbors_new(Words *words, GroupMask group, Gauge *gauge, Compute **compute) {
    (void)group, (void)gauge;
    static const ComputeMethods methods = {.per_atom = measure};
    CommonNeighbors *self = NEW(CommonNeighbors);
    self->base.methods = &methods;
    *compute = &self->base;
    return words_positive(words, "the cutoff", &self->cutoff);
}
