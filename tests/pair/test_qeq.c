/* Charge equilibration against a dense solve, and what it does when it cannot get there. */
#include "base/memory.h"
#include "support/interpreter.h"
#include "support/nonbonded_rig.h"
#include "support/target.h"

enum { MOST_ATOMS = 128, SOME_ATOMS = 2, TYPE_COUNT = 6 };
static const double TAPER_END = 6.5;
/* Float sums of 20 eV are good to a few microvolts, and the softest mode has a few eV. */
static const double FLOAT_ERROR = 3e-6;

/* H q - mu = -chi and sum of q = 0, with the right-hand side as the last column. */
typedef struct {
    const ReaxType *types;
    const int *type;
    double rows[MOST_ATOMS + 1][MOST_ATOMS + 2];
} Dense;

static void add_element(void *context, int i, int j, vec3 apart) {
    Dense *dense = context;
    double gammas = dense->types[dense->type[i] - 1].gamma * dense->types[dense->type[j] - 1].gamma;
    double r = vec3_norm(apart);
    dense->rows[i][j] += 14.4 * plain_taper(r, 0, TAPER_END) / cbrt(r * r * r + pow(gammas, -1.5));
}

/* Gauss and Jordan's method. The answers end up in the last column. */
static void eliminate(Dense *dense, int size) {
    for (int k = 0; k < size; k++) {
        double *pivot = dense->rows[k];
        for (int column = size; column >= k; column--)
            pivot[column] /= pivot[k];
        for (int row = 0; row < size; row++)
            for (int column = size; row != k && column >= k; column--)
                dense->rows[row][column] -= dense->rows[row][k] * pivot[column];
    }
}

/* The largest error in the charges. An atom outside the group must have the charge `fixed`. */
static double charge_error(NonbondedRig *rig, GroupMask group, double fixed) {
    Atoms *atoms = &rig->system->atoms;
    const GroupMask *groups = array_read(&atoms->groups, HOST);
    const double *charge = array_read(&atoms->charge, HOST);
    int n = atoms->count;
    Dense *dense = NEW(Dense);
    dense->types = rig->model.types;
    dense->type = array_read(&atoms->type, HOST);
    visit_all_pairs(rig->system, TAPER_END, add_element, dense);
    for (int i = 0; i < n; i++) {
        const ReaxType *type = &dense->types[dense->type[i] - 1];
        bool is_member = groups[i] & group;
        for (int j = 0; j < n && !is_member; j++)
            dense->rows[i][j] = dense->rows[j][i] = 0;
        dense->rows[i][i] += is_member ? 2 * type->eta : 1;
        dense->rows[i][n] = dense->rows[n][i] = is_member;
        dense->rows[i][n + 1] = is_member ? -type->chi : fixed;
    }
    eliminate(dense, n + 1);
    double error = 0;
    for (int i = 0; i < n; i++)
        if (!(fabs(charge[i] - dense->rows[i][n + 1]) <= error))
            error = fabs(charge[i] - dense->rows[i][n + 1]);
    free(dense);
    return error;
}

static NonbondedRig *rig_with_fix(Side side, Precision precision, GroupMask group,
                                  const char *line) {
    NonbondedRig *rig = nonbonded_rig_new(TYPE_COUNT, side, precision);
    assert_true(nonbonded_rig_fix(rig, group, line));
    return rig;
}

static bool solve_once(NonbondedRig *rig) {
    return nonbonded_rig_start(rig) && nonbonded_rig_compute(rig, 0, TALLY_FORCES);
}

static void shake(NonbondedRig *rig) {
    vec3 *position = array_modify(&rig->system->atoms.position, HOST);
    for (int i = 0; i < rig->system->atoms.count; i++)
        position[i] = vec3_add_scaled(position[i], 0.02, vec3_of(sin(i), cos(2 * i), sin(3 * i)));
}

