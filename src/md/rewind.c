#include "md/rewind.h"

#include "accel/kernel.h"
#include "base/blow_up.h"

/* What may be true of a rank, as maxima. */
enum { IS_MARKED, HAS_KICKED, NO_POSITION, NO_VELOCITY, HAS_RUNAWAY, HAS_STRAY, NO_SPOTS, SIGNS };

static double reach_of(const Simulation *simulation) {
    return simulation->pair_cutoff > 0 ? simulation->pair_cutoff + simulation->neighbor.skin
                                       : INFINITY;
}

bool is_runaway(const Simulation *simulation, vec3 velocity) {
    return !(vec3_norm(velocity) * simulation->clock.timestep < reach_of(simulation));
}

/* Where an atom was at the latest rebuild, to a float's precision. */
static vec3 built_position(const GridShape *shape, const SpotCluster *spots, int atom) {
    const SpotCluster *cluster = &spots[atom / CLUSTER_SIZE];
    int member = atom % CLUSTER_SIZE;
    return vec3_add_scaled(shape->origin, shape->unit,
                           vec3_of(cluster->x[member], cluster->y[member], cluster->z[member]));
}

/* A rebuild that failed may have wrapped the atom once. */
static bool has_strayed(const Box *box, vec3 moved, double reach) {
    return !(vec3_norm(moved) < reach + vec3_norm(box_span(box, vec3_of(1, 1, 1))) &&
             vec3_norm(box_nearest_image(box, moved)) < reach);
}

static void find_signs(Simulation *simulation, Neighborhood *neighborhood, double signs[SIGNS]) {
    Atoms *atoms = &simulation->system.atoms;
    Grid *grid = &neighborhood->grid;
    const vec3 *position = array_read(&atoms->position, HOST);
    const vec3 *velocity = array_read(&atoms->velocity, HOST);
    signs[IS_MARKED] = blow_up()->stage != NO_BLOW_UP;
    signs[HAS_KICKED] = blow_up()->stage == AFTER_FORCES;
    signs[NO_SPOTS] = grid->spots.count * CLUSTER_SIZE < (size_t)atoms->count;
    const SpotCluster *spots =
        signs[NO_SPOTS] > 0 || atoms->count == 0 ? NULL : array_read(&grid->spots, HOST);
    for (int i = 0; i < atoms->count; i++) {
        raise_to(&signs[NO_POSITION], !isfinite(vec3_norm(position[i])));
        raise_to(&signs[NO_VELOCITY], !isfinite(vec3_norm(velocity[i])));
        raise_to(&signs[HAS_RUNAWAY], is_runaway(simulation, velocity[i]));
        if (spots)
            raise_to(&signs[HAS_STRAY],
                     has_strayed(&neighborhood->built_in,
                                 vec3_sub(position[i], built_position(&grid->shape, spots, i)),
                                 reach_of(simulation)));
    }
    comm_max(simulation->comm, signs, SIGNS);
}

static void return_to_rebuild(Simulation *simulation, Neighborhood *neighborhood) {
    Atoms *atoms = &simulation->system.atoms;
    Grid *grid = &neighborhood->grid;
    vec3 *position = array_modify(&atoms->position, HOST);
    for (int i = 0; i < atoms->count; i++)
        position[i] = built_position(&grid->shape, array_read(&grid->spots, HOST), i);
    *system_modify_box(&simulation->system, HOST) = neighborhood->built_in;
    blow_up()->steps_back = simulation->clock.step - neighborhood->built_step;
}

static void undo_drift(Simulation *simulation) {
    Atoms *atoms = &simulation->system.atoms;
    vec3 *position = array_modify(&atoms->position, HOST);
    const vec3 *velocity = array_read(&atoms->velocity, HOST);
    for (int i = 0; i < atoms->count; i++)
        position[i] = vec3_add_scaled(position[i], -simulation->clock.timestep, velocity[i]);
    blow_up()->steps_back = 1;
}

void rewind_failed_run(Simulation *simulation, Neighborhood *neighborhood) {
    const Clock *clock = &simulation->clock;
    double signs[SIGNS] = {0};
    find_signs(simulation, neighborhood, signs);
    if (!(signs[IS_MARKED] > 0 || signs[NO_POSITION] > 0 || signs[NO_VELOCITY] > 0))
        return;
    if (!(signs[IS_MARKED] > 0)) /* whatever met these numbers first has failed in its own words */
        blow_up()->stage = BEFORE_FORCES;

    /* A rebuild on this step has reordered the atoms, unless it refused their positions. */
    bool is_in_order = neighborhood->built_step < clock->step || signs[NO_POSITION] > 0;
    bool has_drifted = clock->step > clock->first_step && !simulation->statistics.minimization &&
                       !(signs[HAS_KICKED] > 0 || signs[NO_VELOCITY] > 0);
    if (is_in_order && signs[HAS_STRAY] > 0 && !(signs[NO_SPOTS] > 0))
        return_to_rebuild(simulation, neighborhood);
    else if (has_drifted && signs[HAS_RUNAWAY] > 0)
        undo_drift(simulation);
}
