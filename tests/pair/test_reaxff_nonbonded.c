/* Van der Waals, Coulomb and self energy against a brute-force sum and its finite differences. */
#include "base/memory.h"
#include "pair/reaxff/terms.h"
#include "support/nonbonded_rig.h"
#include "support/target.h"

enum { MOST_ATOMS = 128 };

typedef struct {
    bool has_morse, is_shielded, has_wall, has_lg, has_charges;
    int type_count;
    bool has_null_type;
} Variant;

typedef struct {
    const ReaxModel *model;
    const int *type;
    const double *charge;
    double force[MOST_ATOMS][3], energy[MOST_ATOMS], virial[MOST_ATOMS][TENSOR_SIZE];
    double total_virial[TENSOR_SIZE], terms[REAX_TERM_COUNT];
} Sum;

static double van_der_waals(const ReaxGlobals *form, const ReaxNonbonded *p, double r) {
    double f = form->is_shielded
                   ? pow(pow(r, form->p_vdw) + pow(p->gamma_w, -form->p_vdw), 1 / form->p_vdw)
                   : r;
    double stretch = p->alpha * (1 - f / p->r_vdw);
    return p->depth * (exp(stretch) - 2 * exp(stretch / 2)) +
           form->has_wall * p->e_core * exp(p->a_core * (1 - r / p->r_core)) -
           form->has_lg * p->c_lg / (pow(r, 6) + pow(p->r_lg, 6));
}

static double pair_energy(const Sum *sum, int term, int i, int j, double r) {
    const ReaxModel *model = sum->model;
    int a = sum->type[i] - 1, b = sum->type[j] - 1;
    if (model->types[a].is_null || model->types[b].is_null)
        return 0;
    const ReaxNonbonded *p = &model->nonbonded[reax_pair_index(model->type_count, a, b)];
    return plain_taper(r, model->globals.taper_start, model->globals.taper_end) *
           (term == REAX_VDW ? van_der_waals(&model->globals, p, r)
                             : 332.06371 * sum->charge[i] * sum->charge[j] /
                                   cbrt(r * r * r + p->coulomb_shield));
}

static double pair_slope(const Sum *sum, int term, int i, int j, double r) {
    static const double h = 2e-4, steps[] = {-2, -1, 1, 2}, weights[] = {1, -8, 8, -1};
    double slope = 0;
    for (int k = 0; k < COUNT_OF(steps); k++)
        slope += weights[k] * pair_energy(sum, term, i, j, r + steps[k] * h) / (12 * h);
    return slope;
}

static void add_pair(void *context, int i, int j, vec3 apart) {
    static const int first_axis[] = {0, 1, 2, 0, 0, 1}, second_axis[] = {0, 1, 2, 1, 2, 2};
    Sum *sum = context;
    double r = vec3_norm(apart);
    for (int term = REAX_VDW; term <= REAX_COULOMB; term++) {
        double half = pair_energy(sum, term, i, j, r) / 2,
               pull = pair_slope(sum, term, i, j, r) / r;
        sum->terms[term] += half;
        sum->energy[i] += half;
        for (int axis = 0; axis < 3; axis++)
            sum->force[i][axis] -= pull * apart.at[axis];
        for (int k = 0; k < TENSOR_SIZE; k++) {
            double virial = -pull * apart.at[first_axis[k]] * apart.at[second_axis[k]] / 2;
            sum->virial[i][k] += virial;
            sum->total_virial[k] += virial;
        }
    }
}

static void sum_by_brute_force(NonbondedRig *rig, Sum *sum) {
    Atoms *atoms = &rig->system->atoms;
    *sum = (Sum){.model = &rig->model,
                 .type = array_read(&atoms->type, HOST),
                 .charge = array_read(&atoms->charge, HOST)};
    for (int i = 0; i < atoms->count; i++) {
        const ReaxType *type = &rig->model.types[sum->type[i] - 1];
        sum->energy[i] = 23.02 * (type->chi * sum->charge[i] + type->eta * pow(sum->charge[i], 2));
        sum->terms[REAX_SELF] += sum->energy[i];
    }
    visit_all_pairs(rig->system, rig->model.globals.taper_end, add_pair, sum);
}

static void assert_alike(const void *actual, const void *expected, int count, double tolerance) {
    const double *a = actual, *b = expected;
    double error = 0, size = 0;
    for (int k = 0; k < count; k++) {
        error = hypot(error, a[k] - b[k]);
        size = hypot(size, b[k]);
    }
    assert_true(size > 0);
    assert_near(error / size, 0, tolerance);
}

