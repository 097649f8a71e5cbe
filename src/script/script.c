/* The life of a script's state. */
#include "script/script.h"

#include "base/memory.h"
#include "io/dump/dump.h"
#include "io/thermo.h"
#include "script/commands.h"
#include "script/restarts.h"
#include "script/variables.h"
#include "setup/molecule.h"
#include "system/groups.h"

enum { USUAL_TIMEOUT_INTERVAL = 10 };

static void begin_simulation(Script *script, const Comm *comm, Log *log) {
    simulation_init(&script->simulation, comm, log, script->placement);
    script->groups = NEW(Groups);
    groups_init(script->groups);
    lattice_init(&script->lattice);
    script->molecules = NULL;
    script->timeout = (Timeout){.interval = USUAL_TIMEOUT_INTERVAL};
    script->simulation.scope = (Scope){.variables = script_variables(script),
                                       .groups = script->groups,
                                       .regions = &script->regions,
                                       .lattice = &script->lattice,
                                       .deadline = &script->timeout.deadline,
                                       .script = script};
    gauge_init(&script->gauge, &script->simulation);
    script->thermo = thermo_new(&script->gauge);
    script->dumps = dumps_new();
    script->restarts = restarts_new(script);
    script->minimize = commands_default_minimizer();
}

static void end_simulation(Script *script) {
    free(script->minimize);
    restarts_free(script->restarts);
    dumps_free(script->dumps);
    thermo_free(script->thermo);
    while (script->simulation.fixes) /* some have computes of their own */
        fix_list_remove(&script->simulation.fixes, script->simulation.fixes->id);
    gauge_release(&script->gauge);
    while (script->regions)
        region_remove(&script->regions, script->regions->id);
    molecules_free(script->molecules);
    lattice_release(&script->lattice);
    groups_release(script->groups);
    free(script->groups);
    simulation_release(&script->simulation);
}

void script_init(Script *script, const Comm *comm, Log *log, Placement placement) {
    *script = (Script){
        .variables = variables_new(), .placement = placement, .echo = ECHO_LOG, .held_steps = -1};
    begin_simulation(script, comm, log);
}

void script_release(Script *script) {
    end_simulation(script);
    variables_free(script->variables);
}

void script_clear(Script *script) {
    const Comm *comm = script->simulation.comm;
    Log *log = script->simulation.log;
    variables_clear(script->variables);
    end_simulation(script);
    begin_simulation(script, comm, log);
}
