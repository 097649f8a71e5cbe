#include "setup/velocity.h"

#include "base/memory.h"
#include "base/park_miller.h"
#include "md/group_measures.h"
#include "setup/room.h"
#include "system/kinetic.h"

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

static double temperature_of(System *system, const Comm *comm, GroupMask group) {
    Array array = ARRAY_OF(double, "kinetic sum");
    kinetic_sum(system, group, HOST, &array);
    comm_sum_array(comm, &array);
    const double *sums = array_read(&array, HOST);
    double freedom = kinetic_degrees_of_freedom(system_box(system, HOST)->dimension, sums);
    double temperature = kinetic_temperature(sums, freedom, system->units->boltzmann);
    array_release(&array);
    return temperature;
}

bool velocity_scale(System *system, const Comm *comm, GroupMask group, double temperature) {
    TRY(system_check_masses(system));
    double current = temperature_of(system, comm, group);
    if (current == 0)
        return FAIL("the group has no temperature to scale: it is at rest, or has under 2 atoms");
    double factor = sqrt(temperature / current);
    View view = view_of(system, group);
#pragma omp parallel for
    for (int i = 0; i < view.count; i++)
        if (is_member(&view, i))
            view.velocity[i] = vec3_scale(factor, view.velocity[i]);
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

static bool draw_by_id(System *system, const Comm *comm, const View *view,
                       const Thermalisation *how) {
    int64_t total = system->atoms.total, last_id = 0;
    if (room_largest_id(system, comm) != total)
        return FAIL("'loop all' needs atom IDs from 1 without gaps; add 'loop geom'");
    const int64_t *id = array_read(&system->atoms.id, HOST);
    int *place_of_id = memory_zeroed((size_t)total + 1, sizeof(int)); /* the index plus 1 */
    for (int i = 0; i < view->count; i++)
        if (is_member(view, i)) {
            place_of_id[id[i]] = i + 1;
            last_id = id[i] > last_id ? id[i] : last_id;
        }
    ParkMiller random = park_miller_start(how->seed, 0);
    for (int64_t next_id = 1; next_id <= last_id; next_id++) {
        vec3 drawn = draw(&random, how->distribution);
        if (place_of_id[next_id])
            assign(view, place_of_id[next_id] - 1, drawn);
    }
    free(place_of_id);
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

static bool thermalise(System *system, const Comm *comm, GroupMask group,
                       const Thermalisation *how) {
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
    return velocity_scale(system, comm, group, how->temperature);
}

bool velocity_create(System *system, const Comm *comm, GroupMask group, const Thermalisation *how) {
    TRY(system_check_masses(system));
    if (!how->add)
        return thermalise(system, comm, group, how);
    View view = view_of(system, group);
    vec3 *before = memory_resize(NULL, (size_t)view.count, sizeof *before);
    for (int i = 0; i < view.count; i++)
        before[i] = view.velocity[i];
    bool ok = thermalise(system, comm, group, how);
    view = view_of(system, group);
    for (int i = 0; i < view.count; i++)
        if (is_member(&view, i))
            view.velocity[i] = vec3_add(view.velocity[i], before[i]);
    free(before);
    return ok;
}
