#include "md/minimize/box_relax.h"

#include "base/memory.h"
#include "md/box_control.h"
#include "md/cell_keywords.h"
#include "md/instruments.h"

static const double DEFAULT_LARGEST_STRAIN = 1e-4;
/* A target is hydrostatic if it differs from its mean by no more than this share: rounding. */
static const double LEAST_DEVIATION = 1e-12;

typedef enum { DILATE_ALL, DILATE_PARTIAL } DilateChoice;

typedef struct {
    CellKeywords cell;
    double largest_strain; /* in an iteration */
    DilateChoice dilate;
} Keywords;

struct BoxRelax {
    Fix fix;
    Keywords keywords;
    BarostatSettings settings;
    Instruments instruments;
    Barostat target; /* only its stresses and reference cell */
    bool is_deviatoric;
    vec3 first_length; /* at the start of the minimisation */
};

static bool drives(const BoxRelax *relax, int component) {
    return barostat_drives(&relax->settings, component);
}

int box_relax_freedoms(const BoxRelax *relax) {
    if (!relax)
        return 0;
    return relax->settings.isotropic ? 1 : relax->settings.driven_count;
}

double box_relax_largest_strain(const BoxRelax *relax) {
    return relax->keywords.largest_strain;
}

GroupMask box_relax_dilated_group(const BoxRelax *relax) {
    return relax->keywords.dilate == DILATE_ALL ? GROUP_ALL : relax->fix.group;
}

/* The symmetric S for which the upper triangle of S h0^-T diag(h0) is the target less its
 * hydrostatic part. The reference cell is then at rest under exactly the target. */
static Triangle deviatoric_stress(const BoxRelax *relax, vec3 length) {
    const double *inverse = relax->target.reference_inverse.at;
    Triangle stress = {0};
    double *s = stress.at;
    for (int k = 0; k < TENSOR_SIZE; k++)
        if (drives(relax, k))
            s[k] = relax->settings.stress[k].start - (k <= ZZ ? relax->target.hydrostatic : 0);
    s[YY] -= s[YZ] * inverse[YZ] * length.y;
    s[XY] -= s[XZ] * inverse[YZ] * length.y;
    s[XX] -= (s[XY] * inverse[XY] + s[XZ] * inverse[XZ]) * length.x;
    return stress;
}

/* The box without what shrink-wrapping has done to it during the minimisation. */
static Box controlled_box(const BoxRelax *relax, const Box *box) {
    Box controlled = *box;
    for (int axis = 0; axis < 3; axis++)
        if (!box_is_periodic(box, axis))
            controlled.hi.at[axis] = box->lo.at[axis] + relax->first_length.at[axis];
    return controlled;
}

static void set_reference(BoxRelax *relax, const Box *box) {
    Barostat *target = &relax->target;
    Box controlled = controlled_box(relax, box);
    barostat_set_reference(target, &controlled);
    barostat_aim(target, &relax->settings, 0);
    Triangle stress = deviatoric_stress(relax, box_lengths(&controlled));
    relax->is_deviatoric = strain_largest(stress) > LEAST_DEVIATION * fabs(target->hydrostatic);
    target->reference_stress = triangle_scale(
        target->reference_volume, triangle_transform(target->reference_inverse, stress));
}

bool box_relax_renew(BoxRelax *relax, const FixStep *step) {
    int interval = relax->is_deviatoric ? relax->settings.reset_interval : 0;
    if (interval == 0 || (step->clock->step - step->clock->first_step) % interval != 0)
        return false;
    set_reference(relax, system_box(step->system, HOST));
    return true;
}

double box_relax_energy(const BoxRelax *relax, const Box *box) {
    const Barostat *target = &relax->target;
    Box controlled = controlled_box(relax, box);
    return target->hydrostatic * (box_volume(&controlled) - target->reference_volume) +
           barostat_strain_energy(target, &controlled);
}

/* The upper triangle of h S, for a symmetric S. */
static Triangle strain_energy_gradient(const Box *box, const double *s) {
    Triangle cell = cell_matrix(box);
    vec3 x = triangle_apply(&cell, vec3_of(s[XX], s[XY], s[XZ]));
    vec3 y = triangle_apply(&cell, vec3_of(s[XY], s[YY], s[YZ]));
    vec3 z = triangle_apply(&cell, vec3_of(s[XZ], s[YZ], s[ZZ]));
    return triangle_of(x.x, y.y, z.z, y.x, z.x, z.y);
}

/* Each coordinate feels its own component of the pressure. */
Triangle box_relax_force(const BoxRelax *relax, const Box *box, const double *tally) {
    Triangle virial = virial_of_parts(tally, relax->instruments.manometer->parts);
    Box controlled = controlled_box(relax, box);
    vec3 length = box_lengths(&controlled);
    Triangle load = barostat_load(&relax->settings, &(Triangle){0}, virial.at), force = {0};
    Triangle gradient = strain_energy_gradient(&controlled, relax->target.reference_stress.at);
    for (int k = 0; k < TENSOR_SIZE; k++) {
        if (!drives(relax, k))
            continue;
        double excess = load.at[k] / box_volume(box) - (k <= ZZ ? relax->target.hydrostatic : 0);
        double area = box_volume(&controlled) / length.at[cell_component_edges[k]];
        force.at[relax->settings.isotropic ? XX : k] +=
            (excess * area - gradient.at[k]) * relax->first_length.at[cell_component_axis(k)];
    }
    return force;
}

