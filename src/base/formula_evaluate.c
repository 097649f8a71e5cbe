/* Works out what is a plain number in a formula, and leaves the rest to the scope's program. */
#include "base/formula_instructions.h"

#include "base/memory.h"

static double draw_uniform(void *generator) {
    return ranmar_uniform(generator);
}

static double draw(FormulaRandom *random, OperationCode code, int seed) {
    if (random->draws++ == 0)
        random->generator = ranmar_start(seed);
    return code == OP_RANDOM ? ranmar_uniform(&random->generator)
                             : polar_gaussian(&random->polar, draw_uniform, &random->generator);
}

static bool check_seed(const Operation *operation, Operand seed) {
    return (!seed.slot && seed.number >= 1 && seed.number <= LARGEST_RANMAR_SEED) ||
           FAIL("the seed of %s() must be one number from 1 to %d", operation->name,
                LARGEST_RANMAR_SEED);
}

static bool reads_clock(const Operation *operation) {
    OperationCode code = operation->code;
    return operation->next_step || code == OP_RAMP || code == OP_VDISPLACE || code == OP_SWIGGLE ||
           code == OP_CWIGGLE;
}

/* The result takes the place of the first operand. */
static bool apply(const FormulaScope *scope, const Operation *operation, Operand *operands) {
    OperationCode code = operation->code;
    bool draws = code == OP_RANDOM || code == OP_NORMAL, varies = draws && scope->program;
    double x[MOST_OPERANDS] = {0};
    if (scope->is_timeless && (draws || reads_clock(operation)))
        return FAIL("%s() has no value ahead of time", operation->name);
    TRY(!draws || check_seed(operation, operands[2]));
    for (int k = 0; k < operation->operand_count; k++) {
        x[k] = operands[k].number;
        varies |= operands[k].slot > 0;
    }
    if (varies && operation->next_step)
        return FAIL("%s() takes single numbers, not vectors or per-atom values", operation->name);
    if (varies)
        return program_append(scope->program, code, operands, operation->operand_count, operands);
    double z = draws ? draw(scope->random, code, (int)x[2]) : x[2];
    operands->number = operation->next_step ? operation->next_step(x, scope->clock.step)
                                            : formula_compute(code, x[0], x[1], z, &scope->clock);
    return !isnan(operands->number) || formula_fail_outside_domain(operation, x);
}

typedef struct {
    const FormulaScope *scope;
    Operand *top; /* of the stack of values */
    /* For each open ternary(): the program's jump that lacks its target, or NO_JUMP if all items
     * take the same branch. */
    int *jump;
    int next; /* instruction */
} Machine;

enum { NO_JUMP = -1 };

static bool begin_if(Machine *machine, int second_branch) {
    Program *program = machine->scope->program;
    Operand condition = *machine->top--;
    *++machine->jump = condition.slot ? program->count : NO_JUMP;
    if (condition.slot)
        return program_append(program, OP_JUMP_IF_ZERO, &condition, 1, NULL);
    if (condition.number == 0)
        machine->next = second_branch;
    return true;
}

/* Both branches leave their value in the same slot. */
static bool begin_else(Machine *machine, int end) {
    Program *program = machine->scope->program;
    if (*machine->jump == NO_JUMP) {
        machine->next = end;
        return true;
    }
    Operand value = *machine->top--;
    TRY(program_append(program, OP_COPY, &value, 1, &value));
    TRY(program_append(program, OP_JUMP, &value, 1, NULL));
    program->steps[*machine->jump].target = program->count;
    *machine->jump = program->count - 1;
    return true;
}

static bool end_if(Machine *machine) {
    Program *program = machine->scope->program;
    int jump = *machine->jump--;
    if (jump == NO_JUMP)
        return true;
    TRY(program_append(program, OP_COPY, machine->top, 1, machine->top));
    program->steps[jump].target = program->count;
    return true;
}

static bool execute(Machine *machine, const Instruction *instruction) {
    const FormulaScope *scope = machine->scope;
    switch (instruction->kind) {
    case PUSH_NUMBER:
        *++machine->top = (Operand){.number = instruction->number};
        return true;
    case PUSH_TERM:
        *++machine->top = (Operand){0};
        return scope->value_of(scope->context, &instruction->term, machine->top);
    case APPLY:
        machine->top -= instruction->operation->operand_count - 1;
        return apply(scope, instruction->operation, machine->top);
    case BEGIN_IF:
        return begin_if(machine, instruction->target);
    case BEGIN_ELSE:
        return begin_else(machine, instruction->target);
    default:
        return end_if(machine);
    }
}

bool formula_evaluate(const Formula *formula, const FormulaScope *scope, Operand *value) {
    Operand *stack = memory_zeroed((size_t)formula->count + 1, sizeof *stack);
    int jumps[DEEPEST_FORMULA + 1] = {0};
    Machine machine = {.scope = scope, .top = stack, .jump = jumps};
    bool ok = true;
    while (ok && machine.next < formula->count)
        ok = execute(&machine, &formula->instructions[machine.next++]);
    *value = stack[1];
    value->number += 0.0; /* as in LAMMPS, no result is -0 */
    free(stack);
    return ok && (value->slot || isfinite(value->number) ||
                  formula_fail_with_code(OP_COPY, &value->number));
}
