#include "measure/program_runner.h"

#include "base/formula_operations.h"
#include "measure/program_runner_kernels.h"

#include <string.h>

_Static_assert(sizeof(RunProgramArgs) < 4000, "a kernel's arguments are limited to 4 kB");

void program_runner_init(ProgramRunner *runner) {
    *runner = (ProgramRunner){.steps = ARRAY_OF(ProgramStep, "formula steps"),
                              .inputs = ARRAY_OF(AtomReader, "formula inputs")};
    for (int side = 0; side < SIDE_COUNT; side++)
        runner->faults[side] = ARRAY_OF(ProgramFault, "formula fault");
}

void program_runner_release(ProgramRunner *runner) {
    array_release(&runner->steps);
    array_release(&runner->inputs);
    for (int side = 0; side < SIDE_COUNT; side++)
        array_release(&runner->faults[side]);
}

static ProgramFault *fault_record(ProgramRunner *runner, Side side) {
    Array *fault = &runner->faults[side];
    if (fault->count > 0)
        return array_modify(fault, side);
    array_reset(fault, 1);
    return array_zero(fault, side);
}

static void *make_room(Array *array, int count) {
    array_reset(array, (size_t)count);
    return array_overwrite(array, HOST);
}

static void pack_steps(ProgramRunner *runner, const ProgramRun *run, RunProgramArgs *arguments) {
    int count = run->program->count;
    bool carried = count <= CARRIED_STEPS;
    memcpy(carried ? arguments->carried_steps : make_room(&runner->steps, count),
           run->program->steps, (size_t)count * sizeof(ProgramStep));
    arguments->steps = carried ? NULL : array_read(&runner->steps, run->side);
    arguments->step_count = count;
}

static void pack_inputs(ProgramRunner *runner, const ProgramRun *run, RunProgramArgs *arguments) {
    bool carried = run->input_count <= CARRIED_INPUTS;
    AtomReader *readers =
        carried ? arguments->carried_inputs : make_room(&runner->inputs, run->input_count);
    for (int k = 0; k < run->input_count; k++)
        readers[k] = atom_property_reader(&run->inputs[k], run->system, 0, run->side);
    arguments->inputs = carried ? NULL : array_read(&runner->inputs, run->side);
}

void program_run(ProgramRunner *runner, const ProgramRun *run, double *values) {
    Atoms *atoms = &run->system->atoms;
    RunProgramArgs arguments = {
        .clock = run->clock, .first_draw = runner->draws, .fault = fault_record(runner, run->side)};
    arguments.values = values;
    if (run->group) {
        arguments.members = members_of(atoms, run->group, run->side);
        arguments.id = array_read(&atoms->id, run->side);
    }
    pack_steps(runner, run, &arguments);
    pack_inputs(runner, run, &arguments);
    runner->draws += run->program->count;
    run_formula_program_launch(run->side, run->count, &arguments);
}

bool program_check(ProgramRunner *runner, Side side, ProgramFailure *failure) {
    double report[PROGRAM_FAULT_SIZE];
    take_program_fault_launch(side, 1, &(TakeProgramFaultArgs){fault_record(runner, side)},
                              kernel_mailbox(side));
    kernel_collect(side, report, PROGRAM_FAULT_SIZE);
    *failure = (ProgramFailure){(int64_t)report[FAULT_ITEM], (int)report[FAULT_ORIGIN]};
    return failure->item == 0 ||
           formula_fail_with_code((OperationCode)report[FAULT_CODE], &report[FAULT_OPERANDS]);
}
