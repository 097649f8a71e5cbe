#include "script/running.h"

#include "base/memory.h"
#include "io/dump/dump.h"
#include "io/summary.h"
#include "io/thermo.h"
#include "script/batch/batch.h"
#include "script/post_mortem.h"
#include "script/reports.h"
#include "script/restarts.h"
#include "script/variables.h"

/* The caller frees the list. */
static Observer **list_observers(Script *script, Observer *extra, int *count) {
    int most = dumps_count(script->dumps) + 4;
    for (const Fix *fix = script->simulation.fixes; fix; fix = fix->next)
        most++;
    Observer **observers = memory_zeroed((size_t)most, sizeof(Observer *));
    for (*count = 0; *count < dumps_count(script->dumps); ++*count)
        observers[*count] = dumps_observer(script->dumps, *count);
    for (const Fix *fix = script->simulation.fixes; fix; fix = fix->next)
        if (fix->observer)
            observers[(*count)++] = fix->observer;
    observers[(*count)++] = restarts_observer(script->restarts);
    if (extra)
        observers[(*count)++] = extra;
    observers[(*count)++] = thermo_observer(script->thermo);
    if (batch_observer(script))
        observers[(*count)++] = batch_observer(script);
    return observers;
}

static void look_at_clock(Script *script) {
    Timeout *timeout = &script->timeout;
    if (timeout->expired || timeout->deadline == 0)
        return;
    timeout->expired = wall_seconds() > timeout->deadline;
    comm_broadcast(script->simulation.comm, &timeout->expired, sizeof timeout->expired);
    if (timeout->expired)
        log_warn(script->simulation.log, "Wall time limit reached");
}

bool running_is_out_of_time(Script *script) {
    look_at_clock(script);
    if (script->timeout.expired)
        log_printf(script->simulation.log,
                   "This run is skipped; 'timer timeout off' allows runs again\n");
    return script->timeout.expired;
}

bool running_drive(Script *script, RunPlan plan, Observer *extra, Driver *driver, void *context) {
    Observer **observers = list_observers(script, extra, &plan.observer_count);
    memories_discard(restarts_memories(script->restarts), script->simulation.log);
    plan.observers = observers;
    plan.per_atom_at_ends = gauge_needs_per_atom(&script->gauge);
    plan.deadline = script->timeout.deadline;
    plan.deadline_interval = script->timeout.interval;
    bool finished = gauge_begin_run(&script->gauge, thermo_is_per_atom(script->thermo)) &&
                    driver(&script->simulation, &plan, context) && variables_check(script);
    gauge_end_run(&script->gauge);
    free(observers);
    /* A job that has stopped on purpose has passed its checks, and left no mark of a blow-up. */
    return dumps_finish_run(script->dumps, finished) || post_mortem(script);
}

static bool take_steps(Simulation *simulation, const RunPlan *plan, void *unused) {
    (void)unused;
    return simulation_run(simulation, plan);
}

bool running_take_steps(Script *script, RunPlan plan, Observer *extra) {
    return running_drive(script, plan, extra, take_steps, NULL);
}

void running_summarize(Script *script, bool in_detail) {
    Simulation *simulation = &script->simulation;
    summary_print_loop_time(simulation);
    if (in_detail)
        summary_print_details(simulation);
    if (script->reports)
        reports_add_run(script->reports, simulation);
    look_at_clock(script);
    log_flush(simulation->log);
}
