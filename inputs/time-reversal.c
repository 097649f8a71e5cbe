/* duomd as a library. A crystal melts in one instance. A second gets the liquid with its velocities
 * reversed, and finds its way back to the crystal. 500 atoms, under a second.
 *
 * Expect the atoms to stray by up to about 1.6 from their sites, and to return to within 1e-9.
 *
 *     cc time-reversal.c $(pkg-config --cflags --libs duomd) -lm -o time-reversal
 *     mpiexec -n 2 ./time-reversal
 */
#include <duomd.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static void require(bool succeeded) {
    if (succeeded)
        return;
    fprintf(stderr, "ERROR: %s\n", duomd_last_error());
    MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
}

static Duomd *open_crystal(void) {
    static const char *const commands[] = {"lattice fcc 0.8442",
                                           "region cell block 0 5 0 5 0 5",
                                           "create_box 1 cell",
                                           "create_atoms 1 box",
                                           "mass 1 1.0",
                                           "pair_style lj/cut 2.5",
                                           "pair_coeff 1 1 1.0 1.0",
                                           "fix move all nve",
                                           NULL};
    Duomd *duomd = duomd_open(MPI_COMM_WORLD, "--precision double -screen none");
    require(duomd != NULL);
    for (const char *const *command = commands; *command; command++)
        require(duomd_run_command(duomd, *command));
    return duomd;
}

/* The caller frees them. */
static double *gather(Duomd *duomd, const char *columns, size_t count) {
    double *values = malloc(count * sizeof *values);
    require(duomd_gather(duomd, columns, values, count));
    return values;
}

static double largest_offset(Duomd *duomd, const double *sites, size_t count) {
    double *position = gather(duomd, "xu yu zu", count), largest = 0;
    for (size_t k = 0; k < count; k++)
        largest = fmax(largest, fabs(position[k] - sites[k]));
    free(position);
    return largest;
}

static void copy_reversed(Duomd *from, Duomd *to, size_t count) {
    double *position = gather(from, "xu yu zu", count), *velocity = gather(from, "vx vy vz", count);
    for (size_t k = 0; k < count; k++)
        velocity[k] = -velocity[k];
    require(duomd_scatter(to, "x y z", position, count));
    require(duomd_scatter(to, "vx vy vz", velocity, count));
    free(velocity);
    free(position);
}

int main(int argc, char **argv) {
    int provided = 0, rank = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

    Duomd *forward = open_crystal(), *backward = open_crystal();
    double atoms = 0;
    require(duomd_thermo(forward, "atoms", &atoms));
    size_t count = 3 * (size_t)atoms;
    double *sites = gather(forward, "x y z", count);

    require(duomd_run_command(forward, "velocity all create 3.0 3141"));
    require(duomd_run_command(forward, "run 200"));
    copy_reversed(forward, backward, count);
    require(duomd_run_command(backward, "run 200"));

    double strayed = largest_offset(forward, sites, count);
    double left = largest_offset(backward, sites, count);
    if (rank == 0)
        printf("The atoms strayed by up to %.2f, and returned to within %.0e\n", strayed, left);

    free(sites);
    require(duomd_close(backward) && duomd_close(forward));
    MPI_Finalize();
    return left < 1e-9 ? EXIT_SUCCESS : EXIT_FAILURE;
}
