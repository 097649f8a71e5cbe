/* The public interface. It runs on any number of ranks. */
#include "support/check.h"

#include <duomd.h>
#include <omp.h>
#include <stdio.h>

enum { ATOMS = 108 };

static void run(Duomd *duomd, const char *command) {
    if (!duomd_run_command(duomd, command))
        fail_msg("%s: %s", command, duomd_last_error());
}

static double thermo(Duomd *duomd, const char *keyword) {
    double value = NAN;
    if (!duomd_thermo(duomd, keyword, &value))
        fail_msg("%s: %s", keyword, duomd_last_error());
    return value;
}

static Duomd *open_melt(MPI_Comm communicator, double temperature) {
    char options[128];
    snprintf(options, sizeof options, "--mode cpu --precision double -screen none -var T %g",
             temperature);
    Duomd *duomd = duomd_open(communicator, options);
    assert_non_null(duomd);
    run(duomd, "lattice fcc 0.8442");
    run(duomd, "region cell block 0 3 0 3 0 3");
    run(duomd, "create_box 2 cell");
    run(duomd, "create_atoms 1 box");
    run(duomd, "mass * 1.0");
    run(duomd, "pair_style lj/cut 2.5");
    run(duomd, "pair_coeff * * 1.0 1.0");
    run(duomd, "velocity all create $T 3141 # a comment\n");
    run(duomd, "fix move all nve");
    return duomd;
}

static int world_rank(void) {
    int rank = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    return rank;
}

TEST(thermo_values_and_variables_are_read) {
    Duomd *duomd = open_melt(MPI_COMM_WORLD, 2);
    double value = 0;
    assert_refused(duomd_thermo(duomd, "pe", &value), "run 0");
    run(duomd, "run 0");
    assert_near(thermo(duomd, "atoms"), ATOMS, 0);
    assert_near(thermo(duomd, "pe"), -6.7733681, 1e-7); /* as LAMMPS prints for this lattice */
    run(duomd, "variable twice equal 2*c_thermo_temp");
    assert_true(duomd_variable(duomd, "twice", &value));
    assert_near(value, 4, 1e-12);
    assert_refused(duomd_thermo(duomd, "tmep", &value), "tmep");
    assert_refused(duomd_variable(duomd, "thrice", &value), "thrice");
    assert_true(duomd_close(duomd));
}

TEST(instances_that_take_turns_do_not_disturb_each_other) {
    Duomd *alone = open_melt(MPI_COMM_WORLD, 2);
    for (int turn = 0; turn < 3; turn++)
        run(alone, "run 20");
    double energy = thermo(alone, "pe");
    assert_true(duomd_close(alone));

    Duomd *first = open_melt(MPI_COMM_WORLD, 2);
    Duomd *second = open_melt(MPI_COMM_SELF, 3 + world_rank());
    for (int turn = 0; turn < 3; turn++) {
        run(first, "run 20");
        run(second, "run 30");
    }
    assert_near(thermo(first, "pe"), energy, 0);
    assert_true(duomd_close(first));
    run(second, "run 10");
    assert_near(thermo(second, "step"), 100, 0);
    assert_true(duomd_close(second));
}

TEST(rows_follow_the_ids_whatever_their_gaps) {
    enum { ID, X, TWICE_X, ENERGY, COLUMNS, LEFT = ATOMS - 3 };
    double table[LEFT][COLUMNS], energy = 0;
    Duomd *duomd = open_melt(MPI_COMM_WORLD, 2);
    run(duomd, "group gone id 2 3 4");
    run(duomd, "delete_atoms group gone compress no");
    run(duomd, "variable twice_x atom 2*x");
    run(duomd, "compute energy all pe/atom");
    run(duomd, "run 20");
    assert_true(duomd_gather(duomd, "id x v_twice_x c_energy", *table, (size_t)LEFT * COLUMNS));
    for (int row = 0; row < LEFT; row++) {
        assert_near(table[row][ID], row == 0 ? 1 : row + 4, 0);
        assert_near(table[row][TWICE_X], 2 * table[row][X], 0);
        energy += table[row][ENERGY];
    }
    assert_near(energy / LEFT, thermo(duomd, "pe"), 1e-12);
    assert_true(duomd_close(duomd));
}

TEST(a_scattered_state_goes_on_as_its_source_does) {
    enum { COUNT = 6 * ATOMS };
    double table[COUNT], energy = 0;
    Duomd *source = open_melt(MPI_COMM_SELF, 2), *copy = open_melt(MPI_COMM_WORLD, 1);
    run(source, "run 50");
    run(copy, "run 10");
    assert_true(duomd_gather(source, "xu yu zu vx vy vz", table, COUNT));
    assert_true(duomd_scatter(copy, "x y z vx vy vz", table, COUNT));
    assert_refused(duomd_thermo(copy, "pe", &energy), "run 0");
    run(source, "run 20");
    run(copy, "run 20 pre no");
    assert_near(thermo(copy, "pe"), thermo(source, "pe"), 1e-10);
    assert_true(duomd_close(source) && duomd_close(copy));
}

