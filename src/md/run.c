/* The time-step loop, which is the same in every mode. */
#include "md/last_forces.h"
#include "md/rewind.h"
#include "md/run_frame.h"

static bool take_step(Run *run) {
    Demand demand = run_begin_step(run);
    TRY(run_fixes(run, FIX_BEGIN_STEP));
    TRY(run_fixes(run, FIX_AFTER_DRIFT));
    TRY(run_update_forces(run, demand));
    TRY(run_fixes(run, FIX_AFTER_FORCES));
    TRY(run_fixes(run, FIX_END_STEP));
    TRY(run_fixes(run, FIX_AFTER_STEP));
    run_heed_halts(run); /* as in LAMMPS, that step has only the output that was due */
    return run_observe(run);
}

static bool set_up_to_go_on(Run *run) {
    LastForces last;
    TRY(last_forces_hold(&last, run->simulation));
    bool ok = run_set_up(run);
    if (ok)
        last_forces_restore(&last, run->simulation);
    last_forces_let_go(&last, run->simulation);
    return ok;
}

bool simulation_run(Simulation *simulation, const RunPlan *plan) {
    Run run;
    run_init(&run, simulation, plan, NULL);
    bool ok = (run.goes_on ? set_up_to_go_on(&run) : run_set_up(&run)) && run_loop(&run, take_step);
    simulation->is_as_run_ended = ok;
    if (!ok)
        rewind_failed_run(simulation, &run.forces.neighborhood);
    run_release(&run);
    return ok;
}
