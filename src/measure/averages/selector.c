#include "measure/averages/selector.h"

#include "base/memory.h"

/* Columns that are left for the fixes that a run cannot do without. */
enum { RESERVED_COLUMNS = 4 };

static bool find_region(Gauge *gauge, const char *id, Region **region) {
    return region_find(*gauge->simulation->scope.regions, id, region);
}

bool selector_read_region(Words *words, Gauge *gauge, char **region_id) {
    const char *id = NULL;
    Region *region = NULL;
    TRY(words_text(words, "region ID", &id) && find_region(gauge, id, &region));
    free(*region_id);
    *region_id = memory_text(id);
    return true;
}

bool selector_view(Gauge *gauge, GroupMask group, const char *region_id, AtomView *view) {
    Simulation *simulation = gauge->simulation;
    AtomSet set = {&simulation->system, simulation->comm, simulation->placement.atoms, group, NULL};
    TRY(!region_id || (find_region(gauge, region_id, &set.region) &&
                       region_update(set.region, simulation->scope.variables)));
    *view = atom_set_view(&set);
    return true;
}

Demand selector_demand(Gauge *gauge, const char *region_id) {
    Region *region = NULL;
    if (!region_id || !find_region(gauge, region_id, &region))
        return (Demand){0};
    return region_demand(region, gauge->simulation->scope.variables);
}

static AtomReader reader_of(Gauge *gauge, const AtomProperty *property) {
    Simulation *simulation = gauge->simulation;
    return atom_property_reader(property, &simulation->system, simulation->comm->rank,
                                simulation->placement.atoms);
}

bool selector_read_atoms(Gauge *gauge, const char *name, GroupMask group, Array *storage,
                         AtomReader *reader) {
    AtomProperty property;
    TRY(reference_per_atom(gauge, name, group, storage, &property));
    *reader = reader_of(gauge, &property);
    return true;
}

AtomReader selector_property(Gauge *gauge, const char *name) {
    return reader_of(gauge, atom_property_find(name));
}

AtomReader selector_column(Gauge *gauge, Array *array, int column) {
    AtomProperty property = atom_property_of_array(array->name, array, column);
    return reader_of(gauge, &property);
}

bool selector_attach(Gauge *gauge, Array *column) {
    Atoms *atoms = &gauge->simulation->system.atoms;
    if (atoms->column_count >= MOST_ATOM_COLUMNS - RESERVED_COLUMNS)
        return FAIL("the atoms carry %d arrays already, which is the limit; delete a fix or a "
                    "compute that keeps per-atom values",
                    atoms->column_count);
    atoms_attach(atoms, column);
    array_zero(column, HOST);
    return true;
}
