/* `compute property/atom`. */
#include "base/memory.h"
#include "measure/analysis/property_kernels.h"
#include "measure/analysis/styles.h"

typedef struct {
    Compute base;
    int count;
    const AtomProperty *properties[];
} Properties;

static bool measure(Compute *compute, Gauge *gauge) {
    const Properties *self = (Properties *)compute;
    AtomSet set = analysis_atoms(gauge, compute->group);
    Atoms *atoms = &set.system->atoms;
    double *values = array_overwrite(&compute->atom_values, set.side);
    for (int k = 0; k < self->count; k++) {
        CopyPropertyArgs arguments = {
            atom_property_reader(self->properties[k], set.system, set.comm->rank, set.side),
            members_of(atoms, set.group, set.side), values + k, self->count};
        copy_atom_property_launch(set.side, atoms->count, &arguments);
    }
    return true;
}

bool compute_property_new(Words *words, GroupMask group, Gauge *gauge, Compute **compute) {
    (void)group;
    static const ComputeMethods methods = {.per_atom = measure};
    int count = int_max(words_left(words), 1);
    Properties *self = memory_zeroed(1, sizeof *self + (size_t)count * sizeof(AtomProperty *));
    self->base = (Compute){.methods = &methods, .atom_columns = count > 1 ? count : 0};
    self->count = count;
    *compute = &self->base;
    for (int k = 0; k < count; k++) {
        TRY(atom_property_read(words, &gauge->simulation->system.atoms, &self->properties[k]));
        if (self->properties[k]->kind == VALUE_ELEMENT)
            return FAIL("'%s' is not a number", self->properties[k]->name);
    }
    return true;
}
