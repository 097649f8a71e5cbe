#include "measure/averages/selector.h"

static bool find_region(Gauge *gauge, const char *id, Region **region) {
    return region_find(*gauge->simulation->scope.regions, id, region);
}

bool selector_read_region(Words *words, Gauge *gauge, char **region_id) {
    Region *region = NULL;
    return words_copy(words, "region ID", region_id) && find_region(gauge, *region_id, &region);
}

bool selector_view(Gauge *gauge, GroupMask group, const char *region_id, AtomView *view) {
    Simulation *simulation = gauge->simulation;
    AtomSet set = {&simulation->system, simulation->comm, simulation->placement.atoms, group, NULL};
    TRY(!region_id || (find_region(gauge, region_id, &set.region) &&
                       region_update(set.region, simulation->scope.variables)));
    *view = atom_set_view(&set);
    return true;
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
