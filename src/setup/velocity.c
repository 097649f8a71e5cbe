#include "setup/velocity.h"

#include "base/matrix3.h"
#include "base/memory.h"
#include "base/park_miller.h"
#include "setup/room.h"
#include "system/kinetic.h"

/* Atoms lie on a line if their inertia tensor has determinant / trace^3 below this. */
#define COLLINEAR 1e-12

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
    const ivec3 *image;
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
                  .image = array_read(&atoms->image, HOST),
                  .velocity = array_modify(&atoms->velocity, HOST)};
}

static bool is_member(const View *view, int i) {
    return view->groups[i] & view->group;
}

static double mass_of(const View *view, int i) {
    return view->mass[view->type[i]];
}

static vec3 unwrapped(const View *view, int i) {
    return box_unwrap(view->box, view->position[i], view->image[i]);
}

static vec3 velocity_of(const View *view, int i) {
    return view->velocity[i];
}

/* The mean of a vector over the group, weighted by mass. */
static bool mean_of(const View *view, const Comm *comm, vec3 (*vector)(const View *, int),
                    vec3 *mean) {
    double sums[4] = {0};
#pragma omp parallel for reduction(+ : sums[:4])
    for (int i = 0; i < view->count; i++)
        if (is_member(view, i)) {
            vec3 value = vector(view, i);
            for (int axis = 0; axis < 3; axis++)
                sums[axis] += mass_of(view, i) * value.at[axis];
            sums[3] += mass_of(view, i);
        }
    comm_sum(comm, sums, 4);
    if (sums[3] == 0)
        return FAIL("the group has no atoms");
    *mean = vec3_of(sums[0] / sums[3], sums[1] / sums[3], sums[2] / sums[3]);
    return true;
}

bool velocity_zero_linear(System *system, const Comm *comm, GroupMask group) {
    TRY(system_check_masses(system));
    View view = view_of(system, group);
    vec3 drift;
    TRY(mean_of(&view, comm, velocity_of, &drift));
#pragma omp parallel for
    for (int i = 0; i < view.count; i++)
        if (is_member(&view, i))
            view.velocity[i] = vec3_sub(view.velocity[i], drift);
    return true;
}

/* Solves I omega = L, where I = trace(S) - S for the second moments S, the sum of m r (x) r. */
static vec3 angular_velocity(const double *s, vec3 angular_momentum) {
    matrix3 inertia = {{vec3_of(s[YY] + s[ZZ], -s[XY], -s[XZ]),
                        vec3_of(-s[XY], s[XX] + s[ZZ], -s[YZ]),
                        vec3_of(-s[XZ], -s[YZ], s[XX] + s[YY])}};
    double trace = kinetic_trace(s);
    if (trace == 0)
        return vec3_of(0, 0, 0);
    for (int axis = 0; axis < 3; axis++)
        inertia.row[axis] = vec3_scale(1 / trace, inertia.row[axis]);
    vec3 about_line = vec3_scale(1 / trace, angular_momentum);
    if (matrix3_determinant(&inertia) < COLLINEAR)
        return about_line;
    matrix3 inverse = matrix3_inverse(&inertia);
    return matrix3_apply(&inverse, about_line);
}

bool velocity_zero_angular(System *system, const Comm *comm, GroupMask group) {
    enum { MOMENTUM = KINETIC_SIZE, SUM_COUNT = MOMENTUM + 3 };
    TRY(system_check_masses(system));
    View view = view_of(system, group);
    vec3 centre;
    TRY(mean_of(&view, comm, unwrapped, &centre));
    double sums[SUM_COUNT] = {0};
#pragma omp parallel for reduction(+ : sums[:SUM_COUNT])
    for (int i = 0; i < view.count; i++)
        if (is_member(&view, i)) {
            vec3 arm = vec3_sub(unwrapped(&view, i), centre);
            vec3 moment = vec3_cross(arm, view.velocity[i]);
            kinetic_add(sums, mass_of(&view, i), arm);
            for (int axis = 0; axis < 3; axis++)
                sums[MOMENTUM + axis] += mass_of(&view, i) * moment.at[axis];
        }
    comm_sum(comm, sums, SUM_COUNT);
    vec3 omega =
        angular_velocity(sums, vec3_of(sums[MOMENTUM], sums[MOMENTUM + 1], sums[MOMENTUM + 2]));
#pragma omp parallel for
    for (int i = 0; i < view.count; i++)
        if (is_member(&view, i)) {
            vec3 arm = vec3_sub(unwrapped(&view, i), centre);
            view.velocity[i] = vec3_sub(view.velocity[i], vec3_cross(omega, arm));
        }
    return true;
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

bool velocity_set(System *system, GroupMask group, vec3 velocity, bool add) {
    View view = view_of(system, group);
    if (view.box->dimension == 2 && fabs(velocity.z) > 0)
        return FAIL("in two dimensions vz must be 0 or NULL");
#pragma omp parallel for
    for (int i = 0; i < view.count; i++)
        for (int axis = 0; axis < 3; axis++)
            if (is_member(&view, i) && !isnan(velocity.at[axis]))
                view.velocity[i].at[axis] =
                    velocity.at[axis] + (add ? view.velocity[i].at[axis] : 0);
    return true;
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
