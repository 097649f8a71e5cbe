/* The displace_atoms command. */
#include "script/editing.h"

#include "base/fields.h"
#include "base/memory.h"
#include "base/park_miller.h"
#include "setup/refit.h"
#include "system/slope.h"

typedef enum { MOVE, RAMP, RANDOM, ROTATE } Style;

typedef struct {
    int style;
    GroupMask group;
    vec3 unit;
    Words distances; /* to move by */
    bool moves_along_z;
    Slope ramp;
    vec3 amplitude; /* of random moves */
    int seed;
    vec3 pivot, axis; /* to rotate about */
    double degrees;
} Displacement;

/* Variables are left until their axis is moved along. */
static bool read_distances(Words *words, Displacement *how) {
    how->distances = *words;
    for (int axis = 0; axis < 3; axis++) {
        double number = 1;
        if (text_is_variable(words_peek(words)))
            words->next++;
        else
            TRY(words_number(words, "distance", &number));
        how->moves_along_z = number != 0;
    }
    return true;
}

static bool read_values(Words *words, Displacement *how) {
    static const Field amplitude = {"amplitude", FIELD_NUMBER, AT(Displacement, amplitude),
                                    .repeat = 3};
    static const Field rotation[] = {{"point", FIELD_NUMBER, AT(Displacement, pivot), .repeat = 3},
                                     {"axis", FIELD_NUMBER, AT(Displacement, axis), .repeat = 3},
                                     {"angle", FIELD_NUMBER, AT(Displacement, degrees)}};
    switch (how->style) {
    case MOVE:
        return read_distances(words, how);
    case RAMP:
        return slope_read(&how->ramp, words, false);
    case RANDOM:
        TRY(fields_read_values(words, &amplitude, 1, how));
        return words_int(words, "seed", 1, LARGEST_SEED, &how->seed);
    default:
        TRY(fields_read_values(words, rotation, COUNT_OF(rotation), how));
        return isnormal(vec3_norm(how->axis)) ||
               FAIL("the axis of rotation needs a length above 0");
    }
}

static bool read_displacement(Script *script, Words *words, Displacement *how) {
    static const char *const styles[] = {"move", "ramp", "random", "rotate", NULL};
    TRY(script_read_group(script, words, &how->group));
    TRY(words_choice(words, "displace_atoms style", styles, &how->style));
    TRY(read_values(words, how));
    TRY(script_read_length_unit(script, words, &how->unit));
    slope_scale(&how->ramp, how->unit);
    for (int axis = 0; axis < 3; axis++) {
        how->amplitude.at[axis] *= how->unit.at[axis];
        how->pivot.at[axis] *= how->unit.at[axis];
    }
    bool leaves_plane = how->moves_along_z || how->ramp.direction == 2 || how->amplitude.z != 0 ||
                        how->axis.x != 0 || how->axis.y != 0;
    return !leaves_plane || system_box(&script->simulation.system, HOST)->dimension == 3 ||
           FAIL("in two dimensions atoms cannot move along z");
}

static void jitter(const Displacement *how, vec3 *position) {
    ParkMiller random = park_miller_at(how->seed, *position);
    for (int axis = 0; axis < 3; axis++)
        position->at[axis] += how->amplitude.at[axis] * 2 * (park_miller_uniform(&random) - 0.5);
}

/* What turns is the unwrapped position, so that molecules stay whole. */
static void rotate(const Displacement *how, const Box *box, vec3 *position, ivec3 *image) {
    Rotation turn = rotation_about(how->axis, how->degrees * M_PI / 180);
    double z = position->z;
    *position = rotation_of_point(turn, how->pivot, box_unwrap(box, *position, *image));
    position->z = box->dimension == 2 ? z : position->z;
    *image = ivec3_of(0, 0, 0);
}

static void displace(const Displacement *how, System *system) {
    Atoms *atoms = &system->atoms;
    const Box *box = system_box(system, HOST);
    const GroupMask *groups = array_read(&atoms->groups, HOST);
    vec3 *position = array_modify(&atoms->position, HOST);
    ivec3 *image = array_modify(&atoms->image, HOST);
#pragma omp parallel for
    for (int i = 0; i < atoms->count; i++) {
        if (!(groups[i] & how->group))
            continue;
        if (how->style == RAMP)
            position[i] = vec3_add(position[i], slope_at(&how->ramp, position[i]));
        else if (how->style == RANDOM)
            jitter(how, &position[i]);
        else
            rotate(how, box, &position[i], &image[i]);
    }
}

/* As in LAMMPS, the variable of an axis sees the moves along those before it. */
static bool move(Script *script, Displacement *how, int axis) {
    Atoms *atoms = &script->simulation.system.atoms;
    AtomValues distance;
    bool ok = script_read_atom_values(script, &how->distances, "distance", how->group, &distance);
    const GroupMask *groups = array_read(&atoms->groups, HOST);
    vec3 *position = array_modify(&atoms->position, HOST);
    for (int i = 0; ok && i < atoms->count; i++)
        if (groups[i] & how->group)
            position[i].at[axis] += how->unit.at[axis] * atom_value(distance, i);
    free(distance.each);
    return ok;
}

bool command_displace_atoms(Script *script, Words *words) {
    Simulation *simulation = &script->simulation;
    Displacement how = {0};
    TRY(read_displacement(script, words, &how));
    log_printf(simulation->log, "Displacing atoms ...\n");
    if (how.style == MOVE)
        TRY(move(script, &how, 0) && move(script, &how, 1) && move(script, &how, 2));
    else
        displace(&how, &simulation->system);
    return refit_moved_atoms(&simulation->system, simulation->comm);
}
