/* duomd as a library: simulations that a program drives with the commands of the input language.
 *
 * A function that can fail returns false or NULL, and duomd_last_error says why. Every function
 * that takes an instance is collective: all ranks of its communicator call it with the same
 * arguments, and all get the same result. A process may hold several instances, but only one thread
 * may call into the library.
 *
 * The library installs no signal handler and does not exit, with one exception: when memory runs
 * out or the GPU faults, it prints the reason and aborts. */
#ifndef DUOMD_H
#define DUOMD_H

#include <mpi.h>
#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef struct Duomd Duomd;

/* Opens an empty simulation on the ranks of `communicator`, which it duplicates. MPI must have been
 * started with MPI_THREAD_FUNNELED or more.
 *
 * `options` are those of the program, as in "--mode cpu -var n 20 -screen none", or NULL. There is
 * no log file without -log. -in and the options of batch jobs are refused. */
Duomd *duomd_open(MPI_Comm communicator, const char *options);
/* Completes the output files and frees the instance, even if it fails. Call it before MPI_Finalize.
 * It takes NULL too. */
bool duomd_close(Duomd *duomd);

/* Runs one command. After a command that was refused, the instance can be used as before. After a
 * run that failed half way, `clear` it or close it. */
bool duomd_run_command(Duomd *duomd, const char *command);
/* Runs the commands of a file, or of standard input if `path` is NULL, up to the end, the first
 * error or `quit`. A `quit` with a status other than 0 counts as an error. */
bool duomd_run_file(Duomd *duomd, const char *path);

/* A keyword of thermo_style, such as "temp", "pe" or "atoms". Energies and pressures are those of
 * the latest run's last step; "run 0" brings them up to date. */
bool duomd_thermo(Duomd *duomd, const char *keyword, double *value);
/* An equal-style variable, or another whose text is a number. Computes and fixes are read through
 * one. */
bool duomd_variable(Duomd *duomd, const char *name, double *value);

/* Fills `values`, on every rank, with a row for each atom in the order of rising IDs. `columns` are
 * named as in `dump custom`, such as "id x y z c_stress[1] v_speed". `count` is the length of
 * `values`, which must be the atoms times the columns. */
bool duomd_gather(Duomd *duomd, const char *columns, double *values, size_t count);
/* The reverse, for the columns x y z vx vy vz q type mol ix iy iz. As after `set`, atoms are
 * wrapped into the box when the next run starts. If a value is refused, nothing is changed. */
bool duomd_scatter(Duomd *duomd, const char *columns, const double *values, size_t count);

/* Why the latest call failed. The text is the library's, and lasts until the next call. */
const char *duomd_last_error(void);
/* As in "0.1.0". */
const char *duomd_version(void);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
