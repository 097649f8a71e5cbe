#include "setup/velocity.h"

#include "base/memory.h"
#include "base/park_miller.h"
#include "comm/ordering.h"
#include "md/group_measures.h"
#include "setup/room.h"

enum { LOCAL_DISCARDED = 100 };

/* This rank's atoms, on the host. */
typedef struct {
    int count;
    GroupMask group;
    const GroupMask *groups;
    const int *type;
    const double *mass;
    const Box *box;
    const vec3 *position;
    vec3 *velocity;
} View;

static View view_of(System *system, GroupMask group) {
    Atoms *atoms = &system->atoms;
    return (View){.count = atoms->count,
                  .group = group,
                  .groups = array_read(&atoms->groups, HOST),
                  .type = array_read(&atoms->type, HOST),
                  .mass = array_read(&atoms->mass, HOST),
                  .box = system_box(system, HOST),
                  .position = array_read(&atoms->position, HOST),
                  .velocity = array_modify(&atoms->velocity, HOST)};
}

static bool is_member(const View *view, int i) {
    return view->groups[i] & view->group;
}

static double mass_of(const View *view, int i) {
    return view->mass[view->type[i]];
}

/* `measure` is MEASURE_VELOCITY or MEASURE_SPIN. */
static bool stop_motion(System *system, const Comm *comm, GroupMask group, unsigned measure) {
    TRY(system_check_masses(system));
    AtomSet set = {system, comm, HOST, group, NULL};
    Array sums = ARRAY_OF(double, "group sums");
    group_sum(&set, measure, &sums);
    bool has_atoms = ((const double *)array_read(&sums, HOST))[GROUP_COUNT] > 0;
    if (measure == MEASURE_SPIN)
        group_stop_spin(&set, &sums);
    else
        group_stop_drift(&set, &sums, ivec3_of(1, 1, 1));
    array_release(&sums);
    return has_atoms || FAIL("the group has no atoms");
}

bool velocity_zero_linear(System *system, const Comm *comm, GroupMask group) {
    return stop_motion(system, comm, group, MEASURE_VELOCITY);
}

bool velocity_zero_angular(System *system, const Comm *comm, GroupMask group) {
    return stop_motion(system, comm, group, MEASURE_SPIN);
}

static bool read_temperature(const FixStep *step, GroupMask group, Thermometer *thermometer,
                             double *temperature) {
    Thermometer plain = thermometer_of(group, BIAS_NONE);
    ThermometerReading reading = {0};
    bool ok = thermometer_read(thermometer ? thermometer : &plain, step, &reading);
    thermometer_release(&plain);
    *temperature = reading.temperature;
    return ok;
}

/* Of atom i's velocity. Only atoms of the thermometer's group have a bias. */
static vec3 thermal_part(const View *view, Thermometry by, const Bias *bias, int i) {
    bool is_biased = by.keeps_bias && view->groups[i] & by.thermometer->group;
    return is_biased ? bias_remove(bias, i, view->velocity[i]) : view->velocity[i];
}

bool velocity_scale(const FixStep *step, GroupMask group, double temperature, Thermometry by) {
    double current = 0;
    TRY(system_check_masses(step->system));
    TRY(read_temperature(step, group, by.thermometer, &current));
    if (current == 0)
        return FAIL("the group has no temperature to scale: it is at rest, or has under 2 atoms");
    double factor = sqrt(temperature / current);
    Bias bias = by.keeps_bias ? thermometer_latest_bias(by.thermometer, step) : (Bias){0};
    View view = view_of(step->system, group);
#pragma omp parallel for
    for (int i = 0; i < view.count; i++)
        if (is_member(&view, i)) {
            vec3 thermal = thermal_part(&view, by, &bias, i);
            view.velocity[i] =
                vec3_add_scaled(vec3_sub(view.velocity[i], thermal), factor, thermal);
        }
    return true;
}

void velocity_set(System *system, GroupMask group, int axis, AtomValues values, bool add) {
    View view = view_of(system, group);
#pragma omp parallel for
    for (int i = 0; i < view.count; i++)
        if (is_member(&view, i))
            view.velocity[i].at[axis] =
                atom_value(values, i) + (add ? view.velocity[i].at[axis] : 0);
}

void velocity_ramp(System *system, GroupMask group, const Slope *slope, bool add) {
    View view = view_of(system, group);
    AtomValues values = {.each = memory_resize(NULL, (size_t)view.count, sizeof(double))};
    for (int i = 0; i < view.count; i++)
        values.each[i] = slope_at(slope, view.position[i]).at[slope->direction];
    velocity_set(system, group, slope->direction, values, add);
    free(values.each);
}

