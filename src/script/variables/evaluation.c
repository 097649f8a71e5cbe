#include "script/variables/evaluation.h"

#include "base/memory.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_UNCHECKED_RUNS = 1000 };

const char *const shape_nouns[] = {"a single number", "a vector", "a per-atom value"};

Evaluation evaluation_begin(Script *script, Shape shape) {
    Variables *variables = script->variables;
    if (variables->depth == 0) {
        variables->epoch++;
        variables->visits = 0;
        variables->error_located = false;
    }
    return (Evaluation){script, shape, .scratch_mark = variables->scratch_used};
}

bool evaluation_end(Evaluation *evaluation, bool ok) {
    evaluation->script->variables->scratch_used = evaluation->scratch_mark;
    free(evaluation->program.steps);
    free(evaluation->inputs);
    return ok;
}

Array *evaluation_borrow(Evaluation *evaluation, int count) {
    Variables *variables = evaluation->script->variables;
    if (variables->scratch_used == variables->scratch_count) {
        variables->scratch =
            memory_resize(variables->scratch, (size_t)++variables->scratch_count, sizeof(Array *));
        variables->scratch[variables->scratch_used] = NEW(Array);
        *variables->scratch[variables->scratch_used] = ARRAY_OF(double, "formula values");
    }
    Array *array = variables->scratch[variables->scratch_used++];
    array_reset(array, (size_t)count);
    return array;
}

static bool is_same_input(const AtomProperty *a, const AtomProperty *b) {
    return a->quantity == b->quantity && a->axis == b->axis && a->array == b->array;
}

bool evaluation_load(Evaluation *evaluation, AtomProperty property, Operand *value) {
    int input = 0;
    while (input < evaluation->input_count && !is_same_input(&evaluation->inputs[input], &property))
        input++;
    if (input == evaluation->input_count) {
        evaluation->inputs =
            memory_resize(evaluation->inputs, (size_t)++evaluation->input_count, sizeof property);
        evaluation->inputs[input] = property;
    }
    return program_load(&evaluation->program, input, value);
}

bool evaluation_load_vector(Evaluation *evaluation, const char *what, const double *items,
                            int count, Operand *value) {
    if (evaluation->input_count > 0 && count != evaluation->vector_length)
        return FAIL("%s has %d items, but the vectors before it have %d", what, count,
                    evaluation->vector_length);
    evaluation->vector_length = count;
    Array *array = evaluation_borrow(evaluation, count);
    if (count > 0)
        memcpy(array_overwrite(array, HOST), items, (size_t)count * sizeof *items);
    return evaluation_load(evaluation, atom_property_of_array(what, array, 0), value);
}

bool evaluation_check_shape(const Evaluation *evaluation, Shape shape, const char *what) {
    return evaluation->shape == shape ||
           FAIL("'%s' is %s, so it belongs in %s variable; here %s is needed", what,
                shape_nouns[shape], shape == SHAPE_VECTOR ? "a vector-style" : "an atom-style",
                shape_nouns[evaluation->shape]);
}

static FormulaClock formula_clock(const Script *script) {
    const Clock *clock = &script->simulation.clock;
    bool running = script->gauge.running;
    return (FormulaClock){
        .step = (double)clock->step,
        .elapsed_time = (double)(clock->step - (running ? clock->ramp_start : 0)) * clock->timestep,
        .progress = running ? clock_progress(clock) : 0};
}

static bool value_of_term(void *context, const FormulaTerm *term, Operand *value) {
    Evaluation *evaluation = context;
    if (evaluation->script->rehearsal && strncmp(term->name, "v_", 2) != 0)
        return FAIL("'%s' has no value ahead of time", term->name);
    return term_evaluate(evaluation, term, value);
}

bool evaluation_of_formula(Evaluation *evaluation, const Formula *formula, Operand *value) {
    Variables *variables = evaluation->script->variables;
    FormulaScope scope = {.value_of = value_of_term,
                          .context = evaluation,
                          .clock = formula_clock(evaluation->script),
                          .random = &variables->random,
                          .is_timeless = evaluation->script->rehearsal != NULL,
                          .program =
                              evaluation->shape == SHAPE_SCALAR ? NULL : &evaluation->program};
    variables->depth++;
    bool ok = formula_evaluate(formula, &scope, value);
    variables->depth--;
    return ok;
}

/* Of this rank. */
static bool check_runs(Variables *variables, Side side, const char *item) {
    ProgramFailure failure;
    if (program_check(&variables->runner, side, &failure))
        return true;
    error_set("%s, for %s %" PRId64, error_message(), item, failure.item);
    for (const Variable *variable = variables->first; variable; variable = variable->next)
        if (variable->serial == failure.origin)
            error_locate("in variable '%s'", variable->name);
    return false;
}

static bool check_atoms(Script *script, Side side) {
    Variables *variables = script->variables;
    if (side == DEVICE)
        variables->unchecked_runs = 0;
    variables->error_located =
        !comm_agree(script->simulation.comm, check_runs(variables, side, "atom"));
    return !variables->error_located;
}

bool variables_check(Script *script) {
    return script->variables->unchecked_runs == 0 || check_atoms(script, DEVICE);
}

/* The host waits for the device anyway on a step with energies. */
static bool check_atoms_if_cheap(Script *script) {
    const Simulation *simulation = &script->simulation;
    Side side = simulation->placement.atoms;
    bool has_energies =
        simulation->tally_step == simulation->clock.step && simulation->tally_level == TALLY_ENERGY;
    if (side == DEVICE && script->gauge.running && !has_energies &&
        ++script->variables->unchecked_runs < MOST_UNCHECKED_RUNS)
        return true;
    return check_atoms(script, side);
}

/* Over the atoms of the group, or, without one, over the items of the vectors. */
static void run_program(Evaluation *evaluation, GroupMask group, double *values) {
    Script *script = evaluation->script;
    System *system = &script->simulation.system;
    ProgramRun run = {.program = &evaluation->program,
                      .inputs = evaluation->inputs,
                      .input_count = evaluation->input_count,
                      .clock = formula_clock(script),
                      .system = system,
                      .side = group ? script->simulation.placement.atoms : HOST,
                      .group = group,
                      .count = group ? system->atoms.count : evaluation->vector_length};
    program_run(&script->variables->runner, &run, values);
}

bool evaluation_run_over_items(Evaluation *evaluation, double **items) {
    Variables *variables = evaluation->script->variables;
    *items = memory_zeroed((size_t)evaluation->vector_length + 1, sizeof **items);
    run_program(evaluation, 0, *items);
    if (check_runs(variables, HOST, "item"))
        return true;
    variables->error_located = true;
    free(*items);
    *items = NULL;
    return false;
}

bool evaluation_run_over_atoms(Evaluation *evaluation, Operand value, GroupMask group,
                               Array *values) {
    Simulation *simulation = &evaluation->script->simulation;
    TRY(value.slot || program_append(&evaluation->program, OP_COPY, &value, 1, &value));
    array_reset(values, (size_t)simulation->system.atoms.count);
    run_program(evaluation, group, array_overwrite(values, simulation->placement.atoms));
    return check_atoms_if_cheap(evaluation->script);
}
