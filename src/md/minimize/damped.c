/* Minimising by dynamics that turn the velocity towards the force, and stop it when it points
 * uphill:
 *
 * - quickmin: Sheppard, Terrell and Henkelman, J. Chem. Phys. 128, 134106 (2008);
 * - FIRE: Bitzek et al., Phys. Rev. Lett. 97, 170201 (2006), as revised by Guenole et al., Comput.
 *   Mater. Sci. 175, 109584 (2020), and with the optional bias correction of Echeverri Restrepo and
 *   Andric, Comput. Mater. Sci. 218, 111978 (2023). */
#include "base/memory.h"
#include "md/minimize/damped_kernels.h"
#include "md/minimize/minimizer.h"

/* The energy changes little just after a stop, so quickmin heeds etol only this much later. */
enum { QUICKMIN_DELAY = 5 };
/* FIRE's half step back may be this many times `longest_move`. */
static const double LONGEST_RETREAT = 2;

typedef struct {
    double first_timestep; /* the clock has the present one */
    double mixing;
    int64_t downhill_steps, uphill_steps; /* in a row */
    Products products;                    /* of the force and the velocity */
} Damped;

static bool init(Minimizer *minimizer) {
    Simulation *simulation = minimizer->run.simulation;
    if (!(simulation->clock.timestep > 0))
        return FAIL("min_style %s needs a positive timestep", minimizer->run.minimizer);
    Damped *damped = minimizer->state = NEW(Damped);
    *damped = (Damped){.first_timestep = simulation->clock.timestep,
                       .mixing = minimizer->settings->fire.first_mixing};
    array_zero(&minimizer->atoms->velocity, simulation->placement.atoms);
    return true;
}

static void release(Minimizer *minimizer) {
    free(minimizer->state);
}

static double acceleration_per_force(const Minimizer *minimizer) {
    return minimizer->run.simulation->system.units->acceleration_per_force;
}

static void move_atoms(Minimizer *minimizer, DampedMove move) {
    Atoms *atoms = minimizer->atoms;
    Side side = minimizer_side(minimizer);
    minimizer->run.simulation->revision++;
    take_damped_move_launch(
        side, atoms->count,
        &(DampedMoveArgs){.move = move,
                          .members = members_of(atoms, GROUP_ALL, side),
                          .mass = array_read(&atoms->mass, side),
                          .acceleration_per_force = acceleration_per_force(minimizer),
                          .force = array_read(&atoms->force, side),
                          .velocity = array_modify(&atoms->velocity, side),
                          .position = array_modify(&atoms->position, side)});
}

static double top_speed(Minimizer *minimizer) {
    return minimizer_extremes(minimizer, &minimizer->atoms->velocity).component;
}

/* The timestep, or less if an atom at this speed would go too far. */
static double time_at_speed(const Minimizer *minimizer, double speed) {
    return fmin(minimizer->run.simulation->clock.timestep,
                minimizer->settings->longest_move / speed);
}

static bool step_quickmin(Minimizer *minimizer) {
    Damped *damped = minimizer->state;
    Products products = damped->products;
    damped->downhill_steps = products.ab < 0 ? 0 : damped->downhill_steps + 1;
    double steer = products.ab > 0 ? products.ab / products.aa : 0;
    double speed = steer * minimizer_extremes(minimizer, &minimizer->atoms->force).component;
    double time = time_at_speed(minimizer, speed);
    move_atoms(minimizer, (DampedMove){.steer = steer, .drift = time, .second_kick = time});
    return minimizer_evaluate(minimizer);
}

/* Returns the mixing of this step, and grows bolder if it has gone downhill for long enough. */
static DampedMove go_downhill(Minimizer *minimizer) {
    const FireSettings *fire = &minimizer->settings->fire;
    Damped *damped = minimizer->state;
    double *timestep = &minimizer->run.simulation->clock.timestep, mixing = damped->mixing;
    damped->uphill_steps = 0;
    if (++damped->downhill_steps > fire->delay) {
        *timestep = fmin(*timestep * fire->timestep_growth,
                         fire->longest_timestep * damped->first_timestep);
        damped->mixing *= fire->mixing_decay;
    }
    double bias = fire->corrects_bias ? 1 - pow(1 - mixing, (double)damped->downhill_steps) : 1;
    double gain = bias > 0 ? 1 / bias : 1;
    return (DampedMove){.keep = gain * (1 - mixing),
                        .steer = gain * mixing * sqrt(damped->products.bb / damped->products.aa)};
}

