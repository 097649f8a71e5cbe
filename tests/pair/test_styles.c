/* Every pair style, through every loop and in both precisions, against a brute-force sum of its
 * energy as the manual writes it. The sum's forces and virial are finite differences. */
#include "base/memory.h"
#include "md/neighborhood.h"
#include "pair/styles.h"
#include "pair/term.h"
#include "support/random_box.h"
#include "support/target.h"

static const double INNER_CUTOFF = 1.8, VDW_CUTOFF = 2.5, COULOMB_CUTOFF = 3;

enum { CASE_COEFFICIENTS = 5 };

/* An energy is wanted at `r`, for a pair that is at `pair`, which decides where formulas branch.
 * `c` is the coefficients of its types, of which a style takes the first few. */
typedef struct {
    double r, pair, c[CASE_COEFFICIENTS];
} Probe;

static double lj_energy(Probe p) {
    return 4 * p.c[0] * (pow(p.c[1] / p.r, 12) - pow(p.c[1] / p.r, 6));
}

static double buck_energy(Probe p) {
    return p.c[0] * exp(-p.r / p.c[1]) - p.c[2] / pow(p.r, 6);
}

static double charmm_switch(double r, double pair, double outer) {
    double a = INNER_CUTOFF * INNER_CUTOFF, b = outer * outer;
    return pair < INNER_CUTOFF ? 1 : pow(b - r * r, 2) * (b + 2 * r * r - 3 * a) / pow(b - a, 3);
}

static double charmm_energy(Probe p) {
    return charmm_switch(p.r, p.pair, VDW_CUTOFF) * lj_energy(p);
}

static double switched_power(double r, int n) {
    double a = pow(INNER_CUTOFF, n), b = pow(VDW_CUTOFF, n);
    return r < INNER_CUTOFF ? pow(r, -2 * n) - 1 / (a * b)
                            : b / (b - a) * pow(pow(r, -n) - 1 / b, 2);
}

/* Its force is not the gradient, so away from the pair this follows the force. */
static double charmmfsw_energy(Probe p) {
    Probe own = {p.pair, p.pair, {p.c[0], p.c[1]}};
    return 4 * p.c[0] *
               (pow(p.c[1], 12) * switched_power(p.pair, 6) -
                pow(p.c[1], 6) * switched_power(p.pair, 3)) +
           charmm_switch(p.pair, p.pair, VDW_CUTOFF) * (lj_energy(p) - lj_energy(own));
}

static double class2_energy(Probe p) {
    return p.c[0] * (2 * pow(p.c[1] / p.r, 9) - 3 * pow(p.c[1] / p.r, 6));
}

static double born_energy(Probe p) {
    return p.c[0] * exp((p.c[2] - p.r) / p.c[1]) - p.c[3] / pow(p.r, 6) + p.c[4] / pow(p.r, 8);
}

static double morse_energy(Probe p) {
    return p.c[0] * (exp(-2 * p.c[1] * (p.r - p.c[2])) - 2 * exp(-p.c[1] * (p.r - p.c[2])));
}

static double soft_energy(Probe p) {
    return p.c[0] * (1 + cos(M_PI * p.r / VDW_CUTOFF));
}

/* The unswitched energy, or its first or second derivative. */
static double bare_zbl(const double *z, double r, int order) {
    static const double terms[][2] = {
        {0.18175, 3.19980}, {0.50986, 0.94229}, {0.28022, 0.40290}, {0.02817, 0.20162}};
    double sum = 0;
    for (int k = 0; k < COUNT_OF(terms); k++) {
        double rate = terms[k][1] * (pow(z[0], 0.23) + pow(z[1], 0.23)) / 0.46850;
        double factors[] = {1, -(rate + 1 / r), pow(rate + 1 / r, 2) + 1 / (r * r)};
        sum += factors[order] * terms[k][0] * exp(-rate * r);
    }
    return z[0] * z[1] * sum / r;
}

static double zbl_energy(Probe p) {
    double width = VDW_CUTOFF - INNER_CUTOFF,
           t = p.pair < INNER_CUTOFF ? 0 : (p.r - INNER_CUTOFF) / width;
    double first = bare_zbl(p.c, VDW_CUTOFF, 1) * width,
           second = bare_zbl(p.c, VDW_CUTOFF, 2) * width * width;
    return bare_zbl(p.c, p.r, 0) - bare_zbl(p.c, VDW_CUTOFF, 0) + first / 2 - second / 12 +
           (second - 3 * first) * pow(t, 3) / 3 + (2 * first - second) * pow(t, 4) / 4;
}

typedef struct {
    const char *style; /* with its cutoffs */
    double (*vdw_energy)(Probe probe);
    int coefficient_count;
    CoulombKind coulomb;
    double coefficients[CASE_COEFFICIENTS], g_ewald;
} StyleCase;

