#include "cli/compare_forces.h"

#include "base/memory.h"
#include "base/philox.h"
#include "io/snapshot.h"

enum { NUDGE_SEED = 1 };
static const double NUDGE_PER_CUTOFF = 0.01; /* the width of the range of displacements */

/* On a lattice at rest the forces vanish, and a relative difference would compare rounding errors.
 * Only periodic axes are used, so that no atom can be lost. */
static void nudge_atoms(Simulation *simulation) {
    Atoms *atoms = &simulation->system.atoms;
    const Box *box = system_box(&simulation->system, HOST);
    const int64_t *id = array_read(&atoms->id, HOST);
    vec3 *position = array_modify(&atoms->position, HOST);
    double width = NUDGE_PER_CUTOFF * simulation->statistics.list_cutoff;
    for (int i = 0; i < atoms->count; i++) {
        vec3 draw = philox_centred(NUDGE_SEED, id[i], 0);
        for (int axis = 0; axis < box->dimension; axis++)
            position[i].at[axis] += box_is_periodic(box, axis) ? width * draw.at[axis] : 0;
    }
}

/* Copies of the fixes that do nothing, but still tell the force terms what they need to know. */
static Fix *idle_copies(const Fix *fixes) {
    static const FixMethods nothing = {0};
    size_t count = 0;
    for (const Fix *fix = fixes; fix; fix = fix->next)
        count++;
    Fix *copies = count > 0 ? memory_zeroed(count, sizeof(Fix)) : NULL, *copy = copies;
    for (const Fix *fix = fixes; fix; fix = fix->next, copy++) {
        *copy = *fix;
        copy->methods = &nothing;
        copy->next = fix->next ? copy + 1 : NULL;
    }
    return copies;
}

/* The forces of the force field alone, without those of a bath, in order of atom id. */
static bool take_forces(Simulation *simulation, Snapshot *forces) {
    Fix *fixes = simulation->fixes;
    simulation->fixes = idle_copies(fixes);
    bool computed = simulation_run(simulation, 0, NULL, 0);
    free(simulation->fixes);
    simulation->fixes = fixes;
    TRY(computed);

    Selection all = selection_of(GROUP_ALL, (const char *const[]){"fx", "fy", "fz", NULL});
    bool taken = snapshot_take(forces, simulation, &all);
    selection_release(&all);
    return taken;
}

static double relative_rms_difference(const Snapshot *forces, const Snapshot *reference) {
    double difference = 0, size = 0;
    for (int place = 0; place < reference->atom_count; place++)
        for (int axis = 0; axis < 3; axis++) {
            double exact = snapshot_atom(reference, place)[axis];
            difference += pow(snapshot_atom(forces, place)[axis] - exact, 2);
            size += exact * exact;
        }
    return size > 0 ? sqrt(difference / size) : NAN;
}

bool compare_forces(Simulation *simulation, double *difference) {
    Snapshot forces = {0}, reference = {0};
    nudge_atoms(simulation);
    TRY(take_forces(simulation, &forces));
    placement_set_mode(&simulation->placement, MODE_CPU);
    simulation->placement.precision = PRECISION_DOUBLE;
    simulation->placement.tune = false;
    bool ok = take_forces(simulation, &reference);
    *difference = relative_rms_difference(&forces, &reference);
    snapshot_release(&reference);
    snapshot_release(&forces);
    return ok;
}
