/* fix move: positions and velocities as functions of the time since the fix was defined. */
#include "base/fields.h"
#include "base/memory.h"
#include "md/driving/move_kernels.h"
#include "md/driving/styles.h"
#include "md/integrator.h"

enum { LINEAR, WIGGLE, ROTATE, TRANSROT, VARIABLE };
/* The parameters. The styles other than `variable` set them on each step. */
enum { DISPLACEMENT, VELOCITY = DISPLACEMENT + 3 };

typedef struct {
    Integrator integrator;
    int style;
    Parameters parameters;
    vec3 size; /* the velocity, or the amplitude of a wiggle */
    vec3 pivot, axis;
    double frequency; /* angular */
    LengthUnit unit;
    int64_t first_step;
    double timestep; /* of the runs so far; 0 before the first */
    Origins origins;
} Move;

static bool turns(const Move *move) {
    return move->style == ROTATE || move->style == TRANSROT;
}

static bool survey(Fix *fix, const FixStep *step) {
    origins_complete(&((Move *)fix)->origins, step->system);
    return true;
}

static bool setup(Fix *fix, const FixStep *step) {
    Move *move = (Move *)fix;
    double timestep = step->clock->timestep;
    if (move->style != VARIABLE && move->timestep != 0 && move->timestep != timestep)
        return FAIL("the timestep has changed, so fix %s would make its atoms jump; define the "
                    "fix again",
                    fix->id);
    move->timestep = timestep;
    integrator_setup(&move->integrator, step);
    return true;
}

static Demand demand(Fix *fix, const FixStep *step) {
    return parameters_demand(&((Move *)fix)->parameters, step->scope);
}

static MoveArgs move_arguments(Move *move, const FixStep *step) {
    Parameter *given = move->parameters.at;
    return (MoveArgs){.motion = integrator_motion(&move->integrator, step),
                      .displacement = parameter_given_vector(&given[DISPLACEMENT], step->side),
                      .velocity = parameter_given_vector(&given[VELOCITY], step->side)};
}

static void follow_path(Move *move, double time) {
    bool wiggles = move->style == WIGGLE;
    double phase = move->frequency * time;
    for (int axis = 0; axis < 3; axis++) {
        double size = move->size.at[axis];
        move->parameters.at[DISPLACEMENT + axis].value = size * (wiggles ? sin(phase) : time);
        move->parameters.at[VELOCITY + axis].value =
            size * (wiggles ? move->frequency * cos(phase) : 1);
    }
}

static bool begin_step(Fix *fix, const FixStep *step) {
    Move *move = (Move *)fix;
    Atoms *atoms = &step->system->atoms;
    double time = (double)(step->clock->step - move->first_step) * step->clock->timestep;
    if (move->style == VARIABLE)
        TRY(parameters_update(&move->parameters, step->scope, fix->group));
    else
        follow_path(move, time);
    MoveArgs arguments = move_arguments(move, step);
    arguments.position = array_modify(&atoms->position, step->side);
    arguments.origin = array_read(&move->origins.column, step->side);
    arguments.box = system_box(step->system, step->side);
    if (turns(move)) {
        arguments.turns = true;
        arguments.rotation = rotation_about(move->axis, move->frequency * time);
        arguments.pivot = move->pivot;
        arguments.angular_velocity = vec3_scale(move->frequency, move->axis);
    }
    move_as_prescribed_launch(step->side, atoms->count, &arguments);
    return true;
}

static bool end_step(Fix *fix, const FixStep *step) {
    MoveArgs arguments = move_arguments((Move *)fix, step);
    if (move_is_free(&arguments, 0) || move_is_free(&arguments, 1) || move_is_free(&arguments, 2))
        kick_free_axes_launch(step->side, step->system->atoms.count, &arguments);
    return true;
}

static int save(Fix *fix, const FixStep *step, double *state) {
    (void)step;
    if (state)
        state[0] = (double)((Move *)fix)->first_step;
    return 1;
}

static bool restore(Fix *fix, const FixStep *step, const double *state, int count) {
    (void)step;
    if (count != 1)
        return FAIL("the saved state of fix move has %d numbers, not 1", count);
    ((Move *)fix)->first_step = (int64_t)state[0];
    return true;
}

static void destroy(Fix *fix) {
    Move *move = (Move *)fix;
    origins_release(&move->origins);
    parameters_release(&move->parameters);
    integrator_release(&move->integrator);
    free(move);
}

static const FixMethods methods = {
    .survey = survey,
    .setup = setup,
    .demand = demand,
    .stage = {[FIX_BEGIN_STEP] = begin_step, [FIX_END_STEP] = end_step},
    .save = save,
    .restore = restore,
    .destroy = destroy};

static bool read_path(Words *words, Move *move) {
    const char *what = move->style == WIGGLE ? "an amplitude" : "a velocity";
    for (int axis = 0; axis < 3; axis++) {
        int is_given = true;
        if (move->style == TRANSROT)
            TRY(words_number(words, what, &move->size.at[axis]));
        else if (move->style != ROTATE)
            TRY(read_optional(words, what, &move->size.at[axis], &is_given));
        move->parameters.at[DISPLACEMENT + axis].is_set = is_given;
        move->parameters.at[VELOCITY + axis].is_set = is_given;
    }
    if (turns(move))
        TRY(read_vector(words, "a point of the axis", &move->pivot) &&
            read_direction(words, "the axis", &move->axis));
    if (move->style == LINEAR)
        return true;
    double period = 0;
    TRY(words_number(words, "the period", &period));
    move->frequency = 2 * M_PI / period;
    return isfinite(move->frequency) || FAIL("the period must not be 0");
}

static bool read_variables(Words *words, Parameter *given) {
    unsigned forms = MUST_BE_VARIABLE | MAY_BE_NULL | MAY_BE_PER_ATOM;
    return parameter_read_vector(words, "d", forms, &given[DISPLACEMENT]) &&
           parameter_read_vector(words, "v", forms, &given[VELOCITY]);
}

static bool stays_in_plane(const Move *move) {
    const Parameter *given = move->parameters.at;
    return move->size.z == 0 && move->axis.x == 0 && move->axis.y == 0 &&
           !given[DISPLACEMENT + 2].variable && !given[VELOCITY + 2].variable;
}

bool fix_move_new(Words *words, const FixStep *step, Fix **fix) {
    static const char *const styles[] = {"linear",   "wiggle",   "rotate",
                                         "transrot", "variable", NULL};
    static const Field keywords[] = {
        {"units", FIELD_CHOICE, AT(Move, unit), .choices = length_unit_names}};
    Move *move = NEW(Move);
    integrator_init(&move->integrator, &methods);
    *fix = &move->integrator.fix;
    (*fix)->kept = &move->origins.column;
    move->first_step = step->clock->step;
    TRY(words_choice(words, "style of motion", styles, &move->style));
    TRY(move->style == VARIABLE ? read_variables(words, move->parameters.at)
                                : read_path(words, move));
    TRY(fields_read_keywords(words, "keyword", keywords, COUNT_OF(keywords), move));
    if (system_box(step->system, HOST)->dimension == 2 && !stays_in_plane(move))
        return FAIL("in two dimensions atoms cannot move along z, and can turn only about z");
    vec3 scale = length_scales(step->scope, move->unit);
    for (int axis = 0; axis < 3; axis++) {
        move->size.at[axis] *= scale.at[axis];
        move->pivot.at[axis] *= scale.at[axis];
    }
    TRY(origins_attach(&move->origins, &step->system->atoms));
    origins_complete(&move->origins, step->system);
    return true;
}
