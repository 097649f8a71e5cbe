/* The per-atom quantities that dumps, formulas and averages can name. */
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
    ATOM_IN_GROUP, /* 1 or 0 */
} AtomQuantity;

typedef struct {
    const char *name;
    ValueKind kind;
    AtomQuantity quantity;
    int axis; /* of a vector; the first rank's number for ATOM_RANK; the bit for ATOM_IN_GROUP */
    Array *array; /* for ATOM_IN_ARRAY: its items are rows of doubles, and `axis` picks one */
} AtomProperty;

/* NULL if there is none. */
const AtomProperty *atom_property_find(const char *name);
/* A column of an array that has an item for each owned atom. Both pointers are borrowed. */
AtomProperty atom_property_of_array(const char *name, Array *array, int column);
/* Takes the name of a property that these atoms have. */
bool atom_property_read(Words *words, const Atoms *atoms, const AtomProperty **property);

/* A property as a kernel sees it. It has only the arrays that the quantity is made from. */
typedef struct {
    AtomQuantity quantity;
    int axis;
    const Box *box;
    const int64_t *id;
    const int *type;
    const double *number;
    const vec3 *vector;
    const ivec3 *image;
    const GroupMask *groups;
    int rank;
    size_t row_size; /* of `number`, for ATOM_IN_ARRAY */
} AtomReader;

AtomReader atom_property_reader(const AtomProperty *property, System *system, int rank, Side side);

PHYSICS double atom_read(const AtomReader *from, int i) {
    int axis = from->axis;
    switch (from->quantity) {
    case ATOM_ID:
    case ATOM_MOLECULE:
        return (double)from->id[i];
    case ATOM_TYPE:
    case ATOM_PATTERN:
        return from->type[i];
    case ATOM_MASS:
        return from->number[from->type[i]];
    case ATOM_CHARGE:
        return from->number[i];
    case ATOM_SCALED:
        return box_to_fractional(from->box, from->vector[i]).at[axis];
    case ATOM_UNWRAPPED:
        return box_unwrap(from->box, from->vector[i], from->image[i]).at[axis];
    case ATOM_SCALED_UNWRAPPED:
        return box_to_fractional(from->box, from->vector[i]).at[axis] + from->image[i].at[axis];
    case ATOM_IMAGE:
        return from->image[i].at[axis];
    case ATOM_RANK:
        return from->rank + axis;
    case ATOM_IN_ARRAY:
        return from->number[i * from->row_size + axis];
    case ATOM_IN_GROUP:
        return (from->groups[i] >> axis) & 1;
    case ATOM_POSITION:
    case ATOM_VELOCITY:
    case ATOM_FORCE:
        return from->vector[i].at[axis];
    }
    return NAN;
}
