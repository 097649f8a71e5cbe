#include "md/integrator.h"

#include "base/memory.h"

void integrator_init(Integrator *integrator, const FixMethods *methods) {
    *integrator = (Integrator){.fix = {.methods = methods, .integrates = true},
                               .half_kick = ARRAY_OF(double, "half kick")};
}

void integrator_release(Integrator *integrator) {
    array_release(&integrator->half_kick);
}

static bool groups_overlap(const FixStep *step, GroupMask a, GroupMask b) {
    Atoms *atoms = &step->system->atoms;
    const GroupMask *groups = array_read(&atoms->groups, HOST);
    int64_t shared = 0;
    for (int i = 0; i < atoms->count; i++)
        shared += (groups[i] & a) && (groups[i] & b);
    return comm_sum_int64(step->comm, shared) > 0;
}

void integrator_setup(Integrator *integrator, const FixStep *step) {
    const Fix *fix = &integrator->fix;
    for (const Fix *other = fix->next; other; other = other->next)
        if (other->integrates && groups_overlap(step, fix->group, other->group))
            log_warn(step->log,
                     "One or more atoms are time integrated more than once, by fixes '%s' and '%s'",
                     fix->id, other->id);

    Atoms *atoms = &step->system->atoms;
    const double *mass = array_read(&atoms->mass, HOST);
    array_reset(&integrator->half_kick, atoms->mass.count);
    double *half_kick = array_zero(&integrator->half_kick, HOST);
    for (int type = 1; type <= atoms->type_count; type++)
        half_kick[type] =
            step->clock->timestep / 2 * step->system->units->acceleration_per_force / mass[type];
}

Motion integrator_motion(Integrator *integrator, const FixStep *step) {
    Atoms *atoms = &step->system->atoms;
    return (Motion){.members = members_of(atoms, integrator->fix.group, step->side),
                    .velocity = array_modify(&atoms->velocity, step->side),
                    .force = array_read(&atoms->force, step->side),
                    .half_kick = array_read(&integrator->half_kick, step->side),
                    .timestep = step->clock->timestep};
}

Fix *integrator_new(const FixMethods *methods) {
    Integrator *integrator = NEW(Integrator);
    integrator_init(integrator, methods);
    return &integrator->fix;
}

bool integrator_plain_setup(Fix *fix, const FixStep *step) {
    integrator_setup((Integrator *)fix, step);
    return true;
}

void integrator_destroy(Fix *fix) {
    integrator_release((Integrator *)fix);
    free(fix);
}
