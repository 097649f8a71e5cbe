#include "system/atoms.h"

#include "base/error.h"
#include "base/memory.h"
#include "system/atoms_kernels.h"

#include <string.h>

void atoms_init(Atoms *atoms) {
    *atoms = (Atoms){.mass = ARRAY_OF(double, "mass"),
                     .id = ARRAY_OF(int64_t, "id"),
                     .type = ARRAY_OF(int, "type"),
                     .groups = ARRAY_OF(GroupMask, "groups"),
                     .image = ARRAY_OF(ivec3, "image"),
                     .position = ARRAY_OF(vec3, "position"),
                     .velocity = ARRAY_OF(vec3, "velocity"),
                     .charge = ARRAY_OF(double, "charge"),
                     .molecule = ARRAY_OF(int64_t, "molecule"),
                     .pattern = ARRAY_OF(int, "pattern"),
                     .force = ARRAY_OF(vec3, "force"),
                     .substitutes = ARRAY_OF(Substitute, "substitutes")};
    Array *columns[] = {&atoms->id,       &atoms->type,     &atoms->groups, &atoms->image,
                        &atoms->position, &atoms->velocity, &atoms->charge};
    for (int c = 0; c < COUNT_OF(columns); c++)
        atoms_attach(atoms, columns[c]);
}

void atoms_release(Atoms *atoms) {
    for (int c = 0; c < atoms->column_count; c++) {
        array_release(atoms->columns[c]);
        array_release(&atoms->spares[c]);
    }
    array_release(&atoms->molecule);
    array_release(&atoms->pattern);
    array_release(&atoms->force);
    array_release(&atoms->mass);
    array_release(&atoms->substitutes);
}

void atoms_set_type_count(Atoms *atoms, int type_count) {
    atoms->type_count = type_count;
    array_reset(&atoms->mass, (size_t)type_count + 1);
    array_zero(&atoms->mass, HOST);
}

void atoms_attach(Atoms *atoms, Array *column) {
    atoms->spares[atoms->column_count] = (Array){.name = "spare", .item_size = column->item_size};
    atoms->columns[atoms->column_count++] = column;
    array_resize(column, (size_t)atoms->count);
}

bool atoms_check_room(const Atoms *atoms, int column_count) {
    return atoms->column_count + column_count <= MOST_ATOM_COLUMNS ||
           FAIL("too many fixes and computes keep values for each atom, which has %d such arrays "
                "already; remove some",
                atoms->column_count);
}

bool atoms_attach_zeros(Atoms *atoms, Array *column) {
    enum { RESERVED_COLUMNS = 4 };
    TRY(atoms_check_room(atoms, 1 + RESERVED_COLUMNS));
    atoms_attach(atoms, column);
    array_zero(column, HOST);
    return true;
}

void atoms_detach(Atoms *atoms, Array *column) {
    int c = 0;
    while (atoms->columns[c] != column)
        c++;
    array_release(&atoms->spares[c]);
    for (atoms->column_count--; c < atoms->column_count; c++) {
        atoms->columns[c] = atoms->columns[c + 1];
        atoms->spares[c] = atoms->spares[c + 1];
    }
}

void atoms_resize(Atoms *atoms, int count) {
    for (int c = 0; c < atoms->column_count; c++)
        array_resize(atoms->columns[c], (size_t)count);
    array_resize(&atoms->force, (size_t)count);
    atoms->count = count;
    atoms->ghost_count = 0;
}

static void zero_from(Array *array, int first) {
    char *items = array_modify(array, HOST);
    memset(items + (size_t)first * array->item_size, 0, (array->count - first) * array->item_size);
}

int atoms_append(Atoms *atoms, int count) {
    int first = atoms->count;
    atoms_resize(atoms, first + count);
    for (int c = 0; c < atoms->column_count; c++)
        zero_from(atoms->columns[c], first);
    zero_from(&atoms->force, first);
    GroupMask *groups = array_modify(&atoms->groups, HOST);
    for (int i = first; i < atoms->count; i++)
        groups[i] = GROUP_ALL;
    return first;
}

void *atoms_extend_to_ghosts(const Atoms *atoms, Side side, Array *column) {
    array_resize(column, (size_t)atoms->count + (size_t)atoms->ghost_count);
    return array_modify(column, side);
}

/* Fills `count` items of each spare that has them, from `first` on. */
static void gather_into_spares(Atoms *atoms, Side side, Array *order, int first, int count) {
    ReorderArgs arguments = {.order = array_read(order, side)};
    for (int c = 0; c < atoms->column_count; c++) {
        Array *spare = &atoms->spares[c];
        size_t offset = (size_t)first * spare->item_size;
        if (spare->count < (size_t)first + (size_t)count)
            continue;
        arguments.columns[arguments.column_count++] = (ColumnMove){
            (char *)array_overwrite(spare, side) + offset,
            (const char *)array_read(atoms->columns[c], side) + offset, spare->item_size};
    }
    reorder_atom_launch(side, count, &arguments);
}

static void swap_with_spares(Atoms *atoms) {
    for (int c = 0; c < atoms->column_count; c++)
        array_swap(atoms->columns[c], &atoms->spares[c]);
}

void atoms_reorder(Atoms *atoms, Side side, Array *order, int count) {
    for (int c = 0; c < atoms->column_count; c++)
        array_reset(&atoms->spares[c], (size_t)count);
    gather_into_spares(atoms, side, order, 0, count);
    swap_with_spares(atoms);
    atoms_resize(atoms, count);
}

void atoms_reorder_with_ghosts(Atoms *atoms, Side side, Array *order, Array *ghost_order) {
    for (int c = 0; c < atoms->column_count; c++)
        array_reset(&atoms->spares[c], atoms->columns[c]->count);
    gather_into_spares(atoms, side, order, 0, atoms->count);
    gather_into_spares(atoms, side, ghost_order, atoms->count, atoms->ghost_count);
    swap_with_spares(atoms);
}