/* Changes the driven lengths about the fixed point. */
static void stretch(const BoxRelax *relax, Triangle strain, Box *box) {
    for (int axis = 0; axis < 3; axis++) {
        if (!drives(relax, axis))
            continue;
        double change =
            strain.at[relax->settings.isotropic ? XX : axis] * relax->first_length.at[axis];
        box_stretch(box, axis, relax->settings.cell.fixed_point.at[axis],
                    1 + change / box_lengths(box).at[axis]);
    }
}

Dilation box_relax_strain(const BoxRelax *relax, const Box *origin, Triangle strain, Box *box) {
    Box from = *origin;
    for (int axis = 0; axis < 3; axis++)
        if (!box_is_periodic(box, axis)) {
            from.lo.at[axis] = box->lo.at[axis];
            from.hi.at[axis] = box->hi.at[axis];
        }
    *box = from;
    stretch(relax, strain, box);
    double *tilts[TENSOR_SIZE] = {[XY] = &box->xy, [XZ] = &box->xz, [YZ] = &box->yz};
    for (int k = XY; k < TENSOR_SIZE; k++)
        if (drives(relax, k))
            *tilts[k] += strain.at[k] * relax->first_length.at[cell_component_axis(k)];
        else if (relax->settings.cell.motion[k] == CELL_SCALED)
            *tilts[k] *= box_lengths(box).at[cell_component_edges[k]] /
                         box_lengths(&from).at[cell_component_edges[k]];
    return dilation_between(&from, box);
}

/* The box may have been given other boundaries since the fix was defined. */
static bool settle(BoxRelax *relax, System *system) {
    relax->settings = (BarostatSettings){0};
    TRY(cell_keywords_settle(&relax->keywords.cell, system, &relax->settings));
    relax->first_length = box_lengths(system_box(system, HOST));
    set_reference(relax, system_box(system, HOST));
    return true;
}

static bool survey(Fix *fix, const FixStep *step) {
    return instruments_survey(&((BoxRelax *)fix)->instruments, fix, step);
}

static bool modify(Fix *fix, Words *words, const FixStep *step) {
    return instruments_modify(&((BoxRelax *)fix)->instruments, fix, words, step);
}

static bool setup(Fix *fix, const FixStep *step) {
    BoxRelax *relax = (BoxRelax *)fix;
    if (!step->minimizing)
        return true;
    if (relax->instruments.manometer->has_kinetic)
        log_warn(step->log, "Fix box/relax '%s' leaves out the kinetic part of its pressure",
                 fix->id);
    return settle(relax, step->system) || FAIL_AT("fix %s", fix->id);
}

static double output_scalar(Fix *fix, const FixStep *step) {
    return box_relax_energy((BoxRelax *)fix, system_box(step->system, HOST));
}

static void destroy(Fix *fix) {
    instruments_release(&((BoxRelax *)fix)->instruments);
    free(fix);
}

static const FixMethods methods = {.survey = survey,
                                   .setup = setup,
                                   .scalar = output_scalar,
                                   .modify = modify,
                                   .destroy = destroy};

BoxRelax *box_relax_of(Fix *fix) {
    return fix->methods == &methods ? (BoxRelax *)fix : NULL;
}

bool fix_box_relax_new(Words *words, const FixStep *step, Fix **fix) {
    static const char *const dilate_names[] = {"all", "partial", NULL};
    static const Field fields[] = {
        CELL_FIELDS,
        {"vmax", FIELD_POSITIVE, AT(Keywords, largest_strain)},
        {"dilate", FIELD_CHOICE, AT(Keywords, dilate), .choices = dilate_names},
    };
    BoxRelax *relax = NEW(BoxRelax);
    *relax = (BoxRelax){
        .fix = {.methods = &methods,
                .changes_box = true,
                .minimizes = true,
                .scalar_is_extensive = true},
        .keywords = {.cell = cell_keywords_default(system_box(step->system, HOST), false),
                     .largest_strain = DEFAULT_LARGEST_STRAIN},
        .instruments = {
            .own_style = "temp", .measures_all = true, .has_pressure = true, .virial_only = true}};
    *fix = &relax->fix;
    TRY(fields_read_keywords(words, "keyword", fields, COUNT_OF(fields), &relax->keywords));
    if (relax->keywords.largest_strain >= 1)
        return FAIL("vmax is a fraction of the box, and must be below 1, not %g",
                    relax->keywords.largest_strain);
    TRY(settle(relax, step->system));
    return relax->settings.driven_count > 0 || FAIL("missing a pressure, such as 'iso 0.0'");
}
