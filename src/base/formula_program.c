#include "base/formula_program.h"

#include "base/memory.h"

bool program_append(Program *program, OperationCode code, const Operand *operands, int count,
                    Operand *result) {
    if (program->count == MOST_PROGRAM_STEPS)
        return FAIL("the formula takes more than %d operations for each value", MOST_PROGRAM_STEPS);
    if (program->count == program->capacity) {
        program->capacity = 2 * program->capacity + MOST_PROGRAM_SLOTS;
        program->steps =
            memory_resize(program->steps, (size_t)program->capacity, sizeof *program->steps);
    }
    ProgramStep *step = &program->steps[program->count++];
    *step = (ProgramStep){.code = (uint8_t)code, .origin = program->origin};
    for (int k = 0; k < count; k++) {
        step->number[k] = operands[k].number;
        step->slot[k] = (uint8_t)operands[k].slot;
        program->depth -= operands[k].slot > 0;
    }
    if (!result)
        return true;
    if (program->depth == MOST_PROGRAM_SLOTS)
        return FAIL("the formula holds more than %d per-atom or vector values at once",
                    MOST_PROGRAM_SLOTS);
    step->result = (uint8_t)++program->depth;
    *result = (Operand){.slot = step->result};
    return true;
}

bool program_load(Program *program, int input, Operand *result) {
    TRY(program_append(program, OP_LOAD, NULL, 0, result));
    program->steps[program->count - 1].target = input;
    return true;
}
