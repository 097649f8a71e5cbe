#include "measure/atom_properties.h"

#include "base/memory.h"
#include "system/atom_style.h"

#include <string.h>

static const AtomProperty properties[] = {
    {"id", VALUE_INTEGER, ATOM_ID, .axis = 0},
    {"mol", VALUE_INTEGER, ATOM_MOLECULE, .axis = 0},
    {"type", VALUE_INTEGER, ATOM_TYPE, .axis = 0},
    {"element", VALUE_ELEMENT, ATOM_TYPE, .axis = 0},
    {"typelabel", VALUE_ELEMENT, ATOM_TYPE, .axis = 0},
    {"mass", VALUE_REAL, ATOM_MASS, .axis = 0},
    {"q", VALUE_REAL, ATOM_CHARGE, .axis = 0},
    {"x", VALUE_REAL, ATOM_POSITION, .axis = 0},
    {"y", VALUE_REAL, ATOM_POSITION, .axis = 1},
    {"z", VALUE_REAL, ATOM_POSITION, .axis = 2},
    {"xs", VALUE_REAL, ATOM_SCALED, .axis = 0},
    {"ys", VALUE_REAL, ATOM_SCALED, .axis = 1},
    {"zs", VALUE_REAL, ATOM_SCALED, .axis = 2},
    {"xu", VALUE_REAL, ATOM_UNWRAPPED, .axis = 0},
    {"yu", VALUE_REAL, ATOM_UNWRAPPED, .axis = 1},
    {"zu", VALUE_REAL, ATOM_UNWRAPPED, .axis = 2},
    {"xsu", VALUE_REAL, ATOM_SCALED_UNWRAPPED, .axis = 0},
    {"ysu", VALUE_REAL, ATOM_SCALED_UNWRAPPED, .axis = 1},
    {"zsu", VALUE_REAL, ATOM_SCALED_UNWRAPPED, .axis = 2},
    {"ix", VALUE_INTEGER, ATOM_IMAGE, .axis = 0},
    {"iy", VALUE_INTEGER, ATOM_IMAGE, .axis = 1},
    {"iz", VALUE_INTEGER, ATOM_IMAGE, .axis = 2},
    {"vx", VALUE_REAL, ATOM_VELOCITY, .axis = 0},
    {"vy", VALUE_REAL, ATOM_VELOCITY, .axis = 1},
    {"vz", VALUE_REAL, ATOM_VELOCITY, .axis = 2},
    {"fx", VALUE_REAL, ATOM_FORCE, .axis = 0},
    {"fy", VALUE_REAL, ATOM_FORCE, .axis = 1},
    {"fz", VALUE_REAL, ATOM_FORCE, .axis = 2},
    {"proc", VALUE_INTEGER, ATOM_RANK, .axis = 0},
    {"procp1", VALUE_INTEGER, ATOM_RANK, .axis = 1},
};

const AtomProperty *atom_property_find(const char *name) {
    for (int p = 0; p < COUNT_OF(properties); p++)
        if (strcmp(name, properties[p].name) == 0)
            return &properties[p];
    return NULL;
}

AtomProperty atom_property_of_array(const char *name, Array *array, int column) {
    return (AtomProperty){name, VALUE_REAL, ATOM_IN_ARRAY, column, array};
}

bool atom_property_read(Words *words, const Atoms *atoms, const AtomProperty **property) {
    int index = 0;
    TRY(WORDS_ROW(words, "per-atom column", properties, &index));
    *property = &properties[index];
    TRY((*property)->quantity != ATOM_MOLECULE || atom_style_check_molecules(atoms));
    return (*property)->quantity != ATOM_CHARGE || atoms->has_charge ||
           FAIL("the column q needs atom_style charge or full");
}

/* Only the arrays that one quantity is made from, so that no other is copied from a device. */
typedef struct {
    const Box *box;
    const int64_t *id;
    const int *type;
    const double *number;
    const vec3 *vector;
    const ivec3 *image;
    int rank;
    size_t row_size; /* of `number`, for ATOM_IN_ARRAY */
} Sources;

static Sources fetch_sources(AtomQuantity quantity, Array *array, System *system, int rank) {
    Atoms *atoms = &system->atoms;
    Sources from = {.box = system_box(system, HOST), .rank = rank};
    if (quantity == ATOM_ID || quantity == ATOM_MOLECULE)
        from.id = array_read(quantity == ATOM_ID ? &atoms->id : &atoms->molecule, HOST);
    if (quantity >= ATOM_TYPE && quantity <= ATOM_MASS)
        from.type = array_read(quantity == ATOM_PATTERN ? &atoms->pattern : &atoms->type, HOST);
    if (quantity == ATOM_MASS || quantity == ATOM_CHARGE)
        from.number = array_read(quantity == ATOM_MASS ? &atoms->mass : &atoms->charge, HOST);
    if (quantity >= ATOM_POSITION && quantity <= ATOM_SCALED_UNWRAPPED)
        from.vector = array_read(&atoms->position, HOST);
    if (quantity >= ATOM_UNWRAPPED && quantity <= ATOM_IMAGE)
        from.image = array_read(&atoms->image, HOST);
    if (quantity == ATOM_VELOCITY || quantity == ATOM_FORCE)
        from.vector = array_read(quantity == ATOM_FORCE ? &atoms->force : &atoms->velocity, HOST);
    if (quantity == ATOM_IN_ARRAY) {
        from.number = array_read(array, HOST);
        from.row_size = array->item_size / sizeof(double);
    }
    return from;
}

static double value_of(AtomQuantity quantity, int axis, const Sources *from, int i) {
    switch (quantity) {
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
    case ATOM_POSITION:
    case ATOM_VELOCITY:
    case ATOM_FORCE:
        return from->vector[i].at[axis];
    }
    return NAN;
}

void atom_property_measure(const AtomProperty *property, System *system, int rank,
                           const int *indices, int count, double *values, size_t stride) {
    AtomQuantity quantity = property->quantity;
    Sources from = fetch_sources(quantity, property->array, system, rank);
#pragma omp parallel for
    for (int k = 0; k < count; k++)
        values[k * stride] = value_of(quantity, property->axis, &from, indices[k]);
}
