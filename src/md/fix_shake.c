/* fix shake and fix rattle. As in LAMMPS, they add the forces that make the next drift end on the
 * constraints, so any integrator can follow them. RATTLE also changes the velocities, so that the
 * second kick leaves none along a constraint. A minimisation has stiff springs in their place. */
#include "accel/sort.h"
#include "base/blow_up.h"
#include "base/fields.h"
#include "base/memory.h"
#include "md/fix_shake_hold.h"
#include "md/fix_shake_kernels.h"
#include "md/fix_styles.h"

#include <inttypes.h>

/* Rounding leaves lengths this uncertain. */
static const double LEAST_TOLERANCE = 1e-14;
/* Three atoms this close to a line cannot be held by forces along their edges. */
static const double LEAST_ANGLE_SINE = 1e-3;

static bool survey(Fix *fix, const FixStep *step) {
    Shake *shake = (Shake *)fix;
    TRY(constraints_find(&shake->constraints, step->comm, fix->group) ||
        FAIL_AT("fix %s", fix->style));
    if (!shake->is_described)
        constraints_describe(&shake->constraints, step->comm, step->log);
    shake->is_described = true;
    shake->restrains = shake->fault_is_posted = false;
    array_reset(&shake->bond_length, 0);
    array_reset(&shake->place, 0);
    array_zero(&shake->fault, HOST);
    return true;
}

static bool load_angle(const Bonded *bonded, int type, double *cosine) {
    double angle = 0;
    TRY(bonded_equilibrium(bonded, ANGLES, type, &angle));
    *cosine = cos(angle);
    return fabs(sin(angle)) > LEAST_ANGLE_SINE ||
           FAIL("angle type %d is straight, and cannot be constrained", type);
}

static bool load_length(const Bonded *bonded, int type, double *length) {
    TRY(bonded_equilibrium(bonded, BONDS, type, length));
    return *length > 0 || FAIL("bond type %d has no length, and cannot be constrained", type);
}

static double *by_type(Array *array, const System *system, TermKind kind) {
    array_reset(array, (size_t)type_count_of(system, kind) + 1);
    return array_zero(array, HOST);
}

/* Looks up every type, since clusters change ranks. Only those in use must have a value. */
static bool load_geometry(Shake *shake, const FixStep *step) {
    System *system = step->system;
    double *length = by_type(&shake->bond_length, system, BONDS);
    double *cosine = by_type(&shake->angle_cosine, system, ANGLES);
    for (int type = 1; type <= type_count_of(system, BONDS); type++)
        if (!load_length(step->bonded, type, &length[type]))
            length[type] = NAN;
    for (int type = 1; type <= type_count_of(system, ANGLES); type++)
        if (!load_angle(step->bonded, type, &cosine[type]))
            cosine[type] = NAN;

    TopologyView topology = topology_view(system, HOST);
    const Ties *ties = array_read(&shake->constraints.ties, HOST);
    for (int i = 0; i < system->atoms.count; i++) {
        int angle = ties[i].holds_angle;
        TRY(!isnan(cosine[angle]) || load_angle(step->bonded, angle, &cosine[angle]));
        for (int k = 0; k < MOST_TIES && ties[i].partner[k] != 0; k++) {
            int bond = bond_type_to(&topology, i, ties[i].partner[k]);
            TRY(!isnan(length[bond]) || load_length(step->bonded, bond, &length[bond]));
        }
    }
    return true;
}

static bool report_fault(Shake *shake, BlowUpStage stage) {
    int fault = 0;
    array_peek(&shake->fault, 0, 1, &fault);
    if (fault == 0)
        return true;
    Cluster cluster;
    array_peek(&shake->clusters, (size_t)fault - 1, 1, &cluster);
    char others[MOST_TIES * sizeof " and 9223372036854775807"] = "";
    for (int k = 0, used = 0; k < cluster.satellites; k++)
        used += snprintf(others + used, sizeof others - (size_t)used, "%s %" PRId64,
                         k + 1 < cluster.satellites ? "," : " and", cluster.id + cluster.offset[k]);
    return FAIL_BLOWN_UP(stage, cluster.id,
                         "fix %s: the constraints on atoms %" PRId64
                         "%s did not converge; look for overlapping atoms or too long a timestep%s",
                         shake->fix.style, cluster.id, others,
                         cluster.is_isosceles ? "" : ", or allow more iterations");
}

static bool check(Fix *fix, const FixStep *step) {
    return comm_agree(step->comm, report_fault((Shake *)fix, AFTER_FORCES));
}

static void list_clusters(Shake *shake, const FixStep *step) {
    Atoms *atoms = &step->system->atoms;
    Side side = step->side;
    bool has_same_atoms = step->comm->size == 1 && shake->place.count == (size_t)atoms->count + 1;
    array_reset(&shake->place, (size_t)atoms->count + 1);
    ListClustersArgs list = {.ties = array_read(&shake->constraints.ties, side),
                             .constraints = array_read(&shake->constraints.counts, side),
                             .place = array_overwrite(&shake->place, side),
                             .topology = topology_view(step->system, side),
                             .locator = locator_view(step->locator),
                             .type = array_read(&atoms->type, side),
                             .mass = array_read(&atoms->mass, side),
                             .bond_length = array_read(&shake->bond_length, side),
                             .angle_cosine = array_read(&shake->angle_cosine, side)};
    mark_cluster_launch(side, atoms->count, &list);
    scan_for_list(side, &shake->place, &shake->clusters, has_same_atoms);
    list.clusters = array_overwrite(&shake->clusters, side);
    list_cluster_launch(side, atoms->count, &list);
}

