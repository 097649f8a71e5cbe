/* The force term that PPPM and Ewald share. It works on the atoms' side; the solver has its own. */
#include "base/memory.h"
#include "kspace/long_range_real_kernels.h"
#include "kspace/solver.h"

typedef struct {
    ForceTerm term;
    KspaceRun run;
    Reducer reducer;
    Slab slab;
    Solver *solver;
    SolverData data;
    Array moments;
    ChargeTotals totals;
    int64_t atoms_in_totals;
    bool has_frame; /* of the present box */
} LongRange;

static bool corrects_slab(const LongRange *self) {
    return self->slab.on && !self->slab.no_z_force;
}

static bool refresh(ForceTerm *term, const ForceStep *step) {
    LongRange *self = (LongRange *)term;
    self->has_frame &= !box_is_shrink_wrapped(system_box(step->system, HOST));
    if (self->atoms_in_totals != step->system->atoms.total) {
        self->atoms_in_totals = step->system->atoms.total;
        self->totals = kspace_charge_totals(&self->run);
    }
    return !self->solver->refresh || self->solver->refresh(self->solver);
}

static void prepare(ForceTerm *term, const ForceStep *step) {
    LongRange *self = (LongRange *)term;
    SolverData *data = &self->data;
    Atoms *atoms = &step->system->atoms;
    Side side = step->atom_side;
    if (!self->has_frame)
        set_frame_launch(side, 1,
                         &(SetFrameArgs){array_overwrite(&data->frame, side),
                                         system_box(step->system, side), self->reducer});
    self->has_frame = !self->run.box_changes;
    array_reset(&data->charges, atoms->count);
    ReduceChargeArgs arguments = {.charges = array_overwrite(&data->charges, side),
                                  .position = array_read(&atoms->position, side),
                                  .charge = array_read(&atoms->charge, side),
                                  .frame = array_read(&data->frame, side),
                                  .shift = self->reducer.shift,
                                  .per_charge_unit = 1 / self->reducer.charge_unit};
    reduce_charge_launch(side, atoms->count, &arguments);
    if (corrects_slab(self)) {
        sum_slab_moments_launch(side, atoms->count, &arguments,
                                array_overwrite(&self->moments, side));
        comm_sum_array(self->run.comm, &self->moments);
    }
    array_prefetch(&data->frame, term->side);
    array_prefetch(&data->charges, term->side);
}

static bool start(ForceTerm *term, const ForceStep *step) {
    LongRange *self = (LongRange *)term;
    bool tallying = step->level != TALLY_FORCES;
    array_reset(&self->data.slopes, self->data.charges.count);
    self->solver->solve(self->solver, &self->data, tallying);
    array_prefetch(&self->data.slopes, step->atom_side);
    if (tallying)
        array_prefetch(&self->data.sums, step->atom_side);
    if (step->shares) {
        for (int kind = 0; kind < SHARE_KINDS; kind++)
            array_reset(&self->data.shares[kind], self->data.charges.count);
        self->solver->share(self->solver, &self->data);
    }
    return true;
}

static void add_to_tally(LongRange *self, const ForceStep *step, const double *moments) {
    Side side = step->atom_side;
    double *tally = array_modify(step->tally, side);
    TallyLongRangeArgs arguments = {.virial = tally + VIRIAL,
                                    .part_virial = tally + part_virial_slot(PART_KSPACE),
                                    .energy = tally + ENERGY_KSPACE,
                                    .sums = array_read(&self->data.sums, side),
                                    .frame = array_read(&self->data.frame, side),
                                    .moments = moments,
                                    .reducer = self->reducer,
                                    .net_charge = self->totals.net,
                                    .charge_squares = self->totals.squares,
                                    .adds_corrections = self->run.comm->rank == 0};
    tally_long_range_launch(side, SUM_ENERGY + 1, &arguments);
}

static void add_shares(LongRange *self, const ForceStep *step, const double *moments) {
    Atoms *atoms = &step->system->atoms;
    Side side = step->atom_side;
    ShareLongRangeArgs arguments = {.energy = array_modify(step->atom_energy, side),
                                    .virial = array_modify(step->atom_virial, side),
                                    .corrections =
                                        array_modify(&step->shares->energy[PART_KSPACE], side),
                                    .position = array_read(&atoms->position, side),
                                    .charge = array_read(&atoms->charge, side),
                                    .frame = array_read(&self->data.frame, side),
                                    .moments = moments,
                                    .reducer = self->reducer,
                                    .net_charge = self->totals.net};
    for (int kind = 0; kind < SHARE_KINDS; kind++)
        arguments.shares[kind] = array_read(&self->data.shares[kind], side);
    share_long_range_launch(side, atoms->count, &arguments);
}

static void finish(ForceTerm *term, const ForceStep *step) {
    LongRange *self = (LongRange *)term;
    Atoms *atoms = &step->system->atoms;
    Side side = step->atom_side;
    AddLongRangeForceArgs arguments = {
        .force = (step->forces_unset ? array_overwrite : array_modify)(&atoms->force, side),
        .slopes = array_read(&self->data.slopes, side),
        .position = array_read(&atoms->position, side),
        .charge = array_read(&atoms->charge, side),
        .frame = array_read(&self->data.frame, side),
        .moments = corrects_slab(self) ? array_read(&self->moments, side) : NULL,
        .coulomb = self->reducer.coulomb,
        .net_charge = self->totals.net,
        .forces_unset = step->forces_unset,
        .no_z_force = self->slab.no_z_force};
    add_long_range_force_launch(side, atoms->count, &arguments);
    if (step->level != TALLY_FORCES)
        add_to_tally(self, step, arguments.moments);
    if (step->shares)
        add_shares(self, step, arguments.moments);
}

static void destroy(ForceTerm *term) {
    LongRange *self = (LongRange *)term;
    self->solver->destroy(self->solver);
    array_release(&self->data.frame);
    array_release(&self->data.charges);
    array_release(&self->data.slopes);
    array_release(&self->data.sums);
    for (int kind = 0; kind < SHARE_KINDS; kind++)
        array_release(&self->data.shares[kind]);
    array_release(&self->moments);
    free(self);
}

ForceTerm *VARIANT(long_range_new)(const KspaceRun *run, const Reducer *reducer, Slab slab,
                                   Solver *solver) {
    LongRange *self = NEW(LongRange);
    *self = (LongRange){.term = {.side = run->side,
                                 .phase = PHASE_KSPACE,
                                 .refresh = refresh,
                                 .prepare = prepare,
                                 .start = start,
                                 .finish = finish,
                                 .destroy = destroy},
                        .run = *run,
                        .reducer = *reducer,
                        .slab = slab,
                        .solver = solver,
                        .data = {.frame = ARRAY_OF(Frame, "kspace frame"),
                                 .charges = ARRAY_OF(Charge, "kspace charges"),
                                 .slopes = ARRAY_OF(Triple, "kspace forces"),
                                 .sums = ARRAY_OF(double, "kspace sums")},
                        .moments = ARRAY_OF(double, "slab moments"),
                        .atoms_in_totals = -1};
    for (int kind = 0; kind < SHARE_KINDS; kind++)
        self->data.shares[kind] = ARRAY_OF(Triple, "kspace shares");
    array_reset(&self->data.frame, 1);
    array_reset(&self->data.sums, SUM_COUNT);
    array_reset(&self->moments, MOMENT_COUNT);
    return &self->term;
}