TEST_ON_TARGETS(charges_are_those_of_a_dense_solve_as_atoms_move) {
    for (Precision precision = PRECISION_MIXED; precision <= PRECISION_DOUBLE; precision++) {
        NonbondedRig *rig =
            rig_with_fix(side, precision, GROUP_ALL, "qeq/reaxff 1 0 6.5 1e-12 reaxff");
        assert_true(nonbonded_rig_start(rig));
        for (int step = 0; step <= HISTORY_LENGTH; step++) {
            assert_true(nonbonded_rig_compute(rig, step, TALLY_FORCES));
            assert_near(charge_error(rig, GROUP_ALL, 0), 0,
                        precision == PRECISION_MIXED ? FLOAT_ERROR : 1e-10);
            shake(rig);
        }
        nonbonded_rig_free(rig);
    }
}

TEST_ON_TARGETS(atoms_outside_the_group_keep_their_charges_and_exert_no_field) {
    NonbondedRig *rig =
        rig_with_fix(side, PRECISION_DOUBLE, SOME_ATOMS, "qeq/reax 1 0 6.5 1e-12 reax/c dual");
    Atoms *atoms = &rig->system->atoms;
    for (int i = 0; i < atoms->count; i++) {
        ((GroupMask *)array_modify(&atoms->groups, HOST))[i] |= i % 3 ? SOME_ATOMS : 0;
        ((double *)array_modify(&atoms->charge, HOST))[i] = 0.3;
    }
    assert_true(solve_once(rig));
    assert_near(charge_error(rig, SOME_ATOMS, 0.3), 0, 1e-10);
    nonbonded_rig_free(rig);
}

TEST_ON_TARGETS(charges_change_only_on_multiples_of_the_interval) {
    NonbondedRig *rig =
        rig_with_fix(side, PRECISION_DOUBLE, GROUP_ALL, "qeq/reaxff 3 0 6.5 1e-12 reaxff");
    assert_true(solve_once(rig));
    shake(rig);
    assert_true(nonbonded_rig_compute(rig, 2, TALLY_FORCES));
    assert_true(charge_error(rig, GROUP_ALL, 0) > 1e-4);
    assert_true(nonbonded_rig_compute(rig, 3, TALLY_FORCES));
    assert_near(charge_error(rig, GROUP_ALL, 0), 0, 1e-10);
    nonbonded_rig_free(rig);
}

/* How many warnings two solves give, which must end with the right charges. */
static int count_warnings(Side side, const char *line) {
    NonbondedRig *rig = rig_with_fix(side, PRECISION_DOUBLE, GROUP_ALL, line);
    char *printed = NULL;
    size_t size = 0;
    rig->box->log.screen = open_memstream(&printed, &size);
    assert_true(solve_once(rig));
    shake(rig);
    assert_true(nonbonded_rig_compute(rig, 1, TALLY_FORCES));
    assert_near(charge_error(rig, GROUP_ALL, 0), 0, 1e-8);
    assert_true(rig->box->simulation.fixes->methods->scalar(rig->box->simulation.fixes, NULL) > 2);
    fclose(rig->box->log.screen);
    int count = 0;
    for (const char *at = strstr(printed, "WARNING"); at; at = strstr(at + 1, "WARNING"))
        count++;
    free(printed);
    nonbonded_rig_free(rig);
    return count;
}

TEST_ON_TARGETS(a_solve_that_runs_out_of_iterations_is_retried_and_warns_once) {
    assert_int_equal(count_warnings(side, "qeq/reaxff 1 0 6.5 1e-10 reaxff maxiter 2"), 1);
    assert_int_equal(count_warnings(side, "qeq/reaxff 1 0 6.5 1e-10 reaxff maxiter 2 nowarn"), 0);
}

/* The diagonal alone needs 33 iterations. */
TEST_ON_TARGETS(the_preconditioner_makes_a_cold_start_short) {
    assert_int_equal(count_warnings(side, "qeq/reaxff 1 0 6.5 1e-10 reaxff maxiter 25"), 0);
}

TEST_ON_TARGETS(an_energy_without_a_minimum_stops_the_run) {
    NonbondedRig *rig =
        rig_with_fix(side, PRECISION_MIXED, GROUP_ALL, "qeq/reaxff 1 0 6.5 1e-6 reaxff");
    for (int type = 0; type < TYPE_COUNT; type++)
        rig->model.types[type].eta = 1;
    assert_refused(solve_once(rig), "no minimum");
    assert_non_null(strstr(error_message(), "the residual is"));
    nonbonded_rig_free(rig);
}

