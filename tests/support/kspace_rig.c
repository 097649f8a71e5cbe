#include "support/kspace_rig.h"

#include "base/memory.h"

#include <string.h>

enum { MOST_WORDS = 32, TEXT_SIZE = 256 };

static Comm *comm;

int rig_start(void **state) {
    (void)state;
    comm = comm_start(NULL, NULL);
    return 0;
}

int rig_finish(void **state) {
    (void)state;
    comm_finish(comm);
    return 0;
}

int rig_rank_count(void) {
    return comm->size;
}

Charges rig_random_charges(int count, vec3 lengths) {
    vec3 corner = vec3_of(-3.1, 7.7, 0.9);
    Charges charges = {.box = {.lo = corner, .hi = vec3_add(corner, lengths), .dimension = 3},
                       .count = count,
                       .units = "metal",
                       .cutoff = 6,
                       .precision = PRECISION_DOUBLE};
    unsigned short seed[3] = {1, 2, 3};
    for (int i = 0; i < count; i++) {
        for (int axis = 0; axis < 3; axis++)
            charges.position[i].at[axis] = corner.at[axis] + lengths.at[axis] * erand48(seed);
        charges.charge[i] = i % 2 ? -charges.charge[i - 1] : 0.5 + erand48(seed);
    }
    return charges;
}

void rig_make_slab(Charges *charges) {
    charges->box.boundary[2][0] = charges->box.boundary[2][1] = BOUNDARY_FIXED;
}

void rig_strain(Charges *charges, int to, int from, double strain) {
    Box *box = &charges->box;
    vec3 edge[3];
    for (int axis = 0; axis < 3; axis++) {
        edge[axis] = box_span(box, vec3_of(axis == 0, axis == 1, axis == 2));
        edge[axis].at[to] += strain * edge[axis].at[from];
    }
    box->lo.at[to] += strain * box->lo.at[from];
    box->hi = vec3_add(box->lo, vec3_of(edge[0].x, edge[1].y, edge[2].z));
    box->xy = edge[1].x;
    box->xz = edge[2].x;
    box->yz = edge[2].y;
    box->triclinic |= to != from;
    for (int i = 0; i < charges->count; i++)
        charges->position[i].at[to] += strain * charges->position[i].at[from];
}

static bool give_command(Kspace **kspace, const char *arguments, bool is_style) {
    char text[TEXT_SIZE], *word[MOST_WORDS], *rest = NULL;
    snprintf(text, sizeof text, "%s", arguments);
    Words words = {.word = word};
    while ((word[words.count] = strtok_r(words.count ? NULL : text, " ", &rest)))
        words.count++;
    return is_style ? kspace_set_style(kspace, &words) : kspace_modify(*kspace, &words);
}

static void fill_system(System *system, const Charges *charges) {
    system_init(system);
    while (strcmp(system->units->name, charges->units) != 0)
        system->units++;
    Box *box = system_modify_box(system, HOST);
    *box = charges->box;
    if (charges->first_scale != 0)
        box->hi = vec3_add_scaled(box->lo, charges->first_scale, box_lengths(box));
    Atoms *atoms = &system->atoms;
    atoms->has_charge = true;
    atoms->total = charges->count;
    for (int i = comm->rank; i < charges->count; i += comm->size) {
        int atom = atoms_append(atoms, 1);
        ((vec3 *)array_modify(&atoms->position, HOST))[atom] = charges->position[i];
        ((double *)array_modify(&atoms->charge, HOST))[atom] = charges->charge[i];
    }
    array_reset(&atoms->force, atoms->count);
}

static void take_step(ForceTerm *term, const ForceStep *step) {
    term->prepare(term, step);
    device_mark();
    term->start(term, step);
    term->finish(term, step);
}

/* Forces come from a step without a tally, so that both kinds of step are checked. */
static void measure(ForceTerm *term, System *system, Side side, LongRangeResult *result) {
    Array tally = ARRAY_OF(double, "tally");
    array_reset(&tally, TALLY_SIZE);
    array_zero(&tally, side);
    ForceStep step = {system, side, TALLY_ENERGY, .tally = &tally, .forces_unset = true};
    assert_true(term->refresh(term, &step));
    take_step(term, &step);
    step.level = TALLY_FORCES;
    result->copies = -array_statistics().copies;
    take_step(term, &step);
    result->copies += array_statistics().copies;

    comm_sum_array(comm, &tally);
    const double *sums = array_read(&tally, HOST);
    result->energy = sums[ENERGY_KSPACE];
    memcpy(result->virial, sums + VIRIAL, sizeof result->virial);
    const vec3 *force = array_read(&system->atoms.force, HOST);
    for (int i = 0; i < system->atoms.count; i++)
        result->force[comm->rank + i * comm->size] = force[i];
    comm_sum(comm, (double *)result->force, 3 * MOST_RIG_ATOMS);
    array_release(&tally);
}

static bool run_term(const Charges *charges, Kspace *kspace, KspaceRun *run,
                     LongRangeResult *result) {
    ForceTerm *term = NULL;
    KspaceSplit split;
    TRY(kspace_term_new(kspace, run, &term, &split));
    result->g_ewald = split.g_ewald;
    *system_modify_box(run->system, HOST) = charges->box;
    measure(term, run->system, charges->atom_side, result);
    term->destroy(term);
    return true;
}

bool rig_try(const Charges *charges, const char *style, const char *modify,
             LongRangeResult *result) {
    memset(result, 0, sizeof *result);
    System system;
    fill_system(&system, charges);
    Decomposition decomposition;
    assert_true(decomposition_choose(&decomposition, &charges->box, ivec3_of(0, 0, 0), comm->rank,
                                     comm->size));
    Log log = {.file = fmemopen(result->log, sizeof result->log, "w")};
    KspaceRun run = {.system = &system,
                     .comm = comm,
                     .decomposition = &decomposition,
                     .log = &log,
                     .side = charges->side,
                     .atom_side = charges->atom_side,
                     .precision = charges->precision,
                     .cutoff = charges->cutoff,
                     .box_changes = charges->first_scale != 0};
    Kspace *kspace = NULL;
    bool ok = give_command(&kspace, style, true) && give_command(&kspace, modify, false) &&
              run_term(charges, kspace, &run, result);
    kspace_free(kspace);
    fclose(log.file);
    system_release(&system);
    return ok;
}

LongRangeResult rig_run(const Charges *charges, const char *style, const char *modify) {
    LongRangeResult result;
    if (!rig_try(charges, style, modify, &result))
        fail_msg("%s", error_message());
    return result;
}

void rig_assert_near(double value, double expected, double tolerance) {
    if (!(fabs(value - expected) <= tolerance))
        fail_msg("%.12g is not within %g of %.12g", value, tolerance, expected);
}

static void assert_values_close(const char *what, const double *values, const double *reference,
                                int count, double tolerance) {
    double error = 0, size = 0;
    for (int i = 0; i < count; i++) {
        error += pow(values[i] - reference[i], 2);
        size += pow(reference[i], 2);
    }
    if (!(sqrt(error) <= tolerance * sqrt(size)))
        fail_msg("%s: relative error %g is above %g", what, sqrt(error / size), tolerance);
}

void rig_assert_close(const Charges *charges, const LongRangeResult *result,
                      const LongRangeResult *reference, double tolerance) {
    assert_values_close("forces", (const double *)result->force, (const double *)reference->force,
                        3 * charges->count, tolerance);
    assert_values_close("energy", &result->energy, &reference->energy, 1, tolerance);
    assert_values_close("virial", result->virial, reference->virial, TENSOR_SIZE, tolerance);
}
