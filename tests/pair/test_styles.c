/* Every pair style, through every loop and in both precisions, against a brute-force sum of its
 * energy as the manual writes it. The sum's forces and virial are finite differences. */
#include "base/memory.h"
#include "md/neighborhood.h"
#include "pair/styles.h"
#include "pair/term.h"
#include "support/random_box.h"
#include "support/target.h"

static const double VDW_CUTOFF = 2.5, COULOMB_CUTOFF = 3;

/* `c` is the three coefficients of a pair of types, of which a style takes the first few. */
static double lj_energy(const double *c, double r) {
    return 4 * c[0] * (pow(c[1] / r, 12) - pow(c[1] / r, 6));
}

static double buck_energy(const double *c, double r) {
    return c[0] * exp(-r / c[1]) - c[2] / pow(r, 6);
}

typedef struct {
    const char *style; /* with its cutoffs */
    double (*vdw_energy)(const double *c, double r);
    int coefficient_count;
    CoulombKind coulomb;
    double coefficients[3], g_ewald;
} StyleCase;

static const StyleCase cases[] = {
    {"lj/cut 2.5", lj_energy, 2, COULOMB_NONE, {0.8, 0.9}, 0},
    {"lj/cut/coul/cut 2.5 3", lj_energy, 2, COULOMB_CUT, {0.8, 0.9}, 0},
    {"lj/cut/coul/long 2.5 3", lj_energy, 2, COULOMB_LONG, {0.8, 0.9}, 1},
    {"buck 2.5", buck_energy, 3, COULOMB_NONE, {900, 0.17, 1.5}, 0},
    {"buck/coul/cut 2.5 3", buck_energy, 3, COULOMB_CUT, {900, 0.17, 1.5}, 0},
    {"buck/coul/long 2.5 3", buck_energy, 3, COULOMB_LONG, {900, 0.17, 1.5}, 2.2},
    {"coul/cut 3", NULL, 0, COULOMB_CUT, {0}, 0},
    {"coul/long 3", NULL, 0, COULOMB_LONG, {0}, 1.2},
};
_Static_assert(COUNT_OF(cases) == PAIR_STYLE_COUNT, "each style has a case");

static double coefficient_of(const StyleCase *style, int k, int type_i, int type_j) {
    return style->coefficients[k] *
           (1 + 0.01 * (k + 1) * (type_i + type_j) + 0.003 * type_i * type_j);
}

static void set_style(RandomBox *box, const StyleCase *style) {
    char line[200];
    snprintf(line, sizeof line, "pair_style %s", style->style);
    assert_true(random_box_pair_command(box, line));
    for (int i = 1; i <= box->simulation.system.atoms.type_count; i++)
        for (int j = 1; j <= i; j++) {
            int length = snprintf(line, sizeof line, "pair_coeff %d %d", i, j);
            for (int k = 0; k < style->coefficient_count; k++)
                length += snprintf(line + length, sizeof line - (size_t)length, " %.17g",
                                   coefficient_of(style, k, i, j));
            assert_true(random_box_pair_command(box, line));
        }
}

typedef struct {
    const StyleCase *style;
    const int *type;
    const double *charge;
    vec3 *force;
    double tally[TALLY_SIZE];
} Sum;

/* The cutoffs are judged at `r`, and the energy at r + step. */
static double pair_energy(const Sum *sum, int slot, int i, int j, double r, double step) {
    const StyleCase *style = sum->style;
    double c[3], at = r + step;
    for (int k = 0; k < 3; k++)
        c[k] = coefficient_of(style, k, sum->type[i], sum->type[j]);
    if (slot == ENERGY_VDW)
        return style->vdw_energy && r < VDW_CUTOFF ? style->vdw_energy(c, at) : 0;
    return style->coulomb ? sum->charge[i] * sum->charge[j] * erfc(style->g_ewald * at) / at : 0;
}

static void add_pair(void *context, int i, int j, vec3 apart) {
    static const int rows[] = {0, 1, 2, 0, 0, 1}, columns[] = {0, 1, 2, 1, 2, 2};
    const double h = 1e-4;
    Sum *sum = context;
    double r = vec3_norm(apart), slope = 0;
    for (int slot = ENERGY_VDW; slot <= ENERGY_COULOMB; slot++) {
        sum->tally[slot] += pair_energy(sum, slot, i, j, r, 0) / 2;
        for (int sign = -1; sign <= 1; sign += 2)
            slope += sign *
                     (8 * pair_energy(sum, slot, i, j, r, sign * h) -
                      pair_energy(sum, slot, i, j, r, 2 * sign * h)) /
                     (12 * h);
    }
    vec3 force = vec3_scale(-slope / r, apart);
    sum->force[i] = vec3_add(sum->force[i], force);
    for (int k = 0; k < TENSOR_SIZE; k++)
        sum->tally[VIRIAL + k] += apart.at[rows[k]] * force.at[columns[k]] / 2;
}