/* Three numbers, in two dimensions too. */
static vec3 draw(ParkMiller *random, Distribution distribution) {
    vec3 drawn;
    for (int axis = 0; axis < 3; axis++)
        drawn.at[axis] = distribution == DISTRIBUTION_GAUSSIAN ? park_miller_gaussian(random)
                                                               : park_miller_uniform(random) - 0.5;
    return drawn;
}

static void assign(const View *view, int i, vec3 drawn) {
    if (view->box->dimension == 2)
        drawn.z = 0;
    view->velocity[i] = vec3_scale(1 / sqrt(mass_of(view, i)), drawn);
}

/* There is one stream of numbers, so a rank draws those of the other ranks' atoms too. */
static bool draw_by_id(System *system, const Comm *comm, const View *view,
                       const Thermalisation *how) {
    if (room_largest_id(system, comm) != system->atoms.total)
        return FAIL("'loop all' needs atom IDs from 1 without gaps; add 'loop geom'");
    const int64_t *id = array_read(&system->atoms.id, HOST);
    int *order = ordering_indices(sort_keys_of_ids(id, view->count));
    ParkMiller random = park_miller_start(how->seed, 0);
    vec3 drawn = vec3_of(0, 0, 0);
    for (int64_t k = 0, drawn_id = 0; k < view->count; k++) {
        if (!is_member(view, order[k]))
            continue;
        for (; drawn_id < id[order[k]]; drawn_id++)
            drawn = draw(&random, how->distribution);
        assign(view, order[k], drawn);
    }
    free(order);
    return true;
}

static void draw_by_rank(const View *view, int rank, const Thermalisation *how) {
    int seed = (int)(((int64_t)how->seed - 1 + rank) % LARGEST_SEED + 1);
    ParkMiller random = park_miller_start(seed, LOCAL_DISCARDED);
    for (int i = 0; i < view->count; i++)
        if (is_member(view, i))
            assign(view, i, draw(&random, how->distribution));
}

static void draw_by_position(const View *view, const Thermalisation *how) {
#pragma omp parallel for
    for (int i = 0; i < view->count; i++)
        if (is_member(view, i)) {
            ParkMiller random = park_miller_at(how->seed, view->position[i]);
            assign(view, i, draw(&random, how->distribution));
        }
}

static bool thermalise(const FixStep *step, GroupMask group, const Thermalisation *how) {
    System *system = step->system;
    const Comm *comm = step->comm;
    View view = view_of(system, group);
    if (how->loop == LOOP_ALL)
        TRY(draw_by_id(system, comm, &view, how));
    else if (how->loop == LOOP_LOCAL)
        draw_by_rank(&view, comm->rank, how);
    else
        draw_by_position(&view, how);
    if (how->zero_linear)
        TRY(velocity_zero_linear(system, comm, group));
    if (how->zero_angular)
        TRY(velocity_zero_angular(system, comm, group));
    /* New velocities have no bias to take off. */
    Thermometer *thermometer = how->thermometry.keeps_bias ? NULL : how->thermometry.thermometer;
    return velocity_scale(step, group, how->temperature, (Thermometry){.thermometer = thermometer});
}

bool velocity_create(const FixStep *step, GroupMask group, const Thermalisation *how) {
    Thermometry by = how->thermometry;
    Bias bias = {0};
    TRY(system_check_masses(step->system));
    if (!how->add && !by.keeps_bias)
        return thermalise(step, group, how);
    TRY(!by.keeps_bias || thermometer_bias(by.thermometer, step, &bias));
    View view = view_of(step->system, group);
    vec3 *kept = memory_resize(NULL, (size_t)view.count, sizeof *kept);
    for (int i = 0; i < view.count; i++) {
        vec3 streaming = vec3_sub(view.velocity[i], thermal_part(&view, by, &bias, i));
        kept[i] = vec3_add_scaled(streaming, how->add, view.velocity[i]);
    }
    bool ok = thermalise(step, group, how);
    by.keeps_bias &= bias.kind == BIAS_AXES; /* nothing is added along the axes that are left out */
    view = view_of(step->system, group);
    for (int i = 0; i < view.count; i++)
        if (is_member(&view, i))
            view.velocity[i] = vec3_add(thermal_part(&view, by, &bias, i), kept[i]);
    free(kept);
    return ok;
}
