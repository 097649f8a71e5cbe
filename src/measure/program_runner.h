/* Runs the program of a formula (base/formula_program.h) over the atoms or over a vector. */
#pragma once

#include "base/formula_program.h"
#include "measure/atom_properties.h"

/* Private. */
typedef struct {
    Array steps, inputs; /* of a program too large for a kernel's arguments */
    Array faults[SIDE_COUNT];
    int64_t draws;
} ProgramRunner;

typedef struct {
    const Program *program; /* has at least one step */
    const AtomProperty *inputs;
    int input_count;
    FormulaClock clock;
    System *system;
    Side side;
    GroupMask group; /* of the atoms to run over; 0 for the items of a vector */
    int count;
} ProgramRun;

/* An operation that had no value. */
typedef struct {
    int64_t item; /* an atom's id, or a place in a vector; from 1 */
    int origin;
} ProgramFailure;

void program_runner_init(ProgramRunner *runner);
void program_runner_release(ProgramRunner *runner);

/* Sets `values`, which lie on the run's side, and does not wait for them. */
void program_run(ProgramRunner *runner, const ProgramRun *run, double *values);
/* Waits, and fails with the reason if a run on this rank and side has failed since the last call.
 */
bool program_check(ProgramRunner *runner, Side side, ProgramFailure *failure);
