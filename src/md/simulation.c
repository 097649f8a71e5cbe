#include "md/simulation.h"

void simulation_init(Simulation *simulation, const Comm *comm, Log *log, Placement placement) {
    *simulation = (Simulation){.comm = comm,
                               .log = log,
                               .placement = placement,
                               .bonded = bonded_new(),
                               .tally = ARRAY_OF(double, "tally"),
                               .tally_step = -1};
    atom_shares_init(&simulation->shares);
    system_init(&simulation->system);
    const Units *units = simulation->system.units;
    simulation->clock.timestep = units->default_timestep;
    simulation->neighbor =
        (NeighborSettings){.skin = units->default_skin, .every = 1, .check = true};
    array_reset(&simulation->tally, TALLY_SIZE);
    array_zero(&simulation->tally, HOST);
}

void simulation_release(Simulation *simulation) {
    while (simulation->fixes)
        fix_list_remove(&simulation->fixes, simulation->fixes->id);
    kspace_free(simulation->kspace);
    pair_free(simulation->pair);
    bonded_free(simulation->bonded);
    array_release(&simulation->tally);
    atom_shares_release(&simulation->shares);
    system_release(&simulation->system);
}

FixStep simulation_fix_step(Simulation *simulation) {
    return (FixStep){.system = &simulation->system,
                     .comm = simulation->comm,
                     .log = simulation->log,
                     .bonded = simulation->bonded,
                     .scope = &simulation->scope,
                     .clock = &simulation->clock,
                     .side = simulation->placement.atoms,
                     .tally = &simulation->tally,
                     .shares = &simulation->shares};
}

bool simulation_survey(Simulation *simulation, Fix *fix) {
    FixStep step = simulation_fix_step(simulation);
    return !fix->methods->survey || fix->methods->survey(fix, &step);
}

double simulation_fix_energy(Simulation *simulation) {
    FixStep step = simulation_fix_step(simulation);
    double energy = 0;
    for (Fix *fix = simulation->fixes; fix; fix = fix->next)
        if (fix->counts_energy)
            energy += fix->methods->scalar(fix, &step);
    return energy;
}

PairContext simulation_pair_context(Simulation *simulation) {
    return (PairContext){&simulation->system, simulation->comm, simulation->log};
}

double simulation_time(const Simulation *simulation) {
    const Clock *clock = &simulation->clock;
    return clock->time_origin + (double)(clock->step - clock->origin_step) * clock->timestep;
}