TEST_ON_TARGETS(a_residual_that_is_not_a_number_stops_the_run) {
    NonbondedRig *rig =
        rig_with_fix(side, PRECISION_MIXED, GROUP_ALL, "qeq/reaxff 1 0 6.5 1e-6 reaxff");
    vec3 *position = array_modify(&rig->system->atoms.position, HOST);
    position[1] = position[0];
    assert_refused(solve_once(rig), "same place");
    nonbonded_rig_free(rig);
}

TEST(a_parameter_file_gives_the_hardness_itself) {
    NonbondedRig *rig =
        rig_with_fix(HOST, PRECISION_DOUBLE, GROUP_ALL, "qeq/reaxff 1 0 6.5 1e-12 saved");
    write_file(
        "saved",
        "\xef\xbb\xbf# type chi eta gamma\r\n\r\n6\t5 16 1\r\n1 6 16 1 # first\r\n2 7 16 1\r\n"
        "3 8 16 1\r\n4 9 16 1\r\n5 10 16 1");
    assert_true(solve_once(rig));
    for (int type = 0; type < TYPE_COUNT; type++)
        rig->model.types[type] =
            (ReaxType){.chi = 5 + (type + 1) % TYPE_COUNT, .eta = 8, .gamma = 1};
    assert_near(charge_error(rig, GROUP_ALL, 0), 0, 1e-10);
    nonbonded_rig_free(rig);
}

TEST(faults_in_a_parameter_file_are_named) {
    static const char *const faults[][2] = {
        {"1 5 14 1\n2 x 14 1\n", "faulty:2"},
        {"1 5 14 1\n1 5 14 1\n", "type 1 already"},
        {"1 5 14\n", "gamma"},
        {"1 5 14 1\n", "no row for atom type 2"},
        {"1 5 0 1\n2 5 9 1\n3 5 9 1\n4 5 9 1\n5 5 9 1\n6 5 9 1\n", "no eta"}};
    for (int k = 0; k < COUNT_OF(faults); k++) {
        NonbondedRig *rig =
            rig_with_fix(HOST, PRECISION_MIXED, GROUP_ALL, "qeq/reaxff 1 0 6.5 1e-6 faulty");
        write_file("faulty", faults[k][0]);
        assert_refused(solve_once(rig), faults[k][1]);
        nonbonded_rig_free(rig);
    }
}

TEST(bad_settings_and_an_empty_group_are_refused) {
    NonbondedRig *rig =
        rig_with_fix(HOST, PRECISION_MIXED, SOME_ATOMS, "qeq/reaxff 1 0 6.5 1e-6 reaxff");
    assert_refused(nonbonded_rig_fix(rig, GROUP_ALL, "qeq/reaxff 0 0 10 1e-6 reaxff"), "Nevery");
    assert_refused(nonbonded_rig_fix(rig, GROUP_ALL, "qeq/reaxff 1 10 8 1e-6 reaxff"),
                   "below the upper");
    assert_refused(nonbonded_rig_fix(rig, GROUP_ALL, "qeq/reaxff 1 0 10 1e-6 reaxff maxitre 5"),
                   "maxiter");
    assert_refused(solve_once(rig), "has no atoms");
    nonbonded_rig_free(rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_TARGETS(charges_are_those_of_a_dense_solve_as_atoms_move),
        ON_TARGETS(atoms_outside_the_group_keep_their_charges_and_exert_no_field),
        ON_TARGETS(charges_change_only_on_multiples_of_the_interval),
        ON_TARGETS(a_solve_that_runs_out_of_iterations_is_retried_and_warns_once),
        ON_TARGETS(the_preconditioner_makes_a_cold_start_short),
        ON_TARGETS(an_energy_without_a_minimum_stops_the_run),
        ON_TARGETS(a_residual_that_is_not_a_number_stops_the_run),
        cmocka_unit_test(a_parameter_file_gives_the_hardness_itself),
        cmocka_unit_test(faults_in_a_parameter_file_are_named),
        cmocka_unit_test(bad_settings_and_an_empty_group_are_refused),
    };
    return cmocka_run_group_tests(tests, interpreter_start, interpreter_finish);
}
