/* fix press/berendsen (Berendsen et al., J. Chem. Phys. 81, 3684, 1984). */
#include "base/blow_up.h"
#include "base/memory.h"
#include "md/box_control.h"
#include "md/cell_keywords.h"
#include "md/ensemble_fixes.h"
#include "md/fix_press_berendsen_kernels.h"
#include "md/instruments.h"

static const double DEFAULT_MODULUS = 10; /* in any units of pressure */

typedef struct {
    Fix fix;
    BarostatSettings settings;
    double modulus;
    bool dilates_all;
    Instruments instruments;
    Array sums, state;
} PressBerendsen;

static bool survey(Fix *fix, const FixStep *step) {
    return instruments_survey(&((PressBerendsen *)fix)->instruments, fix, step);
}

static bool setup(Fix *fix, const FixStep *step) {
    (void)step;
    return box_check_sole_control(fix);
}

static Demand demand(Fix *fix, const FixStep *step) {
    (void)step;
    return instruments_demand(&((PressBerendsen *)fix)->instruments);
}

static bool after_step(Fix *fix, const FixStep *step) {
    PressBerendsen *self = (PressBerendsen *)fix;
    Thermometer *thermometer = self->instruments.pressure_thermometer;
    TRY(!thermometer || thermometer_sum(thermometer, step, &self->sums));
    RelaxBoxArgs arguments = {.settings = self->settings,
                              .state = array_modify(&self->state, step->side),
                              .box = system_modify_box(step->system, step->side),
                              .kinetic_sums =
                                  thermometer ? array_read(&self->sums, step->side) : NULL,
                              .tally = array_modify(step->tally, step->side),
                              .virial_parts = self->instruments.manometer->parts,
                              .modulus = self->modulus,
                              .timestep = step->clock->timestep,
                              .progress = clock_progress(step->clock)};
    relax_box_launch(step->side, 1, &arguments);
    box_carry_atoms(step, self->dilates_all ? GROUP_ALL : fix->group, &arguments.state->dilation);
    return true;
}

static bool check(Fix *fix, const FixStep *step) {
    (void)step;
    const WeakBarostat *state = array_read(&((PressBerendsen *)fix)->state, HOST);
    return !state->collapsed ||
           FAIL_BLOWN_UP(
               AFTER_FORCES, 0,
               "fix press/berendsen '%s' would shrink the box to nothing in one step; raise Pdamp "
               "or the modulus",
               fix->id);
}

static bool modify(Fix *fix, Words *words, const FixStep *step) {
    return instruments_modify(&((PressBerendsen *)fix)->instruments, fix, words, step);
}

static void destroy(Fix *fix) {
    PressBerendsen *self = (PressBerendsen *)fix;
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
                                   .modify = modify,
                                   .destroy = destroy};

typedef struct {
    CellKeywords cell;
    double modulus;
    enum { DILATE_ALL, DILATE_PARTIAL } dilate;
} Keywords;

static bool read_keywords(Words *words, System *system, PressBerendsen *self) {
    static const char *const dilate_names[] = {"all", "partial", NULL};
    static const Field fields[] = {
        {"iso", FIELD_CUSTOM, .parse = cell_read_iso},
        {"aniso", FIELD_CUSTOM, .parse = cell_read_aniso},
        CELL_FIELD("x", XX, cell_read_stress),
        CELL_FIELD("y", YY, cell_read_stress),
        CELL_FIELD("z", ZZ, cell_read_stress),
        {"couple", FIELD_CHOICE, AT(Keywords, cell.coupling), .choices = cell_coupling_names},
        {"modulus", FIELD_POSITIVE, AT(Keywords, modulus)},
        {"dilate", FIELD_CHOICE, AT(Keywords, dilate), .choices = dilate_names}};
    const Box *box = system_box(system, HOST);
    Keywords keywords = {.cell = cell_keywords_default(box, true), .modulus = DEFAULT_MODULUS};
    TRY(fields_read_keywords(words, "keyword", fields, COUNT_OF(fields), &keywords));
    TRY(cell_keywords_settle(&keywords.cell, system, &self->settings));
    self->modulus = keywords.modulus / system->units->pressure_per_energy;
    self->dilates_all = keywords.dilate == DILATE_ALL;
    self->fix.leaves_atoms_behind = !self->dilates_all;
    if (box->triclinic)
        return FAIL("the box must not be triclinic; use fix npt or nph");
    return self->settings.driven_count > 0 ||
           FAIL("missing a pressure, such as 'iso Pstart Pstop Pdamp'");
}

bool fix_press_berendsen_new(Words *words, const FixStep *step, Fix **fix) {
    PressBerendsen *self = NEW(PressBerendsen);
    *self = (PressBerendsen){
        .fix = {.methods = &methods, .needs_virial = true, .changes_box = true},
        .instruments = {.own_style = "temp", .measures_all = true, .has_pressure = true},
        .sums = ARRAY_OF(double, "kinetic sum"),
        .state = ARRAY_OF(WeakBarostat, "barostat state")};
    *fix = &self->fix;
    array_reset(&self->state, 1);
    array_zero(&self->state, HOST);
    TRY(read_keywords(words, step->system, self));
    self->fix.box_components = barostat_components(&self->settings);
    return true;
}
