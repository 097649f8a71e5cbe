/* Building the factor G of qeq_factor.h. */
#pragma once

#include "accel/kernel.h"
#include "pair/reaxff/nonbonded.h"
#include "pair/reaxff/qeq_factor.h"
#include "system/members.h"

/* Atoms further apart than this, in angstroms, are not coupled. */
#define COUPLING_REACH 4.0
/* A block counts as not positive once a pivot is below this share of its diagonal element. */
#define LEAST_PIVOT 0.01F

/* Whose image an atom or ghost is. */
typedef struct {
    int rank; /* -1 outside the group */
    int atom;
} Origin;

/* An atom's nearest, the very nearest first. */
typedef struct {
    int count;
    int image[MOST_COUPLED_ATOMS]; /* an atom or ghost */
    int atom[MOST_COUPLED_ATOMS];  /* whose image that is */
} Nearest;

typedef struct {
    GridView grid;
    Members members;
    const QeqType *types;
    Taper taper;
    int rank;
    Origin *origins;
    Nearest *nearest;
    FactorRow *rows;
} FactorArgs;

PHYSICS void mark_origin(const FactorArgs *a, int i) {
    Origin origin = {members_include(&a->members, i) ? a->rank : -1, i};
    a->origins[i] = origin;
}
KERNEL(mark_origin, FactorArgs)

/* In the grid's unit. */
PHYSICS float squared_distance_to(const FactorArgs *a, int j, const float spot[3]) {
    return spot_distance_squared(&a->grid.spots[j / CLUSTER_SIZE], j % CLUSTER_SIZE, spot);
}

PHYSICS void keep_nearest(const FactorArgs *a, int i, const Search *search, Span candidates,
                          float *distances) {
    Nearest *nearest = &a->nearest[i];
    for (int j = candidates.first; j < candidates.end; j++) {
        float squared = squared_distance_to(a, j, search->low);
        if (!(squared < distances[MOST_COUPLED_ATOMS - 1]) || a->origins[j].rank != a->rank ||
            a->origins[j].atom == i)
            continue;
        nearest->count = int_min(nearest->count + 1, MOST_COUPLED_ATOMS);
        int k = nearest->count - 1;
        for (; k > 0 && distances[k - 1] > squared; k--) {
            distances[k] = distances[k - 1];
            nearest->image[k] = nearest->image[k - 1];
        }
        distances[k] = squared;
        nearest->image[k] = j;
    }
}

PHYSICS void find_nearest(const FactorArgs *a, int i) {
    const GridView *grid = &a->grid;
    Nearest *nearest = &a->nearest[i];
    nearest->count = 0;
    if (!members_include(&a->members, i))
        return;
    Search search;
    load_spot(grid, i, search.low);
    load_spot(grid, i, search.high);
    search_begin_within(grid, &search, (float)fmin(COUPLING_REACH / grid->shape.unit, 1.0));
    float distances[MOST_COUPLED_ATOMS];
    for (int k = 0; k < MOST_COUPLED_ATOMS; k++)
        distances[k] = search.reach_squared;
    for (int x = search.x.first; x < search.x.end; x++) {
        Span columns = search_columns(grid, &search, x);
        for (int column = columns.first; column < columns.end; column++) {
            Span cells = search_cells(grid, &search, x, column);
            for (int kind = 0; kind < ATOM_KINDS; kind++)
                keep_nearest(a, i, &search, search_atoms(grid, cells, kind), distances);
        }
    }
    for (int k = 0; k < nearest->count; k++)
        nearest->atom[k] = a->origins[nearest->image[k]].atom;
}
KERNEL(find_nearest, FactorArgs)

/* The first place of `atom` among `atoms`, or `count`. */
PHYSICS int place_among(const int *atoms, int count, int atom) {
    int k = 0;
    while (k < count && atoms[k] != atom)
        k++;
    return k;
}

/* Appends the atoms coupled to atom i that come before it, or those after it, and their nearest
 * images. */
PHYSICS void append_coupled(const FactorArgs *a, int i, bool before, int *images) {
    const Nearest *own = &a->nearest[i];
    FactorRow *row = &a->rows[i];
    for (int k = 0; k < own->count; k++) {
        int j = own->atom[k];
        const Nearest *other = &a->nearest[j];
        if ((j < i) != before || place_among(own->atom, k, j) < k ||
            place_among(other->atom, other->count, i) == other->count)
            continue;
        images[row->count] = own->image[k];
        row->atom[row->count++] = j;
    }
}

PHYSICS const QeqType *qeq_type_of(const FactorArgs *a, int image) {
    return &a->types[members_type(&a->members, image) - 1];
}

PHYSICS double block_element(const FactorArgs *a, int i, int j) {
    float spot[3];
    load_spot(&a->grid, i, spot);
    double squared = squared_distance_to(a, j, spot) * a->grid.shape.unit * a->grid.shape.unit;
    return qeq_element(&a->taper, true, squared,
                       qeq_type_of(a, i)->shield * qeq_type_of(a, j)->shield);
}

enum { LARGEST_BLOCK = MOST_COUPLED_ATOMS + 1 };

/* Row m of a lower triangle that is stored without gaps. */
PHYSICS float *triangle_row(float *triangle, int m) {
    return triangle + m * (m + 1) / 2;
}

/* Cholesky's L for the block of H among `size` atoms or ghosts. False if it is not positive. */
PHYSICS bool factorise_block(const FactorArgs *a, const int *images, int size, float *triangle) {
    for (int m = 0; m < size; m++) {
        float *row = triangle_row(triangle, m);
        float hardness = (float)qeq_type_of(a, images[m])->hardness, pivot = hardness;
        for (int n = 0; n < m; n++) {
            const float *above = triangle_row(triangle, n);
            float element = (float)block_element(a, images[m], images[n]);
            for (int k = 0; k < n; k++)
                element -= row[k] * above[k];
            row[n] = element / above[n];
            pivot -= row[n] * row[n];
        }
        if (!(pivot > LEAST_PIVOT * hardness))
            return false;
        row[m] = sqrtf(pivot);
    }
    return true;
}

/* With atom i last in its block, its row of G is the last row of the inverse of L. */
PHYSICS void fill_factor_row(const FactorArgs *a, int i) {
    FactorRow *row = &a->rows[i];
    int images[LARGEST_BLOCK];
    row->count = 0;
    append_coupled(a, i, true, images);
    int last = row->earlier = row->count;
    append_coupled(a, i, false, images);
    images[last] = i;

    float triangle[LARGEST_BLOCK * (LARGEST_BLOCK + 1) / 2], g[LARGEST_BLOCK] = {0};
    if (factorise_block(a, images, last + 1, triangle)) {
        g[last] = 1;
        for (int m = last; m >= 0; m--) {
            const float *lower = triangle_row(triangle, m);
            g[m] /= lower[m];
            for (int n = 0; n < m; n++)
                g[n] -= lower[n] * g[m];
        }
    } else {
        g[last] = 1 / sqrtf((float)qeq_type_of(a, i)->hardness);
    }
    row->diagonal = g[last];
    for (int k = 0; k < last; k++)
        row->value[k] = g[k];
}
KERNEL(fill_factor_row, FactorArgs)

PHYSICS void fill_factor_column(const FactorArgs *a, int i) {
    FactorRow *row = &a->rows[i];
    for (int k = row->earlier; k < row->count; k++) {
        const FactorRow *later = &a->rows[row->atom[k]];
        row->value[k] = later->value[place_among(later->atom, later->earlier, i)];
    }
}
KERNEL(fill_factor_column, FactorArgs)
