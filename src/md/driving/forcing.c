#include "md/driving/forcing.h"

#include "base/memory.h"
#include "system/atom_shares.h"
#include "system/force_term_kernels.h"

#include <string.h>

void *forcing_new(size_t size, Fix flags, Fix **fix) {
    Forcing *forcing = memory_zeroed(1, size);
    forcing->fix = flags;
    forcing->fix.minimizes = true;
    forcing->fix.scalar_is_extensive = forcing->fix.vector_is_extensive = true;
    forcing->sums = ARRAY_OF(double, "fix sums");
    forcing->virial = ARRAY_OF(double, "fix virial");
    array_reset(&forcing->sums, SUM_COUNT);
    array_zero(&forcing->sums, HOST);
    *fix = &forcing->fix;
    return forcing;
}

static bool find_region(const Forcing *forcing, const FixStep *step, Region **region) {
    *region = NULL;
    return !forcing->region_id || region_find(*step->scope->regions, forcing->region_id, region);
}

bool forcing_check_region(const Forcing *forcing, const FixStep *step) {
    Region *region = NULL;
    return find_region(forcing, step, &region);
}

AtomSet fix_atoms(const Fix *fix, const FixStep *step) {
    return (AtomSet){
        .system = step->system, .comm = step->comm, .side = step->side, .group = fix->group};
}

bool forcing_update(Forcing *forcing, const FixStep *step, AtomSet *set) {
    *set = fix_atoms(&forcing->fix, step);
    TRY(find_region(forcing, step, &set->region));
    if (set->region && (set->region->varies || step->clock->step == step->clock->first_step))
        TRY(region_update(set->region, step->scope->variables));
    return parameters_update(&forcing->parameters, step->scope, forcing->fix.group);
}

Exertion forcing_exertion(const Forcing *forcing, const FixStep *step) {
    Atoms *atoms = &step->system->atoms;
    Exertion exertion = {.force = array_modify(&atoms->force, step->side)};
    if (forcing->fix.counts_virial && step->shares->are_wanted) {
        atom_shares_open(step->shares, PART_FIX, atoms, step->side);
        exertion.atom_virial = array_modify(&step->shares->virial[PART_FIX], step->side);
    }
    return exertion;
}

double *forcing_sums(Forcing *forcing, const FixStep *step, int slot) {
    return (double *)array_modify(&forcing->sums, step->side) + slot;
}

bool forcing_wants_virial(const Forcing *forcing, const FixStep *step) {
    return forcing->fix.counts_virial && step->level > TALLY_FORCES;
}

void forcing_add_virial(Forcing *forcing, const FixStep *step) {
    if (!forcing_wants_virial(forcing, step))
        return;
    const double *sums = array_read(&forcing->sums, step->side);
    array_reset(&forcing->virial, TENSOR_SIZE);
    add_to_slot_launch(
        step->side, TENSOR_SIZE,
        &(AddToSlotArgs){sums + SUM_VIRIAL, array_zero(&forcing->virial, step->side)});
    fix_add_virial(step, &forcing->virial);
}

Demand forcing_demand(Fix *fix, const FixStep *step) {
    Forcing *forcing = (Forcing *)fix;
    const Scope *scope = step->scope;
    return demand_join(parameters_demand(&forcing->parameters, scope),
                       region_demand(scope->regions, forcing->region_id, scope->variables));
}

void forcing_collect(Forcing *forcing, const FixStep *step, int slot, int count, double *values) {
    const double *sums = array_read(&forcing->sums, HOST);
    memcpy(values, sums + slot, (size_t)count * sizeof *values);
    comm_sum(step->comm, values, count);
}

double forcing_scalar(Fix *fix, const FixStep *step) {
    double energy = 0;
    forcing_collect((Forcing *)fix, step, SUM_ENERGY, 1, &energy);
    return energy;
}

void forcing_vector(Fix *fix, const FixStep *step, double *values) {
    forcing_collect((Forcing *)fix, step, SUM_VECTOR, fix->vector_size, values);
}

void forcing_carry(Fix *fix, const FixStep *step, Carrier *carrier) {
    (void)step;
    carry_sums(carrier, &((Forcing *)fix)->sums);
}

void forcing_destroy(Fix *fix) {
    Forcing *forcing = (Forcing *)fix;
    parameters_release(&forcing->parameters);
    array_release(&forcing->sums);
    array_release(&forcing->virial);
    free(forcing->region_id);
    free(forcing);
}
