/* fix deform. The host works out each shape, and a kernel gives it to the box. */
#include "base/memory.h"
#include "md/box_control.h"
#include "md/box_flip.h"
#include "md/deformation.h"
#include "md/ensemble_fixes.h"

#include <limits.h>

static const double LARGEST_TILT = 0.5; /* in box lengths */

typedef struct {
    Fix fix;
    int interval;
    Deformation deformation;
    System *system; /* whose flow it sets; NULL until the fix is in the list */
    Box initial;    /* when the fix was defined */
    Box start;      /* at the first step of the ramp */
    /* The box as the host knows it without a copy. What a barostat does shows at each rebuild. */
    Box known;
    Array dilation;
} Deform;

static DeformMoment moment_of(const Deform *self, const Clock *clock, int64_t step) {
    return (DeformMoment){.start = &self->start,
                          .present = &self->known,
                          .time = (double)(step - clock->ramp_start) * clock->timestep,
                          .duration =
                              (double)(clock->ramp_stop - clock->ramp_start) * clock->timestep};
}

static bool check_stretches(const Deform *self, const VariableSource *variables) {
    for (int k = 0; k < TENSOR_SIZE; k++) {
        const Stretch *stretch = &self->deformation.stretches[k];
        if (stretch->style == DEFORM_TRATE && cell_matrix(&self->start).at[k] == 0)
            return FAIL("'trate' cannot change the tilt %s, which is 0", cell_component_names[k]);
        for (int v = 0; v < COUNT_OF(stretch->variables) && stretch->style == DEFORM_VARIABLE;
             v++) {
            Shape shape = SHAPE_SCALAR;
            TRY(variables->shape(variables->context, stretch->variables[v], &shape));
            if (shape != SHAPE_SCALAR)
                return FAIL("variable '%s' must be equal-style", stretch->variables[v]);
        }
    }
    return true;
}

/* Sets the flow before the atoms are first wrapped, and sees that the run can reach its end. */
static bool begin_run(Deform *self, const FixStep *step) {
    const Clock *clock = step->clock;
    Flow *flow = &step->system->flow;
    self->known = *system_box(step->system, HOST);
    if (clock->first_step == clock->ramp_start)
        self->start = self->known;
    else if (!clock->continues)
        self->start = self->initial;
    TRY(deformation_check(&self->deformation, &self->known));
    TRY(check_stretches(self, &step->scope->variables));
    for (const Fix *other = self->fix.next; other; other = other->next)
        if (other->methods == self->fix.methods)
            return FAIL("fix '%s' deforms the box too; join the two in one command", other->id);
    self->fix.leaves_atoms_behind =
        self->deformation.remap != REMAP_POSITIONS || self->fix.group != GROUP_ALL;
    flow->wrapped = self->deformation.remap == REMAP_VELOCITIES ? self->fix.group : 0;
    DeformMoment end = moment_of(self, clock, clock->last_step);
    BoxShape shape;
    Flow unused; /* a run that continues keeps the flow of the last step */
    return deformation_at(&self->deformation, &end, &shape, clock->continues ? &unused : flow);
}

static bool survey(Fix *fix, const FixStep *step) {
    Deform *self = (Deform *)fix;
    bool is_new = !self->system;
    self->system = step->system;
    return is_new || begin_run(self, step) || FAIL_AT("fix deform '%s'", fix->id);
}

static bool setup(Fix *fix, const FixStep *step) {
    (void)step;
    return box_check_sole_control(fix);
}

static bool is_due(const Deform *self, const FixStep *step) {
    return step->clock->step % self->interval == 0;
}

static Demand demand(Fix *fix, const FixStep *step) {
    const Deform *self = (Deform *)fix;
    const VariableSource *variables = &step->scope->variables;
    Demand needs = {0};
    for (int k = 0; k < TENSOR_SIZE && is_due(self, step); k++) {
        const Stretch *stretch = &self->deformation.stretches[k];
        for (int v = 0; v < COUNT_OF(stretch->variables) && stretch->style == DEFORM_VARIABLE; v++)
            needs =
                demand_join(needs, variables->demand(variables->context, stretch->variables[v]));
    }
    return needs;
}

/* As in LAMMPS, the box flips on the next step. A flip of yz adds xy to xz, which the schedule of
 * neither would know of. */
