#include "md/target.h"

#include "base/memory.h"

bool target_read(Words *words, void *field) {
    Target *target = field;
    if (!text_is_variable(words_peek(words)))
        return words_non_negative(words, "Tstart", &target->ramp.start) &&
               words_non_negative(words, "Tstop", &target->ramp.stop);
    const char *word = NULL;
    TRY(words_text(words, "Tstart", &word));
    target->variable = memory_text(word + 2);
    return words_number(words, "Tstop", &target->ramp.stop);
}

void target_release(Target *target) {
    free(target->variable);
}

bool target_survey(Target *target, const Scope *scope, bool allows_per_atom) {
    Shape shape = SHAPE_SCALAR;
    TRY(!target->variable ||
        scope->variables.shape(scope->variables.context, target->variable, &shape));
    target->per_atom = shape == SHAPE_PER_ATOM;
    return shape == SHAPE_SCALAR || (target->per_atom && allows_per_atom) ||
           FAIL("variable '%s' cannot be the target temperature; make it equal-style%s",
                target->variable, allows_per_atom ? " or atom-style" : "");
}

Demand target_demand(const Target *target, const Scope *scope) {
    return target->variable ? scope->variables.demand(scope->variables.context, target->variable)
                            : (Demand){0};
}

bool target_now(const Target *target, const FixStep *step, double *temperature) {
    if (!target->variable) {
        *temperature = ramp_at(&target->ramp, clock_progress(step->clock));
        return true;
    }
    const VariableSource *variables = &step->scope->variables;
    TRY(variables->evaluate(variables->context, target->variable, temperature));
    return (*temperature >= 0 && isfinite(*temperature)) ||
           FAIL("variable '%s' gives the temperature %g", target->variable, *temperature);
}
