#include "md/fix_shake_hold.h"

#include "md/fix_shake_kernels.h"
#include "md/shake_batches.h"

static bool spans_ranks(const FixStep *step) {
    return step->comm->size > 1 && step->locator;
}

/* Gives the ghosts their owners' forecasts, and has the pulls collected for their owners. */
static void share_forecasts(Shake *shake, const FixStep *step, HoldArgs *hold) {
    Atoms *atoms = &step->system->atoms;
    Side side = step->side;
    array_reset(&shake->forecasts, (size_t)atoms->count + (size_t)atoms->ghost_count);
    forecast_atom_launch(side, atoms->count,
                         &(ForecastArgs){hold->forecast, array_read(&atoms->type, side),
                                         array_read(&atoms->mass, side),
                                         array_overwrite(&shake->forecasts, side)});
    halo_forward(step->halo, side, &shake->forecasts);
    hold->forecasts = array_read(&shake->forecasts, side);
    array_reset(&shake->changes, shake->forecasts.count);
    hold->target = array_zero(&shake->changes, side);
}

/* The arguments for changing `target`, from a Forecast with these weights. */
static HoldArgs begin_hold(Shake *shake, const FixStep *step, Array *target, double velocity_weight,
                           double force_weight) {
    Atoms *atoms = &step->system->atoms;
    Side side = step->side;
    HoldArgs hold = {.clusters = array_read(&shake->clusters, side),
                     .box = system_box(step->system, side),
                     .position = array_read(&atoms->position, side),
                     .forecast = {array_read(&atoms->velocity, side),
                                  array_read(&atoms->force, side), velocity_weight, force_weight},
                     .limits = shake->limits,
                     .target = array_modify(target, side),
                     .fault = array_modify(&shake->fault, side)};
    if (spans_ranks(step))
        share_forecasts(shake, step, &hold);
    return hold;
}

static void end_hold(Shake *shake, const FixStep *step, Array *target) {
    if (!spans_ranks(step))
        return;
    halo_return(step->halo, step->side, &shake->changes);
    add_constraint_change_launch(step->side, step->system->atoms.count,
                                 &(AddChangeArgs){array_read(&shake->changes, step->side),
                                                  array_modify(target, step->side)});
}

/* The velocity per force over mass that this many half kicks give. */
static double kick_weight(const FixStep *step, int half_kicks) {
    return half_kicks * step->clock->timestep / 2 * step->system->units->acceleration_per_force;
}

/* `virial` is NULL, or where the sums go on that side. */
static void shake_clusters(Shake *shake, Side side, const HoldArgs *hold, double *virial) {
    int count = (int)shake->clusters.count;
    if (side == HOST) {
        Kernel plain = {"shake_cluster", sizeof *hold, .run_range = FOR_THIS_ISA(shake_in_batches)};
        Kernel tallying = {"shake_and_tally", sizeof *hold, TENSOR_SIZE, REDUCE_SUM,
                           .run_range = FOR_THIS_ISA(shake_and_tally_in_batches)};
        kernel_launch(virial ? &tallying : &plain, side, count, hold, virial);
    } else if (virial) {
        shake_and_tally_launch(side, count, hold, virial);
    } else {
        shake_cluster_launch(side, count, hold);
    }
}

void shake_correct_positions(Shake *shake, const FixStep *step) {
    Array *position = &step->system->atoms.position;
    HoldArgs hold = begin_hold(shake, step, position, 0, 0);
    shake_clusters(shake, step->side, &hold, NULL);
    end_hold(shake, step, position);
    if (spans_ranks(step))
        halo_forward_positions(step->halo);
}

void shake_correct_velocities(Shake *shake, const FixStep *step, int half_kicks) {
    Array *velocity = &step->system->atoms.velocity;
    HoldArgs hold = begin_hold(shake, step, velocity, 1, kick_weight(step, half_kicks));
    rattle_cluster_launch(step->side, (int)shake->clusters.count, &hold);
    end_hold(shake, step, velocity);
}

/* `column` is the fixes' energy or virial of each atom. NULL if this step does not want them. */
static double *open_shares(const FixStep *step, Array *column) {
    if (!step->shares->are_wanted)
        return NULL;
    atom_shares_open(step->shares, PART_FIX, &step->system->atoms, step->side);
    return array_modify(column, step->side);
}

static void return_shares(const FixStep *step, Array *column) {
    if (step->shares->are_wanted && spans_ranks(step))
        halo_return(step->halo, step->side, column);
}

static void hold_and_tally(Shake *shake, const FixStep *step, HoldArgs *hold) {
    Array *atom_virial = &step->shares->virial[PART_FIX];
    hold->atom_virial = open_shares(step, atom_virial);
    shake_clusters(shake, step->side, hold, array_overwrite(&shake->virial, step->side));
    fix_add_virial(step, &shake->virial);
    return_shares(step, atom_virial);
}

void shake_add_forces(Shake *shake, const FixStep *step, int half_kicks) {
    double timestep = step->clock->timestep, weight = timestep * kick_weight(step, half_kicks);
    if (weight == 0)
        return;
    Array *force = &step->system->atoms.force;
    HoldArgs hold = begin_hold(shake, step, force, timestep, weight);
    hold.force_per_pull = 1 / weight;
    if (step->level == TALLY_FORCES)
        shake_clusters(shake, step->side, &hold, NULL);
    else
        hold_and_tally(shake, step, &hold);
    end_hold(shake, step, force);
}

void shake_restrain(Shake *shake, const FixStep *step) {
    Array *force = &step->system->atoms.force;
    Array *energy = &step->shares->energy[PART_FIX], *virial = &step->shares->virial[PART_FIX];
    RestrainArgs restrain = {.hold = begin_hold(shake, step, force, 0, 0),
                             .stiffness = shake->constraints.choice.stiffness};
    restrain.hold.force_per_pull = 1;
    restrain.hold.atom_virial = open_shares(step, virial);
    restrain.atom_energy = open_shares(step, energy);
    restrain_cluster_launch(step->side, (int)shake->clusters.count, &restrain,
                            array_overwrite(&shake->restraint_sums, step->side));
    fix_add_virial(step, &shake->restraint_sums);
    return_shares(step, virial);
    return_shares(step, energy);
    end_hold(shake, step, force);
}