static void before_rebuild(Fix *fix, const FixStep *step) {
    Shake *shake = (Shake *)fix;
    post_fault_launch(step->side, 1,
                      &(PostFaultArgs){array_read(&shake->fault, step->side),
                                       reply_open(&shake->posted_fault, step->side)});
    shake->fault_is_posted = true;
}

static bool may_have_fault(Shake *shake) {
    double fault = 1;
    if (shake->fault_is_posted)
        reply_read(&shake->posted_fault, &fault, 1);
    shake->fault_is_posted = false;
    return fault != 0;
}

static bool after_rebuild(Fix *fix, const FixStep *step) {
    Shake *shake = (Shake *)fix;
    if (shake->bond_length.count == 0)
        TRY(comm_agree(step->comm, load_geometry(shake, step)) || FAIL_AT("fix %s", fix->style));
    TRY(comm_agree(step->comm, !may_have_fault(shake) || report_fault(shake, BEFORE_FORCES)));
    if (step->locator)
        list_clusters(shake, step);
    else
        array_reset(&shake->clusters, 0);
    return true;
}

static bool setup(Fix *fix, const FixStep *step) {
    Shake *shake = (Shake *)fix;
    if (step->minimizing) {
        log_warn(step->log,
                 "Using fix %s with minimization: substituting constraints with harmonic restraint "
                 "forces using kbond=%.8g",
                 fix->style, shake->constraints.choice.stiffness);
        shake->restrains = true;
        shake_restrain(shake, step);
        return true;
    }
    if (!step->goes_on) {
        shake_correct_positions(shake, step);
        if (shake->rattles)
            shake_correct_velocities(shake, step, 0);
    }
    shake_add_forces(shake, step, 1);
    return check(fix, step);
}

/* Under SHAKE the forces serve this step's second kick, and the next step's first. */
static bool after_forces(Fix *fix, const FixStep *step) {
    Shake *shake = (Shake *)fix;
    if (shake->restrains)
        shake_restrain(shake, step);
    else if (shake->rattles)
        shake_correct_velocities(shake, step, 1);
    else
        shake_add_forces(shake, step, 2);
    return true;
}

static bool end_rattle_step(Fix *fix, const FixStep *step) {
    shake_add_forces((Shake *)fix, step, 1);
    return true;
}

static double restraint_energy(Fix *fix, const FixStep *step) {
    (void)step;
    Shake *shake = (Shake *)fix;
    if (!shake->restrains)
        return 0;
    return ((const double *)array_read(&shake->restraint_sums, HOST))[RESTRAINT_ENERGY];
}

static void destroy(Fix *fix) {
    Shake *shake = (Shake *)fix;
    Array *arrays[] = {&shake->bond_length, &shake->angle_cosine, &shake->place,
                       &shake->clusters,    &shake->fault,        &shake->virial,
                       &shake->forecasts,   &shake->changes,      &shake->restraint_sums};
    for (int k = 0; k < COUNT_OF(arrays); k++)
        array_release(arrays[k]);
    constraints_release(&shake->constraints);
    free(shake);
}

#define SHARED_METHODS                                                                             \
    .survey = survey, .setup = setup, .stage[FIX_AFTER_FORCES] = after_forces,                     \
    .before_rebuild = before_rebuild, .after_rebuild = after_rebuild, .check = check,              \
    .scalar = restraint_energy, .destroy = destroy

static const FixMethods shake_methods = {SHARED_METHODS};
static const FixMethods rattle_methods = {SHARED_METHODS, .stage[FIX_END_STEP] = end_rattle_step};

static bool construct(Words *words, System *system, bool rattles, Fix **fix) {
    static const Field values[] = {
        {"the tolerance", FIELD_NON_NEGATIVE, AT(Shake, limits.tolerance)},
        {"the number of iterations", FIELD_NATURAL, AT(Shake, limits.iterations)},
        {"the interval of statistics", FIELD_COUNT, AT(Shake, report_interval)},
    };
    Shake *shake = NEW(Shake);
    *shake = (Shake){.fix = {.methods = rattles ? &rattle_methods : &shake_methods,
                             .minimizes = true,
                             .scalar_is_extensive = true,
                             .has_energy = true,
                             .counts_energy = true,
                             .ties = &shake->constraints.ties},
                     .rattles = rattles,
                     .bond_length = ARRAY_OF(double, "constrained lengths"),
                     .angle_cosine = ARRAY_OF(double, "constrained angles"),
                     .place = ARRAY_OF(int, "cluster places"),
                     .clusters = ARRAY_OF(Cluster, "clusters"),
                     .fault = ARRAY_OF(int, "constraint fault"),
                     .virial = ARRAY_OF(double, "constraint virial"),
                     .restraint_sums = ARRAY_OF(double, "restraint sums"),
                     .forecasts = ARRAY_OF(vec3, "constraint forecasts"),
                     .changes = ARRAY_OF(vec3, "constraint changes")};
    array_reset(&shake->fault, 1);
    array_reset(&shake->virial, TENSOR_SIZE);
    array_reset(&shake->restraint_sums, RESTRAINT_SUMS);
    *fix = &shake->fix;
    TRY(fields_read_values(words, values, COUNT_OF(values), shake));
    shake->limits.tolerance = fmax(shake->limits.tolerance, LEAST_TOLERANCE);
    return constraints_read(&shake->constraints, words, system);
}

bool fix_shake_new(Words *words, const FixStep *step, Fix **fix) {
    return construct(words, step->system, false, fix);
}

bool fix_rattle_new(Words *words, const FixStep *step, Fix **fix) {
    return construct(words, step->system, true, fix);
}