TEST(a_refused_table_changes_nothing) {
    enum { COUNT = 2 * ATOMS };
    double table[COUNT];
    Duomd *duomd = open_melt(MPI_COMM_WORLD, 2);
    for (int k = 0; k < COUNT; k++)
        table[k] = k == COUNT - 1 ? 3 : 1;
    assert_refused(duomd_scatter(duomd, "vx type", table, COUNT), "atom type 3");
    assert_refused(duomd_scatter(duomd, "vx q", table, COUNT), "no charge");
    assert_refused(duomd_scatter(duomd, "vx fx", table, COUNT), "'fx'");
    assert_refused(duomd_scatter(duomd, "vx", table, COUNT), "make 108 values, not 216");
    table[1] = NAN;
    assert_refused(duomd_scatter(duomd, "vx vy", table, COUNT), "'vy' holds nan");
    assert_near(thermo(duomd, "temp"), 2, 1e-12);
    assert_refused(duomd_gather(duomd, "x speed", table, COUNT), "speed");
    assert_refused(duomd_gather(duomd, "", table, 0), "no column");
    assert_true(duomd_close(duomd));
}

TEST(an_instance_outlives_its_errors) {
    Duomd *duomd = open_melt(MPI_COMM_WORLD, 2);
    assert_refused(duomd_run_command(duomd, "rnu 10"), "did you mean 'run'");
    assert_refused(duomd_run_command(duomd, "# first\nrun 10"), "one line");
    assert_refused(duomd_run_command(duomd, "jump SELF"), "within a script");
    assert_refused(duomd_run_command(duomd, "quit 3"), "status 3");
    assert_refused(duomd_run_command(duomd, NULL), "NULL");
    assert_refused(duomd_run_file(duomd, "no-such.in"), "no-such.in");
    run(duomd, "run 10");
    assert_near(thermo(duomd, "step"), 10, 0);
    run(duomd, "clear");
    assert_refused(duomd_gather(duomd, "x", &(double){0}, 0), "create_box");
    assert_true(duomd_close(duomd));
}

TEST(a_file_runs_up_to_quit_and_leaves_the_threads_as_they_were) {
    char path[64];
    int threads = omp_get_max_threads(), ranks = 0;
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    snprintf(path, sizeof path, "library-%d-of-%d.in", world_rank(), ranks);
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs("run 5\nquit\nrun 100\n", file);
    fclose(file);
    Duomd *duomd = open_melt(MPI_COMM_SELF, 2);
    assert_true(duomd_run_file(duomd, path) && duomd_run_file(duomd, path));
    assert_near(thermo(duomd, "step"), 10, 0);
    assert_int_equal(omp_get_max_threads(), threads);
    assert_true(duomd_close(duomd));
    remove(path);
}

TEST(what_belongs_to_the_program_is_refused) {
    assert_refused(duomd_open(MPI_COMM_WORLD, "-in melt.in"), "duomd_run_file");
    assert_refused(duomd_open(MPI_COMM_WORLD, "--checkpoint job.ck"), "the program alone");
    assert_refused(duomd_open(MPI_COMM_WORLD, "--mode fast"), "'fast'");
    assert_refused(duomd_open(MPI_COMM_WORLD, "-log no/such/folder"), "cannot open");
    assert_refused(duomd_open(MPI_COMM_NULL, NULL), "MPI_COMM_NULL");
    assert_refused(duomd_run_command(NULL, "run 0"), "NULL");
    assert_true(duomd_close(NULL));
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(thermo_values_and_variables_are_read),
        cmocka_unit_test(instances_that_take_turns_do_not_disturb_each_other),
        cmocka_unit_test(rows_follow_the_ids_whatever_their_gaps),
        cmocka_unit_test(a_scattered_state_goes_on_as_its_source_does),
        cmocka_unit_test(a_refused_table_changes_nothing),
        cmocka_unit_test(an_instance_outlives_its_errors),
        cmocka_unit_test(a_file_runs_up_to_quit_and_leaves_the_threads_as_they_were),
        cmocka_unit_test(what_belongs_to_the_program_is_refused),
    };
    bool needs_mpi = !duomd_open(MPI_COMM_WORLD, NULL) && strstr(duomd_last_error(), "MPI_Init");
    int provided = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    MPI_Finalize();
    return failures + !needs_mpi;
}
