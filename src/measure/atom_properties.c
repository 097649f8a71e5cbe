#include "measure/atom_properties.h"

#include "base/memory.h"

#include <string.h>

static const AtomProperty properties[] = {
    {"id", VALUE_INTEGER, ATOM_ID, 0},
    {"type", VALUE_INTEGER, ATOM_TYPE, 0},
    {"element", VALUE_ELEMENT, ATOM_TYPE, 0},
    {"mass", VALUE_REAL, ATOM_MASS, 0},
    {"q", VALUE_REAL, ATOM_CHARGE, 0},
    {"x", VALUE_REAL, ATOM_POSITION, 0},
    {"y", VALUE_REAL, ATOM_POSITION, 1},
    {"z", VALUE_REAL, ATOM_POSITION, 2},
    {"xs", VALUE_REAL, ATOM_SCALED, 0},
    {"ys", VALUE_REAL, ATOM_SCALED, 1},
    {"zs", VALUE_REAL, ATOM_SCALED, 2},
    {"xu", VALUE_REAL, ATOM_UNWRAPPED, 0},
    {"yu", VALUE_REAL, ATOM_UNWRAPPED, 1},
    {"zu", VALUE_REAL, ATOM_UNWRAPPED, 2},
    {"xsu", VALUE_REAL, ATOM_SCALED_UNWRAPPED, 0},
    {"ysu", VALUE_REAL, ATOM_SCALED_UNWRAPPED, 1},
    {"zsu", VALUE_REAL, ATOM_SCALED_UNWRAPPED, 2},
    {"ix", VALUE_INTEGER, ATOM_IMAGE, 0},
    {"iy", VALUE_INTEGER, ATOM_IMAGE, 1},
    {"iz", VALUE_INTEGER, ATOM_IMAGE, 2},
    {"vx", VALUE_REAL, ATOM_VELOCITY, 0},
    {"vy", VALUE_REAL, ATOM_VELOCITY, 1},
    {"vz", VALUE_REAL, ATOM_VELOCITY, 2},
    {"fx", VALUE_REAL, ATOM_FORCE, 0},
    {"fy", VALUE_REAL, ATOM_FORCE, 1},
    {"fz", VALUE_REAL, ATOM_FORCE, 2},
    {"proc", VALUE_INTEGER, ATOM_RANK, 0},
    {"procp1", VALUE_INTEGER, ATOM_RANK, 1},
};

const AtomProperty *atom_property_find(const char *name) {
    for (int p = 0; p < COUNT_OF(properties); p++)
        if (strcmp(name, properties[p].name) == 0)
            return &properties[p];
    return NULL;
}

bool atom_property_read(Words *words, const Atoms *atoms, const AtomProperty **property) {
    int index = 0;
    TRY(WORDS_ROW(words, "per-atom column", properties, &index));
    *property = &properties[index];
    return (*property)->quantity != ATOM_CHARGE || atoms->has_charge ||
           FAIL("the column q needs atom_style charge");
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
} Sources;

static Sources fetch_sources(AtomQuantity quantity, System *system, int rank) {
    Atoms *atoms = &system->atoms;
    Sources from = {.box = system_box(system, HOST), .rank = rank};
    if (quantity == ATOM_ID)
        from.id = array_read(&atoms->id, HOST);
    if (quantity == ATOM_TYPE || quantity == ATOM_MASS)
        from.type = array_read(&atoms->type, HOST);
    if (quantity == ATOM_MASS || quantity == ATOM_CHARGE)
        from.number = array_read(quantity == ATOM_MASS ? &atoms->mass : &atoms->charge, HOST);
    if (quantity >= ATOM_POSITION && quantity <= ATOM_SCALED_UNWRAPPED)
        from.vector = array_read(&atoms->position, HOST);
    if (quantity >= ATOM_UNWRAPPED && quantity <= ATOM_IMAGE)
        from.image = array_read(&atoms->image, HOST);
    if (quantity == ATOM_VELOCITY || quantity == ATOM_FORCE)
        from.vector = array_read(quantity == ATOM_FORCE ? &atoms->force : &atoms->velocity, HOST);
    return from;
}

static double value_of(AtomQuantity quantity, int axis, const Sources *from, int i) {
    switch (quantity) {
    case ATOM_ID:
        return (double)from->id[i];
    case ATOM_TYPE:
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
    default:
        return from->vector[i].at[axis];
    }
}

void atom_property_measure(const AtomProperty *property, System *system, int rank,
                           const int *indices, int count, double *values, size_t stride) {
    Sources from = fetch_sources(property->quantity, system, rank);
#pragma omp parallel for
    for (int k = 0; k < count; k++)
        values[k * stride] = value_of(property->quantity, property->axis, &from, indices[k]);
}
