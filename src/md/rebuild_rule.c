#include "md/rebuild_rule.h"

#include "md/rebuild_rule_kernels.h"

/* An atom that the box does not carry along gets another place or velocity by being wrapped. */
static bool results_show_rebuilds(Simulation *simulation) {
    bool is_refitted = box_is_shrink_wrapped(system_box(&simulation->system, HOST));
    for (const Fix *fix = simulation->fixes; fix; fix = fix->next)
        if (fix->changes_box && (is_refitted || fix->leaves_atoms_behind))
            return true;
    return false;
}

void rebuild_rule_begin(RebuildRule *rule, Simulation *simulation) {
    *rule =
        (RebuildRule){.is_heeded = simulation->neighbor.check && results_show_rebuilds(simulation),
                      .positions = ARRAY_OF(vec3, "positions at the rebuild")};
    rebuild_rule_note(rule, simulation);
}

void rebuild_rule_release(RebuildRule *rule) {
    array_release(&rule->positions);
}

void rebuild_rule_note(RebuildRule *rule, Simulation *simulation) {
    if (!rule->is_heeded)
        return;
    Atoms *atoms = &simulation->system.atoms;
    Side side = simulation->placement.atoms;
    rule->box = *system_box(&simulation->system, HOST);
    rule->step = simulation->clock.step;
    array_reset(&rule->positions, (size_t)atoms->count);
    note_position_launch(side, atoms->count,
                         &(MovesArgs){.position = array_read(&atoms->position, side),
                                      .earlier_position = array_overwrite(&rule->positions, side)});
}

bool rebuild_rule_is_met(RebuildRule *rule, Simulation *simulation) {
    const NeighborSettings *settings = &simulation->neighbor;
    int64_t age = simulation->clock.step - rule->step;
    if (!rule->is_heeded || age < settings->delay || age % settings->every != 0)
        return false;
    Atoms *atoms = &simulation->system.atoms;
    Side side = simulation->placement.atoms;
    double moves[MOVE_KINDS];
    timer_enter(&simulation->statistics.timer, PHASE_NEIGH);
    measure_moves_launch(side, atoms->count,
                         &(MovesArgs){array_read(&atoms->position, side),
                                      array_modify(&rule->positions, side),
                                      system_box(&simulation->system, side), rule->box},
                         kernel_mailbox(side));
    kernel_collect(side, moves, MOVE_KINDS);
    comm_max(simulation->comm, moves, MOVE_KINDS);
    return 2 * sqrt(fmax(moves[ATOM_MOVE_SQUARED], 0)) + moves[CORNER_MOVES] > settings->skin;
}