static void compare(NonbondedRig *rig, const Sum *sum, TallyLevel level) {
    Simulation *simulation = &rig->box->simulation;
    double tolerance = simulation->placement.precision == PRECISION_MIXED ? 1e-5 : 1e-9;
    int count = rig->system->atoms.count;
    const double *tally = array_read(&simulation->tally, HOST), *terms = sum->terms;
    assert_alike(array_read(&rig->system->atoms.force, HOST), sum->force, 3 * count, tolerance);
    if (level >= TALLY_VIRIAL)
        assert_alike(tally + VIRIAL, sum->total_virial, TENSOR_SIZE, tolerance);
    if (level < TALLY_ENERGY)
        return;
    assert_alike(array_read(&simulation->shares.energy[PART_PAIR], HOST), sum->energy, count,
                 tolerance);
    assert_alike(array_read(&simulation->shares.virial[PART_PAIR], HOST), sum->virial,
                 TENSOR_SIZE * count, tolerance);
    for (int term = 0; term < REAX_TERM_COUNT; term++)
        assert_near(tally[PAIR_TERMS + term], terms[term], tolerance * fabs(terms[term]));
    assert_near(tally[ENERGY_VDW], tally[PAIR_TERMS + REAX_VDW], 0);
    assert_near(tally[ENERGY_COULOMB],
                tally[PAIR_TERMS + REAX_COULOMB] + tally[PAIR_TERMS + REAX_SELF], 1e-9);
}

static void apply_variant(NonbondedRig *rig, Variant variant) {
    ReaxModel *model = &rig->model;
    model->globals.is_shielded = variant.is_shielded;
    model->globals.has_wall = variant.has_wall;
    model->globals.has_lg = variant.has_lg;
    for (int pair = 0; pair < model->type_count * model->type_count; pair++)
        model->nonbonded[pair].depth *= variant.has_morse;
    if (!variant.has_charges)
        array_zero(&rig->system->atoms.charge, HOST);
    if (variant.has_null_type)
        model->types[1] = (ReaxType){.is_null = true};
}

static void check_variant(Side side, Variant variant) {
    static const char *const instruction_sets[] = {"baseline", "avx2", "avx512"};
    Sum *sum = NEW(Sum);
    for (int set = 0; set < (side == HOST ? COUNT_OF(instruction_sets) : 1); set++)
        for (Precision precision = PRECISION_MIXED; precision <= PRECISION_DOUBLE; precision++) {
            setenv("DUOMD_ISA", instruction_sets[set], true);
            NonbondedRig *rig = nonbonded_rig_new(variant.type_count, side, precision);
            apply_variant(rig, variant);
            assert_true(nonbonded_rig_start(rig));
            if (!sum->model) /* every rig has the same atoms in the same order */
                sum_by_brute_force(rig, sum);
            for (TallyLevel level = TALLY_FORCES; level <= TALLY_ENERGY; level++) {
                assert_true(nonbonded_rig_compute(rig, 0, level));
                compare(rig, sum, level);
            }
            nonbonded_rig_free(rig);
        }
    free(sum);
}

TEST_ON_TARGETS(shielded_van_der_waals_follows_its_equation) {
    check_variant(side, (Variant){.has_morse = true, .is_shielded = true, .type_count = 3});
}

TEST_ON_TARGETS(the_inner_wall_follows_its_equation) {
    check_variant(side, (Variant){.has_wall = true, .type_count = 1});
    check_variant(side, (Variant){.has_morse = true, .has_wall = true, .type_count = 4});
}

TEST_ON_TARGETS(the_low_gradient_term_follows_its_equation) {
    check_variant(side, (Variant){.has_wall = true, .has_lg = true, .type_count = 2});
}

TEST_ON_TARGETS(coulomb_and_self_energy_follow_their_equations) {
    check_variant(side, (Variant){.has_charges = true, .type_count = 5});
}

TEST_ON_TARGETS(all_terms_add_up_among_many_types_but_for_a_null_one) {
    check_variant(side,
                  (Variant){true, true, true, true, true, .type_count = 13, .has_null_type = true});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_TARGETS(shielded_van_der_waals_follows_its_equation),
        ON_TARGETS(the_inner_wall_follows_its_equation),
        ON_TARGETS(the_low_gradient_term_follows_its_equation),
        ON_TARGETS(coulomb_and_self_energy_follow_their_equations),
        ON_TARGETS(all_terms_add_up_among_many_types_but_for_a_null_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
