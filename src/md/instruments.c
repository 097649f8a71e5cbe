#include "md/instruments.h"

#include "base/memory.h"

#include <string.h>

static bool define_own(Instruments *instruments, const Fix *fix) {
    const Scope *scope = instruments->scope;
    if (instruments->own_style) {
        instruments->temperature = memory_printf("%s_temp", fix->id);
        TRY(scope->computes.add(scope->gauge, instruments->temperature,
                                instruments->measures_all ? GROUP_ALL : fix->group,
                                instruments->own_style, NULL));
        instruments->owns_temperature = true;
    }
    if (instruments->has_pressure) {
        instruments->pressure = memory_printf("%s_press", fix->id);
        TRY(scope->computes.add(scope->gauge, instruments->pressure, GROUP_ALL, "pressure",
                                instruments->temperature));
        instruments->owns_pressure = true;
        TRY(scope_manometer(scope, instruments->pressure, &instruments->manometer));
        instruments->manometer->has_kinetic = !instruments->virial_only;
    }
    return true;
}

static bool look_up(Instruments *instruments) {
    const Scope *scope = instruments->scope;
    instruments->pressure_thermometer = NULL;
    TRY(!instruments->temperature ||
        scope_thermometer(scope, instruments->temperature, &instruments->thermometer));
    if (!instruments->pressure)
        return true;
    TRY(scope_manometer(scope, instruments->pressure, &instruments->manometer));
    return !instruments->manometer->has_kinetic ||
           scope_thermometer(scope, instruments->manometer->temperature,
                             &instruments->pressure_thermometer);
}

bool instruments_survey(Instruments *instruments, const Fix *fix, const FixStep *step) {
    bool is_new = !instruments->scope;
    instruments->scope = step->scope;
    return ((!is_new || define_own(instruments, fix)) && look_up(instruments)) ||
           FAIL_AT("fix %s", fix->id);
}

/* Lets go of a compute, and deletes it if it is the fix's own and still there. */
static void drop(const Scope *scope, char **id, bool *owns) {
    if (*owns)
        scope->computes.remove(scope->gauge, *id);
    free(*id);
    *id = NULL;
    *owns = false;
}

static void replace(const Scope *scope, char **id, bool *owns, const char *new_id) {
    if (*id && strcmp(*id, new_id) == 0)
        return;
    drop(scope, id, owns);
    *id = memory_text(new_id);
}

bool instruments_pair_up(const Scope *scope, Log *log, const char *pressure,
                         const char *temperature) {
    Thermometer *thermometer = NULL;
    Manometer *manometer = NULL;
    TRY(scope_thermometer(scope, temperature, &thermometer));
    TRY(scope_manometer(scope, pressure, &manometer));
    if (thermometer->group != GROUP_ALL)
        log_warn(log, "Temperature '%s' for pressure '%s' is not for group all", temperature,
                 pressure);
    free(manometer->temperature);
    manometer->temperature = memory_text(temperature);
    return true;
}

bool instruments_modify(Instruments *instruments, const Fix *fix, Words *words,
                        const FixStep *step) {
    const Scope *scope = step->scope;
    const char *id = NULL;
    if (words_accept(words, "temp")) {
        TRY(words_text(words, "compute ID", &id));
        TRY(scope_thermometer(scope, id, &instruments->thermometer));
        TRY(!instruments->pressure ||
            instruments_pair_up(scope, step->log, instruments->pressure, id));
        replace(scope, &instruments->temperature, &instruments->owns_temperature, id);
        return true;
    }
    if (!instruments->has_pressure || !words_accept(words, "press"))
        return FAIL("fix %s has no fix_modify keyword '%s'", fix->style, words_peek(words));
    TRY(words_text(words, "compute ID", &id));
    TRY(scope_manometer(scope, id, &instruments->manometer));
    replace(scope, &instruments->pressure, &instruments->owns_pressure, id);
    return true;
}

Demand instruments_demand(const Instruments *instruments) {
    const Thermometer *used[] = {instruments->thermometer, instruments->pressure_thermometer};
    Demand demand = {0};
    for (int k = 0; k < COUNT_OF(used); k++)
        if (used[k])
            demand = demand_join(demand, thermometer_demand(used[k], instruments->scope));
    return demand;
}

void instruments_release(Instruments *instruments) {
    drop(instruments->scope, &instruments->temperature, &instruments->owns_temperature);
    drop(instruments->scope, &instruments->pressure, &instruments->owns_pressure);
}
