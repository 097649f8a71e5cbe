/* The thermostats that scale velocities after a step: fix temp/rescale, temp/berendsen (Berendsen
 * et al., J. Chem. Phys. 81, 3684, 1984) and temp/csvr. */
#include "base/fields.h"
#include "base/memory.h"
#include "md/ensemble_fixes.h"
#include "md/fix_rescale_kernels.h"
#include "md/instruments.h"
#include "md/target.h"

typedef struct {
    Fix fix;
    RescaleMethod method;
    Target target;
    int interval, seed;
    double window, fraction;
    Instruments instruments;
    Array sums, state;
} Rescaler;

static bool survey(Fix *fix, const FixStep *step) {
    return instruments_survey(&((Rescaler *)fix)->instruments, fix, step);
}

static bool setup(Fix *fix, const FixStep *step) {
    return target_survey(&((Rescaler *)fix)->target, step->scope, false) ||
           FAIL_AT("fix %s", fix->id);
}

static bool is_due(const Rescaler *self, const FixStep *step) {
    return step->clock->step % self->interval == 0;
}

static Demand demand(Fix *fix, const FixStep *step) {
    const Rescaler *self = (Rescaler *)fix;
    if (!is_due(self, step))
        return (Demand){0};
    return demand_join(target_demand(&self->target, step->scope),
                       instruments_demand(&self->instruments));
}

static double share_of_the_way(const Rescaler *self, double timestep) {
    if (self->method == RESCALE_DIRECT)
        return self->fraction;
    double periods = timestep / self->target.ramp.damping;
    return self->method == RESCALE_BERENDSEN ? periods : -expm1(-periods);
}

static bool after_step(Fix *fix, const FixStep *step) {
    Rescaler *self = (Rescaler *)fix;
    Thermometer *thermometer = self->instruments.thermometer;
    double target = 0;
    if (!is_due(self, step))
        return true;
    TRY(target_now(&self->target, step, &target));
    TRY(thermometer_sum(thermometer, step, &self->sums));
    RescaleArgs arguments = {.method = self->method,
                             .state = array_modify(&self->state, step->side),
                             .sums = array_read(&self->sums, step->side),
                             .freedom = thermometer_freedom(thermometer, step->system),
                             .boltzmann = step->system->units->boltzmann,
                             .target = target,
                             .share = share_of_the_way(self, step->clock->timestep),
                             .window = self->window,
                             .step = step->clock->step,
                             .seed = (uint32_t)self->seed};
    choose_rescaling_launch(step->side, 1, &arguments);
    thermometer_transform(thermometer, step, fix->group, &arguments.state->map);
    return true;
}

static const RescaleState *state_of(Fix *fix) {
    return array_read(&((Rescaler *)fix)->state, HOST);
}

static bool check(Fix *fix, const FixStep *step) {
    (void)step;
    RescaleFault fault = state_of(fix)->fault;
    if (fault == RESCALE_AT_REST)
        return FAIL("fix %s '%s' cannot scale a temperature of 0; create velocities first",
                    fix->style, fix->id);
    return fault == RESCALE_FINE ||
           FAIL("fix %s '%s' overshoots to a negative temperature; couple it more weakly",
                fix->style, fix->id);
}

static double reservoir_energy(Fix *fix, const FixStep *step) {
    (void)step;
    return state_of(fix)->energy;
}

static bool modify(Fix *fix, Words *words, const FixStep *step) {
    return instruments_modify(&((Rescaler *)fix)->instruments, fix, words, step);
}

static int save(Fix *fix, const FixStep *step, double *state) {
    if (state)
        *state = reservoir_energy(fix, step);
    return 1;
}

static bool restore(Fix *fix, const FixStep *step, const double *state, int count) {
    (void)step;
    if (count != 1)
        return FAIL("the saved state of fix '%s' is damaged", fix->id);
    ((RescaleState *)array_modify(&((Rescaler *)fix)->state, HOST))->energy = *state;
    return true;
}

static void destroy(Fix *fix) {
    Rescaler *self = (Rescaler *)fix;
    target_release(&self->target);
    instruments_release(&self->instruments);
    array_release(&self->sums);
    array_release(&self->state);
    free(self);
}

static const FixMethods methods = {.survey = survey,
                                   .setup = setup,
                                   .demand = demand,
                                   .stage = {[FIX_AFTER_STEP] = after_step},
                                   .check = check,
                                   .reservoir_energy = reservoir_energy,
                                   .scalar = reservoir_energy,
                                   .modify = modify,
                                   .save = save,
                                   .restore = restore,
                                   .destroy = destroy};

static Rescaler *rescaler_new(RescaleMethod method, Fix **fix) {
    Rescaler *self = NEW(Rescaler);
    *self = (Rescaler){.fix = {.methods = &methods, .scalar_is_extensive = true},
                       .method = method,
                       .interval = 1,
                       .instruments = {.own_style = "temp"},
                       .sums = ARRAY_OF(double, "kinetic sum"),
                       .state = ARRAY_OF(RescaleState, "thermostat state")};
    array_reset(&self->state, 1);
    array_zero(&self->state, HOST);
    *fix = &self->fix;
    return self;
}

bool fix_temp_rescale_new(Words *words, const FixStep *step, Fix **fix) {
    (void)step;
    static const Field values[] = {
        {"N", FIELD_NATURAL, AT(Rescaler, interval)},
        {"Tstart", FIELD_CUSTOM, AT(Rescaler, target), .parse = target_read},
        {"window", FIELD_NON_NEGATIVE, AT(Rescaler, window)},
        {"fraction", FIELD_NON_NEGATIVE, AT(Rescaler, fraction)}};
    return fields_read_values(words, values, COUNT_OF(values), rescaler_new(RESCALE_DIRECT, fix));
}

/* temp/berendsen has no seed. */
static const Field damped_values[] = {
    {"Tstart", FIELD_CUSTOM, AT(Rescaler, target), .parse = target_read},
    {"Tdamp", FIELD_POSITIVE, AT(Rescaler, target.ramp.damping)},
    {"seed", FIELD_NATURAL, AT(Rescaler, seed)}};

bool fix_temp_berendsen_new(Words *words, const FixStep *step, Fix **fix) {
    (void)step;
    return fields_read_values(words, damped_values, COUNT_OF(damped_values) - 1,
                              rescaler_new(RESCALE_BERENDSEN, fix));
}

bool fix_temp_csvr_new(Words *words, const FixStep *step, Fix **fix) {
    (void)step;
    return fields_read_values(words, damped_values, COUNT_OF(damped_values),
                              rescaler_new(RESCALE_STOCHASTIC, fix));
}