/* Grows timid, takes half a step back, and comes to rest. */
static bool stop_uphill(Minimizer *minimizer) {
    const FireSettings *fire = &minimizer->settings->fire;
    Damped *damped = minimizer->state;
    double *timestep = &minimizer->run.simulation->clock.timestep;
    damped->downhill_steps = 0;
    if (!fire->delays_at_first || minimizer->result->iterations >= fire->delay) {
        damped->mixing = fire->first_mixing;
        if (*timestep * fire->timestep_cut >= fire->shortest_timestep * damped->first_timestep)
            *timestep *= fire->timestep_cut;
    }
    if (++damped->uphill_steps > fire->most_uphill_steps && fire->most_uphill_steps > 0) {
        minimizer->result->stop = STOP_STUCK;
        return true;
    }
    double speed = fire->steps_back ? top_speed(minimizer) : 0;
    if (speed > 0) {
        double time =
            fmin(*timestep / 2, LONGEST_RETREAT * minimizer->settings->longest_move / speed);
        move_atoms(minimizer, (DampedMove){.keep = 1, .drift = -time});
    }
    array_zero(&minimizer->atoms->velocity, minimizer_side(minimizer));
    return speed == 0 || fire->corrects_bias || minimizer_evaluate(minimizer);
}

/* How long the step may be. Neither the speed nor the acceleration may take an atom further than
 * `longest_move`. From rest, the speed is taken to be that after a whole timestep. */
static double fire_time(Minimizer *minimizer, bool from_rest) {
    double timestep = minimizer->run.simulation->clock.timestep;
    double acceleration =
        acceleration_per_force(minimizer) *
        minimizer_extremes(minimizer, &minimizer->atoms->force).component_over_mass;
    double speed = from_rest ? timestep * acceleration : top_speed(minimizer);
    return fmin(time_at_speed(minimizer, speed),
                sqrt(minimizer->settings->longest_move / acceleration));
}

static void measure(Minimizer *minimizer) {
    Atoms *atoms = minimizer->atoms;
    ((Damped *)minimizer->state)->products =
        minimizer_products(minimizer, &atoms->force, &atoms->velocity);
}

/* Leapfrog's velocities lag by half a step. */
static void start_leapfrog(Minimizer *minimizer) {
    double timestep = minimizer->run.simulation->clock.timestep;
    move_atoms(minimizer, (DampedMove){.first_kick = -timestep / 2, .keep = 1});
    measure(minimizer);
}

static bool step_fire(Minimizer *minimizer) {
    const FireSettings *fire = &minimizer->settings->fire;
    const Damped *damped = minimizer->state;
    if (fire->scheme == FIRE_LEAPFROG && minimizer->result->iterations == 1)
        start_leapfrog(minimizer);
    bool is_downhill = damped->products.ab > 0;
    DampedMove move = is_downhill ? go_downhill(minimizer) : (DampedMove){.keep = 1};
    TRY(is_downhill || stop_uphill(minimizer));
    if (minimizer->result->stop != STOP_NOT_YET)
        return minimizer_evaluate(minimizer); /* for the output of this step */

    double timestep = minimizer->run.simulation->clock.timestep;
    double time = move.drift = fire->corrects_bias ? timestep : fire_time(minimizer, !is_downhill);
    move.speed_limit = fire->corrects_bias ? minimizer->settings->longest_move / timestep : 0;
    if (fire->scheme == FIRE_EXPLICIT_EULER)
        move.second_kick = time;
    else
        move.first_kick = fire->scheme == FIRE_VERLET ? time / 2 : time;
    move_atoms(minimizer, move);
    TRY(minimizer_evaluate(minimizer));
    if (fire->scheme == FIRE_VERLET)
        move_atoms(minimizer, (DampedMove){.first_kick = time / 2, .keep = 1});
    return true;
}

/* As in LAMMPS, the limit on evaluations does not apply. */
static bool iterate(Minimizer *minimizer) {
    const Damped *damped = minimizer->state;
    Stop *stop = &minimizer->result->stop;
    bool is_fire = minimizer->settings->style == MINIMIZE_FIRE;
    TRY(is_fire ? step_fire(minimizer) : step_quickmin(minimizer));
    if (*stop != STOP_NOT_YET)
        return true;
    measure(minimizer);
    int delay = is_fire ? minimizer->settings->fire.delay : QUICKMIN_DELAY;
    if (damped->downhill_steps > delay && minimizer_energy_has_settled(minimizer))
        *stop = STOP_ENERGY;
    else if (minimizer_force_has_vanished(minimizer, damped->products.aa))
        *stop = STOP_FORCE;
    return true;
}

const MinimizeMethod damped_method = {init, iterate, release};
