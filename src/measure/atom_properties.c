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

AtomReader atom_property_reader(const AtomProperty *property, System *system, int rank, Side side) {
    AtomQuantity quantity = property->quantity;
    Atoms *atoms = &system->atoms;
    AtomReader from = {.quantity = quantity, .axis = property->axis, .rank = rank};
    if (quantity >= ATOM_SCALED && quantity <= ATOM_SCALED_UNWRAPPED)
        from.box = system_box(system, side);
    if (quantity == ATOM_ID || quantity == ATOM_MOLECULE)
        from.id = array_read(quantity == ATOM_ID ? &atoms->id : &atoms->molecule, side);
    if (quantity >= ATOM_TYPE && quantity <= ATOM_MASS)
        from.type = array_read(quantity == ATOM_PATTERN ? &atoms->pattern : &atoms->type, side);
    if (quantity == ATOM_MASS || quantity == ATOM_CHARGE)
        from.number = array_read(quantity == ATOM_MASS ? &atoms->mass : &atoms->charge, side);
    if (quantity >= ATOM_POSITION && quantity <= ATOM_SCALED_UNWRAPPED)
        from.vector = array_read(&atoms->position, side);
    if (quantity >= ATOM_UNWRAPPED && quantity <= ATOM_IMAGE)
        from.image = array_read(&atoms->image, side);
    if (quantity == ATOM_VELOCITY || quantity == ATOM_FORCE)
        from.vector = array_read(quantity == ATOM_FORCE ? &atoms->force : &atoms->velocity, side);
    if (quantity == ATOM_IN_GROUP)
        from.groups = array_read(&atoms->groups, side);
    if (quantity == ATOM_IN_ARRAY) {
        from.number = array_read(property->array, side);
        from.row_size = property->array->item_size / sizeof(double);
    }
    return from;
}
