/* The per-atom quantities that dumps and data files can name. They are read on the host. */
#pragma once

#include "base/words.h"
#include "measure/value_kind.h"
#include "system/system.h"

typedef enum {
    ATOM_ID,
    ATOM_MOLECULE,
    ATOM_TYPE,
    ATOM_PATTERN,
    ATOM_MASS,
    ATOM_CHARGE,
    ATOM_POSITION,
    ATOM_SCALED,
    ATOM_UNWRAPPED,
    ATOM_SCALED_UNWRAPPED,
    ATOM_IMAGE,
    ATOM_VELOCITY,
    ATOM_FORCE,
    ATOM_RANK,
    ATOM_IN_ARRAY,
} AtomQuantity;

typedef struct {
    const char *name;
    ValueKind kind;
    AtomQuantity quantity;
    int axis;     /* of a vector; for ATOM_RANK, the number of the first rank */
    Array *array; /* for ATOM_IN_ARRAY: its items are rows of doubles, and `axis` picks one */
} AtomProperty;

/* NULL if there is none. */
const AtomProperty *atom_property_find(const char *name);
/* A column of an array that has an item for each owned atom. Both pointers are borrowed. */
AtomProperty atom_property_of_array(const char *name, Array *array, int column);
/* Takes the name of a property that these atoms have. */
bool atom_property_read(Words *words, const Atoms *atoms, const AtomProperty **property);

/* Sets values[k * stride] to the property of the owned atom indices[k], for k below `count`. */
void atom_property_measure(const AtomProperty *property, System *system, int rank,
                           const int *indices, int count, double *values, size_t stride);