static bool plan_flip(Deform *self, const BoxShape *shape) {
    BoxFlips flips = box_flips_for(&self->known, LARGEST_TILT);
    self->fix.needs_rebuild = flips.xy || flips.xz || flips.yz;
    if (flips.yz && (shape->is_set[XY] || (shape->is_set[XZ] && self->known.xy != 0)))
        return FAIL("yz has passed half the box, but cannot flip while xy or xz is being changed; "
                    "use 'flip no'");
    return true;
}

static bool after_step(Fix *fix, const FixStep *step) {
    Deform *self = (Deform *)fix;
    if (!is_due(self, step))
        return true;
    DeformMoment moment = moment_of(self, step->clock, step->clock->step);
    moment.variables = &step->scope->variables;
    DeformBoxArgs arguments;
    TRY(deformation_at(&self->deformation, &moment, &arguments.shape, &step->system->flow));
    arguments.box = system_modify_box(step->system, step->side);
    arguments.tally = array_modify(step->tally, step->side);
    arguments.dilation = array_overwrite(&self->dilation, step->side);
    deform_box_launch(step->side, 1, &arguments);
    if (self->deformation.remap == REMAP_POSITIONS)
        box_carry_atoms(step, fix->group, arguments.dilation);
    box_take_shape(&self->known, &arguments.shape);
    return !self->deformation.flips || plan_flip(self, &arguments.shape);
}

static void before_rebuild(Fix *fix, const FixStep *step) {
    if (fix->needs_rebuild)
        box_flip(step->system, step->side, LARGEST_TILT);
    fix->needs_rebuild = false;
    ((Deform *)fix)->known = *system_box(step->system, HOST);
}

/* A restart file keeps the initial box: its corners, and then its tilts. */
enum { SAVED_COUNT = 9 };

static double *saved_number(Box *box, int k) {
    double *tilts[] = {&box->xy, &box->xz, &box->yz};
    return k < 3 ? &box->lo.at[k] : k < 6 ? &box->hi.at[k - 3] : tilts[k - 6];
}

static int save(Fix *fix, const FixStep *step, double *state) {
    (void)step;
    for (int k = 0; k < SAVED_COUNT && state; k++)
        state[k] = *saved_number(&((Deform *)fix)->initial, k);
    return SAVED_COUNT;
}

static bool restore(Fix *fix, const FixStep *step, const double *state, int count) {
    (void)step;
    if (count != SAVED_COUNT)
        return FAIL("the saved state of fix '%s' is damaged", fix->id);
    for (int k = 0; k < SAVED_COUNT; k++)
        *saved_number(&((Deform *)fix)->initial, k) = state[k];
    return true;
}

static void carry(Fix *fix, const FixStep *step, Carrier *carrier) {
    (void)step;
    CARRY(carrier, ((Deform *)fix)->start);
    CARRY(carrier, ((Deform *)fix)->known);
}

static void destroy(Fix *fix) {
    Deform *self = (Deform *)fix;
    if (self->system)
        self->system->flow = (Flow){0};
    deformation_release(&self->deformation);
    array_release(&self->dilation);
    free(self);
}

static const FixMethods methods = {.survey = survey,
                                   .setup = setup,
                                   .demand = demand,
                                   .stage = {[FIX_AFTER_STEP] = after_step},
                                   .before_rebuild = before_rebuild,
                                   .save = save,
                                   .restore = restore,
                                   .carry = carry,
                                   .destroy = destroy};

bool fix_deform_new(Words *words, const FixStep *step, Fix **fix) {
    Deform *self = NEW(Deform);
    *self = (Deform){.fix = {.methods = &methods, .changes_box = true},
                     .initial = *system_box(step->system, HOST),
                     .dilation = ARRAY_OF(Dilation, "deformation")};
    self->start = self->initial;
    *fix = &self->fix;
    array_reset(&self->dilation, 1);
    TRY(words_int(words, "N", 1, INT_MAX, &self->interval));
    TRY(deformation_read(&self->deformation, words, step->scope->lattice->spacing));
    for (int k = 0; k < TENSOR_SIZE; k++)
        if (self->deformation.stretches[k].style != DEFORM_NONE)
            self->fix.box_components |= 1U << k;
    return deformation_check(&self->deformation, &self->initial);
}
