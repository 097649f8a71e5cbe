#include "measure/gauge.h"

#include "base/memory.h"
#include "measure/compute_pressure.h"
#include "measure/compute_temperature.h"
#include "measure/gauge_kernels.h"

#include <inttypes.h>
#include <string.h>
#include <time.h>

static void forget_sums(Gauge *gauge) {
    gauge->force_step = gauge->mass_step = gauge->progress_step = -1;
}

static bool add_compute(Gauge *gauge, const char *id, GroupMask group, const char *style_name,
                        const char *argument) {
    const ComputeStyle *style = thermo_computes;
    while (strcmp(style->name, style_name) != 0)
        style++;
    char *word = (char *)argument;
    return compute_add(gauge, style, id, group, &(Words){&word, word ? 1 : 0, 0});
}

void gauge_init(Gauge *gauge, Simulation *simulation) {
    *gauge = (Gauge){.simulation = simulation, .final_revision = -1};
    simulation->scope.gauge = gauge;
    simulation->scope.fixes = &simulation->fixes;
    simulation->scope.computes =
        (ComputeSource){temperature_find, pressure_find, add_compute, compute_discard};
    forget_sums(gauge);
    gauge_choose_computes(gauge, THERMO_TEMPERATURE, THERMO_PRESSURE);
    add_compute(gauge, THERMO_TEMPERATURE, GROUP_ALL, "temp", NULL);
    add_compute(gauge, THERMO_PRESSURE, GROUP_ALL, "pressure", THERMO_TEMPERATURE);
    add_compute(gauge, "thermo_pe", GROUP_ALL, "pe", NULL);
}

void gauge_release(Gauge *gauge) {
    while (gauge->computes)
        compute_remove(gauge, gauge->computes->id);
    free(gauge->temperature);
    free(gauge->pressure);
}

static void choose(char **id, const char *new_id) {
    if (!new_id)
        return;
    free(*id);
    *id = memory_text(new_id);
}

void gauge_choose_computes(Gauge *gauge, const char *temperature, const char *pressure) {
    choose(&gauge->temperature, temperature);
    choose(&gauge->pressure, pressure);
}

bool gauge_begin_run(Gauge *gauge, bool per_atom) {
    gauge->running = true;
    gauge->per_atom = per_atom;
    gauge->progress = (Progress){0};
    forget_sums(gauge);
    for (Compute *compute = gauge->computes; compute; compute = compute->next)
        if (compute->methods->prepare && !compute->methods->prepare(compute, gauge))
            return FAIL_AT("compute %s", compute->id);
    return true;
}

bool gauge_needs_per_atom(Gauge *gauge) {
    for (const Compute *compute = gauge->computes; compute; compute = compute->next)
        if (compute->needs.per_atom)
            return true;
    return false;
}

void gauge_end_run(Gauge *gauge) {
    gauge->running = false;
    gauge->final_revision = (int64_t)gauge->simulation->revision;
    temperatures_end_run(gauge);
}

bool gauge_check_demand(const Gauge *gauge, Demand demand, const char *what) {
    const Simulation *simulation = gauge->simulation;
    if (demand.level == TALLY_FORCES || (simulation->tally_step == simulation->clock.step &&
                                         simulation->tally_level >= demand.level &&
                                         (simulation->tallied_per_atom || !demand.per_atom)))
        return true;
    return FAIL("'%s' was not computed on step %" PRId64 "; %s", what, simulation->clock.step,
                gauge->running ? "use it on thermo steps only" : "put 'run 0' before this");
}

double gauge_normalize(const Gauge *gauge, double extensive) {
    int64_t atom_count = gauge->simulation->system.atoms.total;
    return gauge->per_atom && atom_count > 0 ? extensive / (double)atom_count : extensive;
}

/* Whether the sum last taken at *step must be taken now. If so, it counts as taken. */
static bool is_stale(const Gauge *gauge, int64_t *step) {
    int64_t now = (int64_t)gauge->simulation->revision;
    if (!gauge->running)
        return true;
    bool stale = *step != now;
    *step = now;
    return stale;
}

/* Completes a reduction to one value that was launched into the mailbox. */
static double collect(const Gauge *gauge, void (*reduce)(const Comm *, double *, int)) {
    double value = 0;
    kernel_collect(gauge->simulation->placement.atoms, &value, 1);
    reduce(gauge->simulation->comm, &value, 1);
    return value;
}

ForceSize gauge_force_size(Gauge *gauge) {
    if (!is_stale(gauge, &gauge->force_step))
        return gauge->force;
    Atoms *atoms = &gauge->simulation->system.atoms;
    Side side = gauge->simulation->placement.atoms;
    ForceSizeArgs arguments = {array_read(&atoms->force, side)};
    sum_squared_forces_launch(side, atoms->count, &arguments, kernel_mailbox(side));
    gauge->force.norm = sqrt(collect(gauge, comm_sum));
    find_largest_force_launch(side, atoms->count, &arguments, kernel_mailbox(side));
    gauge->force.largest_component = fmax(collect(gauge, comm_max), 0);
    return gauge->force;
}

double gauge_mass(Gauge *gauge) {
    if (!is_stale(gauge, &gauge->mass_step))
        return gauge->mass;
    Atoms *atoms = &gauge->simulation->system.atoms;
    Side side = gauge->simulation->placement.atoms;
    SumMassesArgs arguments = {array_read(&atoms->type, side), array_read(&atoms->mass, side)};
    sum_masses_launch(side, atoms->count, &arguments, kernel_mailbox(side));
    gauge->mass = collect(gauge, comm_sum);
    return gauge->mass;
}

Progress gauge_progress(Gauge *gauge) {
    bool first_reading = gauge->progress_step < 0;
    if (!is_stale(gauge, &gauge->progress_step))
        return gauge->progress;
    const Simulation *simulation = gauge->simulation;
    double cpu_seconds = (double)clock() / CLOCKS_PER_SEC;
    if (first_reading)
        gauge->cpu_origin = cpu_seconds;
    gauge->earlier_progress = gauge->progress;
    int64_t steps = simulation->clock.step - simulation->clock.first_step -
                    simulation->statistics.earlier_steps;
    if (steps > 0)
        gauge->progress = (Progress){(double)steps, wall_seconds() - simulation->statistics.started,
                                     cpu_seconds - gauge->cpu_origin};
    comm_broadcast(simulation->comm, &gauge->progress, sizeof gauge->progress);
    return gauge->progress;
}

Progress gauge_recent_progress(Gauge *gauge) {
    Progress now = gauge_progress(gauge), earlier = gauge->earlier_progress;
    return (Progress){now.steps - earlier.steps, now.wall_seconds - earlier.wall_seconds,
                      now.cpu_seconds - earlier.cpu_seconds};
}