/* In the order of PAIR_STYLES. */
static const StyleCase cases[] = {
    {"lj/cut 2.5", lj_energy, 2, COULOMB_NONE, {0.8, 0.9}, 0},
    {"lj/cut/coul/cut 2.5 3", lj_energy, 2, COULOMB_CUT, {0.8, 0.9}, 0},
    {"lj/cut/coul/long 2.5 3", lj_energy, 2, COULOMB_LONG, {0.8, 0.9}, 1},
    {"buck 2.5", buck_energy, 3, COULOMB_NONE, {900, 0.17, 1.5}, 0},
    {"buck/coul/cut 2.5 3", buck_energy, 3, COULOMB_CUT, {900, 0.17, 1.5}, 0},
    {"buck/coul/long 2.5 3", buck_energy, 3, COULOMB_LONG, {900, 0.17, 1.5}, 2.2},
    {"coul/cut 3", NULL, 0, COULOMB_CUT, {0}, 0},
    {"coul/long 3", NULL, 0, COULOMB_LONG, {0}, 1.2},
    {"coul/dsf 0.5 3", NULL, 0, COULOMB_DSF, {0}, 0.5},
    {"lj/charmm/coul/charmm 1.8 2.5 1.8 3", charmm_energy, 2, COULOMB_SWITCHED, {0.8, 0.9}, 0},
    {"lj/charmm/coul/long 1.8 2.5 3", charmm_energy, 4, COULOMB_LONG, {0.8, 0.9, 0.1, 0.2}, 1},
    {"lj/charmmfsw/coul/long 1.8 2.5 3", charmmfsw_energy, 2, COULOMB_LONG, {0.8, 0.9}, 1},
    {"lj/class2 2.5", class2_energy, 2, COULOMB_NONE, {0.8, 0.9}, 0},
    {"lj/class2/coul/cut 2.5 3", class2_energy, 2, COULOMB_CUT, {0.8, 0.9}, 0},
    {"lj/class2/coul/long 2.5 3", class2_energy, 2, COULOMB_LONG, {0.8, 0.9}, 1},
    {"born/coul/long 2.5 3", born_energy, 5, COULOMB_LONG, {2, 0.17, 1, 1.5, 0.4}, 1},
    {"morse 2.5", morse_energy, 3, COULOMB_NONE, {0.8, 2, 1}, 0},
    {"soft 2.5", soft_energy, 1, COULOMB_NONE, {0.8}, 0},
    {"zbl 1.8 2.5", zbl_energy, 2, COULOMB_NONE, {6, 8}, 0},
};
_Static_assert(COUNT_OF(cases) == STYLE_ID(table, NONE), "each style with a formula has a case");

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

static double dsf_slope(double g) {
    double r = COULOMB_CUTOFF;
    return erfc(g * r) / (r * r) + M_2_SQRTPI * g * exp(-g * g * r * r) / r;
}

static double dsf_shift(double g, double r) {
    return dsf_slope(g) * (r - COULOMB_CUTOFF) - erfc(g * COULOMB_CUTOFF) / COULOMB_CUTOFF;
}

/* Of two unit charges. A switch is frozen at the pair, as its slope is no part of the force. */
static double coulomb_energy(const StyleCase *style, Probe p) {
    double energy = erfc(style->g_ewald * p.r) / p.r;
    if (style->coulomb == COULOMB_SWITCHED)
        return energy * charmm_switch(p.pair, p.pair, COULOMB_CUTOFF);
    return style->coulomb == COULOMB_DSF ? energy + dsf_shift(style->g_ewald, p.r) : energy;
}

/* The cutoffs are judged at `r`, and the energy at r + step. */
static double pair_energy(const Sum *sum, int slot, int i, int j, double r, double step) {
    const StyleCase *style = sum->style;
    Probe probe = {.r = r + step, .pair = r};
    for (int k = 0; k < style->coefficient_count; k++)
        probe.c[k] = coefficient_of(style, k, sum->type[i], sum->type[j]);
    if (slot == ENERGY_VDW)
        return style->vdw_energy && r < VDW_CUTOFF ? style->vdw_energy(probe) : 0;
    return style->coulomb ? sum->charge[i] * sum->charge[j] * coulomb_energy(style, probe) : 0;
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
    for (int i = 0; style->coulomb == COULOMB_DSF && i < atoms->count; i++)
        sum.tally[ENERGY_COULOMB] += (dsf_shift(style->g_ewald, 0) - M_2_SQRTPI * style->g_ewald) /
                                     2 * pow(sum.charge[i], 2);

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
            if (type_count <= 4 &&
                style_traits((PairStyle)(style - cases)).loops != LOOPS_FEW_TYPES)
                continue; /* it has one loop for any number of types */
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

TEST(forces_stay_precise_where_a_cluster_holds_atoms_far_apart) {
    RandomBoxShape shape = {.dimension = 3, .type_count = 2, .sites = {{5, 4, 5}}, .spacing = 900};
    RandomBox *box = random_box_new(shape, HOST, PRECISION_MIXED);
    vec3 *position = array_modify(&box->simulation.system.atoms.position, HOST);
    for (int i = 1; i < box->simulation.system.atoms.count; i += 2)
        position[i] = vec3_add(position[i - 1], vec3_of(0.7, 0.5, 0.3 + 0.003 * i));
    set_style(box, &cases[STYLE_ID(lj, LONG)]);
    check_loop(box, &cases[STYLE_ID(lj, LONG)], LIST_TILES);
    random_box_free(box);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_TARGETS(forces_are_the_gradient_of_the_brute_force_energy),
        cmocka_unit_test(forces_stay_precise_where_a_cluster_holds_atoms_far_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
