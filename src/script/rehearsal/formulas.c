/* Mistakes in formulas that show without their values. */
#include "script/rehearsal/state.h"
#include "script/variables.h"

#include <string.h>

static bool is_faulty(Rehearsal *rehearsal, const char *formula, bool is_used_at_once) {
    return !strstr(formula, SOME_WORDS) &&
           !variables_check_formula(rehearsal->script, formula, is_used_at_once) &&
           !word_is_guessed(error_message()) && !findings_doubt_id(rehearsal);
}

/* It may never be used. A vector in brackets is a list, and no formula. */
void formulas_check_definition(Rehearsal *rehearsal, const char *formula, const char *variable) {
    if (formula[0] == '[' || !is_faulty(rehearsal, formula, false))
        return;
    error_locate("where variable '%s' is used", variable);
    findings_add_possible(rehearsal);
}

/* Of ternary(), only one branch is worked out. */
void formulas_check_use(Rehearsal *rehearsal, const char *formula, const char *variable) {
    bool is_certain = rehearsal_is_certain(rehearsal) && !strstr(formula, "ternary");
    if ((variable && !is_certain) || !is_faulty(rehearsal, formula, is_certain))
        return;
    if (variable)
        error_locate("in variable '%s'", variable);
    else
        error_locate("in $(%.60s)", formula);
    if (is_certain)
        findings_add(rehearsal, false);
    else
        findings_add_possible(rehearsal);
}
