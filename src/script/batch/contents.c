#include "script/batch/contents.h"

#include "base/home.h"
#include "base/memory.h"
#include "io/dump/dump.h"
#include "md/balance/balance.h"
#include "md/minimize/minimize.h"
#include "script/restarts.h"

#include <errno.h>
#include <omp.h>
#include <string.h>

static void carry_interpreter(Script *script, Carrier *carrier) {
    Log *log = script->simulation.log;
    char *folder = home_name_of(".");
    carry_owner(carrier, "the interpreter");
    carry_text(carrier, &folder);
    if (carrier->loads)
        carrier_note(carrier, home_enter(folder) || FAIL("cannot go back to the folder '%s': %s",
                                                         folder, strerror(errno)));
    free(folder);
    CARRY(carrier, script->echo);
    CARRY(carrier, script->skips_jump);
    CARRY(carrier, log->warning_count);
    CARRY(carrier, log->most_warnings);
    carry_stream(carrier, &log->file, false);
}

/* The tuner's choices stand if the job runs as it did. They must be there before the run is set up,
 * which may overrule them. */
static void carry_tuning(Script *script, Carrier *carrier) {
    const Placement *placement = &script->placement;
    int now[] = {(int)placement->mode, placement->may_choose,         (int)placement->precision,
                 placement->overlap,   script->simulation.comm->size, omp_get_max_threads()};
    int then[COUNT_OF(now)];
    comm_broadcast(carrier->comm, now, sizeof now);
    memcpy(then, now, sizeof now);
    Tuning tuning = script->simulation.tuning;
    carry_owner(carrier, "the tuner");
    CARRY(carrier, then);
    CARRY(carrier, tuning);
    if (!carrier->takes_files && memcmp(then, now, sizeof now) == 0)
        script->simulation.tuning = tuning;
}

static void carry_system(System *system, Carrier *carrier) {
    Box box = *system_box(system, HOST);
    CARRY(carrier, box);
    CARRY(carrier, system->flow);
    carry_array(carrier, &system->atoms.substitutes);
    if (!carrier->loads)
        return;
    *system_modify_box(system, HOST) = box;
    if (carrier->comm->rank > 0)
        array_reset(&system->atoms.substitutes, 0);
}

/* A tally with more or fewer places is another version's. The one of the run's set-up serves then.
 */
static void carry_tally(Simulation *simulation, Carrier *carrier) {
    size_t size = TALLY_SIZE * sizeof(double);
    TallyLevel level = simulation->tally_level;
    int64_t step = simulation->tally_step;
    Array tally = ARRAY_OF(double, "carried tally");
    array_reset(&tally, TALLY_SIZE);
    memcpy(array_overwrite(&tally, HOST), array_read(&simulation->tally, HOST), size);
    carry_array(carrier, &tally);
    CARRY(carrier, level);
    CARRY(carrier, step);
    if (carrier->loads && tally.count == TALLY_SIZE) {
        memcpy(array_modify(&simulation->tally, HOST), array_read(&tally, HOST), size);
        simulation->tally_level = level;
        simulation->tally_step = step;
    }
    array_release(&tally);
}

static void carry_simulation(Simulation *simulation, Carrier *carrier) {
    static const MinimizeResult forgotten;
    bool has_minimized = simulation->statistics.minimization;
    carry_owner(carrier, "the simulation");
    carry_system(&simulation->system, carrier);
    CARRY(carrier, simulation->clock);
    CARRY(carrier, simulation->processors);
    CARRY(carrier, simulation->neighbor.skin);
    carry_tally(simulation, carrier);
    CARRY(carrier, has_minimized);
    if (carrier->loads)
        simulation->statistics.minimization = has_minimized ? &forgotten : NULL;
    simulation->revision++;
}

void contents_carry(Script *script, Carrier *carrier) {
    Simulation *simulation = &script->simulation;
    FixStep step = simulation_fix_step(simulation);
    carry_interpreter(script, carrier);
    carry_tuning(script, carrier);
    carry_simulation(simulation, carrier);
    carry_owner(carrier, "the output");
    thermo_carry(script->thermo, carrier);
    restarts_carry(script->restarts, carrier);
    dumps_carry(script->dumps, carrier);
    for (Fix *fix = simulation->fixes; fix; fix = fix->next) {
        carry_owner(carrier, "fix %s %s", fix->id, fix->style);
        CARRY(carrier, fix->needs_rebuild);
        if (fix->methods->carry && !carrier->is_lost)
            fix->methods->carry(fix, &step, carrier);
    }
    for (Compute *compute = script->gauge.computes; compute; compute = compute->next) {
        carry_owner(carrier, "compute %s %s", compute->id, compute->style);
        if (compute->methods->carry && !carrier->is_lost)
            compute->methods->carry(compute, carrier);
    }
    carry_owner(carrier,
                "nothing more"); /* no more fixes or computes; older checkpoints end here */
    balance_carry(simulation, carrier);
}
