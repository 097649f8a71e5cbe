/* The time-step loop, which is the same in every mode. */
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

bool simulation_run(Simulation *simulation, const RunPlan *plan) {
    Run run;
    run_init(&run, simulation, plan, NULL);
    bool ok = run_set_up(&run) && run_loop(&run, take_step);
    if (!ok)
        rewind_failed_run(simulation, &run.forces.neighborhood);
    run_release(&run);
    return ok;
}
