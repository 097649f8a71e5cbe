#include "script/variables/evaluation.h"

#include "base/memory.h"

#include <inttypes.h>
#include <string.h>

/* Variables that each use the next one twice would take for ever. */
enum { MOST_VISITS = 1000000 };
enum { MOST_UNCHECKED_RUNS = 1000 };

static const char *const shape_nouns[] = {"a single number", "a vector", "a per-atom value"};

static Evaluation begin(Script *script, Shape shape) {
    Variables *variables = script->variables;
    if (variables->depth == 0) {
        variables->epoch++;
        variables->visits = 0;
        variables->error_located = false;
    }
    return (Evaluation){script, shape, .scratch_mark = variables->scratch_used};
}

static bool end(Evaluation *evaluation, bool ok) {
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

static bool value_of_term(void *evaluation, const FormulaTerm *term, Operand *value) {
    return term_evaluate(evaluation, term, value);
}

static bool evaluate(Evaluation *evaluation, const Formula *formula, Operand *value) {
    Variables *variables = evaluation->script->variables;
    FormulaScope scope = {.value_of = value_of_term,
                          .context = evaluation,
                          .clock = formula_clock(evaluation->script),
                          .random = &variables->random,
                          .program =
                              evaluation->shape == SHAPE_SCALAR ? NULL : &evaluation->program};
    variables->depth++;
    bool ok = formula_evaluate(formula, &scope, value);
    variables->depth--;
    return ok;
}

/* Only the innermost variable is named. */
static bool fail_in(Variables *variables, const Variable *variable) {
    if (!variables->error_located)
        error_locate("in variable '%s'", variable->name);
    variables->error_located = true;
    return false;
}

static bool enter(Variables *variables, Variable *variable) {
    if (variable->being_evaluated)
        return FAIL("variable '%s' depends on itself: the definitions are circular",
                    variable->name);
    if (variables->depth >= DEEPEST_VARIABLE)
        return FAIL("variables refer to each other more than %d deep", DEEPEST_VARIABLE);
    if (++variables->visits > MOST_VISITS)
        return FAIL("one formula uses variables more than %d times", MOST_VISITS);
    variable->being_evaluated = true;
    return true;
}

static bool evaluate_formula_of(Evaluation *evaluation, Variable *variable, Operand *value) {
    Variables *variables = evaluation->script->variables;
    TRY(enter(variables, variable));
    int outer_origin = evaluation->program.origin;
    evaluation->program.origin = variable->serial;
    bool ok = variable_compile(variable) && evaluate(evaluation, variable->formula, value);
    evaluation->program.origin = outer_origin;
    variable->being_evaluated = false;
    return ok || fail_in(variables, variable);
}

static bool evaluate_equal(Script *script, Variable *variable) {
    Evaluation evaluation = begin(script, SHAPE_SCALAR);
    uint64_t epoch = script->variables->epoch + script->variables->random.draws;
    if (variable->value_epoch == epoch)
        return true;
    Operand value = {0};
    bool ok = evaluate_formula_of(&evaluation, variable, &value);
    variable->value = value.number;
    variable->value_epoch = ok ? epoch : 0;
    return end(&evaluation, ok);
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

static bool evaluate_vector(Evaluation *evaluation, Variable *variable, double **items) {
    Variables *variables = evaluation->script->variables;
    Operand value = {0};
    TRY(variable->items ? evaluation_load_vector(evaluation, variable->name, variable->items,
                                                 variable->item_count, &value)
                        : evaluate_formula_of(evaluation, variable, &value));
    if (evaluation->input_count == 0)
        return FAIL("the formula of the vector-style variable '%s' holds no vector",
                    variable->name);
    *items = memory_zeroed((size_t)evaluation->vector_length + 1, sizeof **items);
    run_program(evaluation, 0, *items);
    if (check_runs(variables, HOST, "item"))
        return true;
    variables->error_located = true;
    free(*items);
    *items = NULL;
    return false;
}

static bool find_with_shape(Script *script, const char *name, Shape shape, Variable **variable) {
    TRY(variable_find(script->variables, name, variable));
    Shape actual = variable_shape(*variable);
    return actual == shape || (actual == SHAPE_SCALAR && shape == SHAPE_PER_ATOM) ||
           FAIL("variable '%s' is of style %s, but %s is needed here", name,
                (*variable)->style_name, shape_nouns[shape]);
}

static bool vector_by_name(void *script, const char *name, double **items, int *count) {
    Variable *variable = NULL;
    TRY(find_with_shape(script, name, SHAPE_VECTOR, &variable));
    Evaluation evaluation = begin(script, SHAPE_VECTOR);
    bool ok = evaluate_vector(&evaluation, variable, items);
    *count = evaluation.vector_length;
    return end(&evaluation, ok);
}

static bool per_atom_by_name(void *context, const char *name, GroupMask group, Array *values) {
    Script *script = context;
    Variable *variable = NULL;
    TRY(find_with_shape(script, name, SHAPE_PER_ATOM, &variable));
    Evaluation evaluation = begin(script, SHAPE_PER_ATOM);
    evaluation.program.origin = variable->serial;
    Operand value = {0};
    bool ok = evaluation_use_variable(&evaluation, variable, &value) &&
              (value.slot || program_append(&evaluation.program, OP_COPY, &value, 1, &value));
    if (ok) {
        array_reset(values, (size_t)script->simulation.system.atoms.count);
        run_program(&evaluation, group,
                    array_overwrite(values, script->simulation.placement.atoms));
    }
    return end(&evaluation, ok) && check_atoms_if_cheap(script);
}

bool evaluation_use_variable(Evaluation *evaluation, Variable *variable, Operand *value) {
    Shape shape = variable_shape(variable);
    if (shape == SHAPE_SCALAR)
        return script_evaluate_variable(evaluation->script, variable->name, &value->number);
    if (!evaluation_check_shape(evaluation, shape, variable->name))
        return FAIL("%s, such as v_%s[1]", error_message(), variable->name);
    if (shape == SHAPE_PER_ATOM)
        return variable->file ? term_load_atomfile(evaluation, variable->file, value)
                              : evaluate_formula_of(evaluation, variable, value);
    double *items = NULL;
    int count = 0;
    TRY(vector_by_name(evaluation->script, variable->name, &items, &count));
    bool ok = evaluation_load_vector(evaluation, variable->name, items, count, value);
    free(items);
    return ok;
}

bool script_evaluate_variable(Script *script, const char *name, double *value) {
    Variable *variable = NULL;
    TRY(find_with_shape(script, name, SHAPE_SCALAR, &variable));
    if (variable->style >= STYLE_INTERNAL) {
        TRY(variable->style != STYLE_EQUAL || evaluate_equal(script, variable));
        *value = variable->value;
        return true;
    }
    char *text = NULL;
    TRY(variables_text(script, name, &text));
    bool ok = text_to_number(text + strspn(text, " "), value) ||
              FAIL("variable '%s' is '%.80s', which is not a number", name, text);
    free(text);
    return ok;
}

bool variables_evaluate_formula(Script *script, const char *text, double *value) {
    Evaluation evaluation = begin(script, SHAPE_SCALAR);
    Formula *formula = NULL;
    Operand result = {0};
    bool ok = formula_compile(text, &formula) && evaluate(&evaluation, formula, &result);
    formula_free(formula);
    *value = result.number;
    return end(&evaluation, ok) || FAIL_AT("in $(%.60s)", text);
}

static bool evaluate_by_name(void *script, const char *name, double *value) {
    return script_evaluate_variable(script, name, value);
}

static bool shape_by_name(void *script, const char *name, Shape *shape) {
    Variable *variable = NULL;
    TRY(variable_find(((Script *)script)->variables, name, &variable));
    *shape = variable_shape(variable);
    return true;
}

static Demand demand_by_name(void *script, const char *name) {
    return variables_demand(script, name);
}

VariableSource script_variables(Script *script) {
    return (VariableSource){.evaluate = evaluate_by_name,
                            .context = script,
                            .shape = shape_by_name,
                            .vector = vector_by_name,
                            .per_atom = per_atom_by_name,
                            .demand = demand_by_name};
}
