#include "rations.h"

#include "kspace/pppm_choice.h"
#include "md/footprint.h"
#include "md/minimize/minimize.h"
#include "script/commands.h"
#include "script/shell.h"
#include "setup/room.h"

/* Declares wrapped_NAME, which other files' calls of NAME reach, and real_NAME. */
#define WRAP(name)                                                                                 \
    extern __typeof__(name) wrapped_##name __asm__("__wrap_" #name),                               \
        real_##name __asm__("__real_" #name)

enum {
    COMMANDS = 300,
    STEPS_OF_A_RUN = 10,
    ATOM_STEPS = 400,     /* of all runs together; a run's set-up counts as a step */
    LEAST_STEP_COST = 10, /* in atoms */
    ATOMS = 2000,
    TYPES = 40,
    PAIRS = 4000000, /* within a cube around each atom */
    MESH_POINTS = 8000
};

static int64_t commands_left, atom_steps_left;

void rations_renew(void) {
    commands_left = COMMANDS;
    atom_steps_left = ATOM_STEPS;
}

static bool is_within(double wanted, int ration) {
    return wanted <= ration || FAIL("that is more than a fuzzer may ask for");
}

WRAP(shell_run);
bool wrapped_shell_run(Script *script, Words *words) {
    (void)script;
    words->next = words->count;
    return true;
}

WRAP(commands_run);
bool wrapped_commands_run(Script *script, Words *words) {
    script->has_quit |= --commands_left <= 0;
    return real_commands_run(script, words);
}

/* Fails once the ration is used up, which ends the script. */
static bool shorten(const Simulation *simulation, RunPlan *plan) {
    int64_t cost = simulation->system.atoms.total + LEAST_STEP_COST;
    TRY(is_within(0, (int)atom_steps_left));
    int steps = int_min((int)(atom_steps_left / cost / 2), STEPS_OF_A_RUN);
    plan->steps = plan->steps < steps ? plan->steps : steps;
    atom_steps_left -= (plan->steps + 1) * cost;
    return true;
}

WRAP(simulation_run);
bool wrapped_simulation_run(Simulation *simulation, const RunPlan *plan) {
    RunPlan shorter = *plan;
    return shorten(simulation, &shorter) && real_simulation_run(simulation, &shorter);
}

WRAP(simulation_minimize);
bool wrapped_simulation_minimize(Simulation *simulation, const RunPlan *plan,
                                 MinimizeSettings *settings) {
    RunPlan shorter = *plan;
    return shorten(simulation, &shorter) &&
           real_simulation_minimize(simulation, &shorter, settings);
}

WRAP(room_check);
bool wrapped_room_check(const Comm *comm, double total) {
    return real_room_check(comm, total) && is_within(total, ATOMS);
}

WRAP(room_append);
bool wrapped_room_append(System *system, const Comm *comm, int64_t count) {
    return is_within((double)system->atoms.total + (double)count, ATOMS) &&
           real_room_append(system, comm, count);
}

WRAP(footprint_check);
bool wrapped_footprint_check(Simulation *simulation, Mode mode) {
    const Box *box = system_box(&simulation->system, HOST);
    double pairs = pow((double)simulation->system.atoms.total, 2);
    for (int axis = 0; axis < box->dimension; axis++) {
        double share =
            2 * (simulation->pair_cutoff + simulation->neighbor.skin) / box_heights(box).at[axis];
        pairs *= box_is_periodic(box, axis) ? share : fmin(share, 1);
    }
    return real_footprint_check(simulation, mode) && is_within(pairs, PAIRS);
}

WRAP(type_count_set);
bool wrapped_type_count_set(System *system, int kind, int64_t count) {
    return is_within((double)count, TYPES) && real_type_count_set(system, kind, count);
}

WRAP(pppm_choose);
bool wrapped_pppm_choose(const Kspace *settings, const Problem *problem, int ranks,
                         PppmChoice *choice) {
    return real_pppm_choose(settings, problem, ranks, choice) &&
           is_within((double)choice->points.x * choice->points.y * choice->points.z, MESH_POINTS);
}
