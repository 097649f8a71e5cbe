/* A crystal lattice: where create_atoms puts atoms, and the unit of length of several commands. */
#pragma once

#include "base/words.h"
#include "system/bounds.h"
#include "system/units.h"

typedef struct {
    vec3 spacing;
    vec3 *basis;     /* owned; fractions of the cell's edges */
    int basis_count; /* 0 for the style none */
    /* A point c of the lattice lies at rotation (scale edges c) + shift. */
    matrix3 edges; /* a1, a2 and a3 as columns */
    double scale;
    matrix3 rotation;
    vec3 shift;
} Lattice;

/* The values of the `units` keyword that many commands have; the list ends with NULL. */
typedef enum { LATTICE_UNITS, BOX_UNITS } LengthUnit;
extern const char *const length_unit_names[];

/* The style none, with spacings of 1. */
void lattice_init(Lattice *lattice);
void lattice_release(Lattice *lattice);
/* Replaces the lattice by the one that the words of the `lattice` command describe. */
bool lattice_read(Lattice *lattice, Words *words, const Units *units, int dimension);

/* From cells along a1, a2 and a3 to a position, and back. */
static inline vec3 lattice_to_box(const Lattice *lattice, vec3 cell) {
    vec3 scaled = vec3_scale(lattice->scale, matrix3_apply(&lattice->edges, cell));
    return vec3_add(matrix3_apply(&lattice->rotation, scaled), lattice->shift);
}
vec3 lattice_from_box(const Lattice *lattice, vec3 position);

/* The bounds of the cell at the lattice's origin. */
Bounds lattice_cell_bounds(const Lattice *lattice);
/* Sites in a unit of volume, or of area in two dimensions. */
double lattice_density(const Lattice *lattice, int dimension);
