#include "cli/compare_forces.h"

#include "base/memory.h"
#include "base/philox.h"
#include "io/snapshot.h"
#include "pair/reaxff/qeq.h"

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

/* A run's first and last steps tally energies, and do so in kernels of their own. The step between
 * them has the kernels that were timed. */
enum { PLAIN_STEP = 1, LAST_STEP = 2 };

typedef struct {
    Observer observer;
    Snapshot *forces;
} ForceTaker;

static bool begin(Observer *observer, Simulation *simulation) {
    (void)observer;
    (void)simulation;
    return true;
}

static bool is_due(Observer *observer, const Simulation *simulation) {
    (void)observer;
    return simulation->clock.step == PLAIN_STEP;
}

static bool observe(Observer *observer, Simulation *simulation) {
    Selection all = selection_of(GROUP_ALL, (const char *const[]){"fx", "fy", "fz", NULL});
    bool taken = snapshot_take(((ForceTaker *)observer)->forces, simulation, &all);
    selection_release(&all);
    return taken;
}

/* The forces of the force field alone, without those of a bath, in order of atom id. The run starts
 * at step 0, on which charges are equilibrated whatever their interval. */
static bool take_forces(Simulation *simulation, Snapshot *forces) {
    ForceTaker taker = {{.begin = begin, .is_due = is_due, .observe = observe}, forces};
    Fix *fixes = simulation->fixes;
    simulation->fixes = idle_copies(fixes);
    simulation->clock.step = 0;
    bool taken = simulation_run(simulation, &(RunPlan){.steps = LAST_STEP,
                                                       .observers = (Observer *[]){&taker.observer},
                                                       .observer_count = 1});
    free(simulation->fixes);
    simulation->fixes = fixes;
    return taken;
}

/* The atoms have jumped, and now stand still, so no trend of their charges goes on. */
static void forget_charges(const Simulation *simulation) {
    for (const Fix *fix = simulation->fixes; fix; fix = fix->next)
        if (fix->qeq)
            qeq_forget(fix->qeq);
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
    forget_charges(simulation);
    bool ok = take_forces(simulation, &forces);
    placement_set_mode(&simulation->placement, MODE_CPU);
    simulation->placement.precision = PRECISION_DOUBLE;
    simulation->placement.tune = false;
    ok = ok && take_forces(simulation, &reference);
    *difference = ok ? relative_rms_difference(&forces, &reference) : NAN;
    snapshot_release(&reference);
    snapshot_release(&forces);
    return ok;
}