static void compute(Neighborhood *neighborhood, ForceTerm *term, TallyLevel level) {
    Simulation *simulation = neighborhood->simulation;
    Atoms *atoms = &simulation->system.atoms;
    ForceStep step = {.system = &simulation->system,
                      .atom_side = term->side,
                      .level = level,
                      .tally = &simulation->tally,
                      .forces_unset = true};
    array_reset(&atoms->force, (size_t)atoms->count + (size_t)atoms->ghost_count);
    array_zero(&simulation->tally, HOST);
    term->refresh(term, &step);
    term->prepare(term, &step);
    term->start(term, &step);
    term->finish(term, &step);
    if (neighborhood_has_ghost_forces(neighborhood))
        halo_return(&neighborhood->halo, term->side, &atoms->force);
}

static void compare(Simulation *simulation, const Sum *sum, TallyLevel level) {
    double tolerance = simulation->placement.precision == PRECISION_MIXED ? 1e-5 : 1e-10;
    Atoms *atoms = &simulation->system.atoms;
    const vec3 *force = array_read(&atoms->force, HOST);
    double error = 0, size = 0;
    for (int i = 0; i < atoms->count; i++) {
        error += pow(vec3_norm(vec3_sub(force[i], sum->force[i])), 2);
        size += pow(vec3_norm(sum->force[i]), 2);
    }
    assert_true(size > 0);
    assert_near(sqrt(error / size), 0, tolerance);
    const double *tally = array_read(&simulation->tally, HOST);
    int slots = level == TALLY_ENERGY   ? ENERGY_COULOMB + 1
                : level == TALLY_VIRIAL ? TENSOR_SIZE
                                        : 0;
    for (int k = 0; k < slots; k++)
        assert_near(tally[k], sum->tally[k],
                    tolerance * (fabs(sum->tally[k]) + 0.1 * atoms->count));
}

static void check_loop(RandomBox *box, const StyleCase *style, ListKind kind) {
    Simulation *simulation = &box->simulation;
    Atoms *atoms = &simulation->system.atoms;
    Neighborhood neighborhood;
    neighborhood_init(&neighborhood, simulation, (PairNeeds){.cutoff = COULOMB_CUTOFF},
                      simulation->neighbor.skin);
    neighborhood.list_kind = kind;
    assert_true(neighborhood_rebuild(&neighborhood));
    Sum sum = {style,
               array_read(&atoms->type, HOST),
               array_read(&atoms->charge, HOST),
               memory_zeroed((size_t)atoms->count, sizeof(vec3)),
               {0}};
    visit_all_pairs(&simulation->system, COULOMB_CUTOFF, add_pair, &sum);

    PairRun run = {.system = &simulation->system,
                   .comm = &box->comm,
                   .side = simulation->placement.pair,
                   .precision = simulation->placement.precision,
                   .grid = &neighborhood.grid,
                   .list_kind = kind,
                   .list_cutoff = COULOMB_CUTOFF + simulation->neighbor.skin,
                   .g_ewald = style->g_ewald,
                   .ewald_cutoff = COULOMB_CUTOFF};
    ForceTerms terms = {0};
    assert_true(pair_add_terms(simulation->pair, &run, &terms));
    ForceTerm *term = terms.at[0];
    for (TallyLevel level = TALLY_FORCES; level <= TALLY_ENERGY; level++) {
        compute(&neighborhood, term, level);
        compare(simulation, &sum, level);
    }
    term->destroy(term);
    free(sum.force);
    neighborhood_release(&neighborhood);
}

static void check_styles(Side side, int type_count) {
    RandomBoxShape shape = {.dimension = 3,
                            .type_count = type_count,
                            .sites = {{7, 2, 9}},
                            .spacing = 1.1,
                            .tilt = 0.1,
                            .offset = 1000};
    for (const StyleCase *style = cases; style < cases + COUNT_OF(cases); style++)
        for (Precision precision = PRECISION_MIXED; precision <= PRECISION_DOUBLE; precision++) {
            RandomBox *box = random_box_new(shape, side, precision);
            set_style(box, style);
            check_loop(box, style, LIST_ATOMS);
            check_loop(box, style, list_kind_for(side, INFINITY));
            random_box_free(box);
        }
}

TEST_ON_TARGETS(forces_are_the_gradient_of_the_brute_force_energy) {
    static const int type_counts[] = {1, 4, 7};
    static const char *const instruction_sets[] = {"baseline", "avx2", "avx512"};
    for (int isa = side == HOST ? 0 : 2; isa < COUNT_OF(instruction_sets); isa++) {
        setenv("DUOMD_ISA", instruction_sets[isa], 1);
        for (int k = 0; k < COUNT_OF(type_counts); k++)
            check_styles(side, type_counts[k]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_TARGETS(forces_are_the_gradient_of_the_brute_force_energy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
