/* The interpreter of a formula's program, for one atom or one item of a vector. */
#pragma once

#include "accel/atomic.h"
#include "accel/kernel.h"
#include "base/formula_program.h"
#include "base/philox.h"
#include "measure/atom_properties.h"
#include "system/members.h"

/* So much of a program fits into a kernel's arguments, where it costs no copy. */
enum { CARRIED_STEPS = 56, CARRIED_INPUTS = 16 };

enum { FAULT_ITEM, FAULT_CODE, FAULT_ORIGIN, FAULT_OPERANDS };
enum { PROGRAM_FAULT_SIZE = FAULT_OPERANDS + MOST_STEP_OPERANDS };

/* The first operation that had no value. */
typedef struct {
    int claimed;
    double report[PROGRAM_FAULT_SIZE];
} ProgramFault;

typedef struct {
    ProgramStep carried_steps[CARRIED_STEPS];
    AtomReader carried_inputs[CARRIED_INPUTS];
    const ProgramStep *steps; /* NULL if they are carried */
    const AtomReader *inputs; /* the same */
    int step_count;
    Members members;
    const int64_t *id; /* NULL for the items of a vector */
    FormulaClock clock;
    int64_t first_draw; /* each step of each run of a program has a random stream of its own */
    double *values;
    ProgramFault *fault;
} RunProgramArgs;

PHYSICS int64_t program_item_id(const RunProgramArgs *a, int i) {
    return a->id ? a->id[i] : i + 1;
}

PHYSICS void program_record_fault(const RunProgramArgs *a, int i, int code, int origin, vec3 x) {
    if (atomic_replace(&a->fault->claimed, 0, 1) != 0)
        return;
    double *report = a->fault->report;
    report[FAULT_ITEM] = (double)program_item_id(a, i);
    report[FAULT_CODE] = code;
    report[FAULT_ORIGIN] = origin;
    for (int k = 0; k < MOST_STEP_OPERANDS; k++)
        report[FAULT_OPERANDS + k] = x.at[k];
}

/* Negative counters keep these streams apart from a thermostat's with the same seed. */
PHYSICS double program_draw(const RunProgramArgs *a, int i, int step, int code, double seed) {
    vec3 u = philox_centred((uint32_t)seed, program_item_id(a, i), -1 - (a->first_draw + step));
    return code == OP_RANDOM ? u.x + 0.5 : philox_to_normal(u);
}

PHYSICS double program_operand(const ProgramStep *step, int k, const double *slots) {
    return step->slot[k] ? slots[step->slot[k]] : step->number[k];
}

/* 0 after a fault, so that the run stays sane until it is reported. */
PHYSICS double program_value(const RunProgramArgs *a, int i) {
    const ProgramStep *steps = a->steps ? a->steps : a->carried_steps;
    const AtomReader *inputs = a->inputs ? a->inputs : a->carried_inputs;
    double slots[MOST_PROGRAM_SLOTS + 1], value = 0;
    for (int next = 0; next < a->step_count;) {
        const ProgramStep *step = &steps[next++];
        int code = step->code;
        if (code == OP_LOAD) {
            slots[step->result] = value = atom_read(&inputs[step->target], i);
            continue;
        }
        double x = program_operand(step, 0, slots);
        if (code >= OP_JUMP) {
            next = code == OP_JUMP || x == 0 ? step->target : next;
            continue;
        }
        double y = program_operand(step, 1, slots), z = program_operand(step, 2, slots);
        bool draws = code == OP_RANDOM || code == OP_NORMAL;
        value =
            formula_compute(code, x, y, draws ? program_draw(a, i, next, code, z) : z, &a->clock);
        if (isnan(value)) {
            program_record_fault(a, i, code, step->origin, vec3_of(x, y, z));
            return 0;
        }
        slots[step->result] = value;
    }
    if (isfinite(value))
        return value;
    program_record_fault(a, i, OP_COPY, steps[a->step_count - 1].origin, vec3_of(value, 0, 0));
    return 0;
}

PHYSICS void run_formula_program(const RunProgramArgs *a, int i) {
    a->values[i] = members_include(&a->members, i) ? program_value(a, i) : 0;
}
KERNEL(run_formula_program, RunProgramArgs)

typedef struct {
    ProgramFault *fault;
} TakeProgramFaultArgs;

/* One item. The report is all zero if there was no fault. */
PHYSICS void take_program_fault(const TakeProgramFaultArgs *a, int i, double *report) {
    ProgramFault *fault = &a->fault[i];
    for (int k = 0; k < PROGRAM_FAULT_SIZE; k++)
        report[k] += fault->claimed ? fault->report[k] : 0;
    fault->claimed = 0;
}
SUM_KERNEL(take_program_fault, TakeProgramFaultArgs, PROGRAM_FAULT_SIZE)
