/* ReaxFF's nonbonded force term: equilibrates the charges and sums over the pairs on its own side,
 * and adds the results and the self energy where the atoms live. */
#include "pair/reaxff/nonbonded_term.h"

#include "base/memory.h"
#include "pair/reaxff/nonbonded_pairs.h"
#include "pair/reaxff/nonbonded_real_kernels.h"
#include "pair/reaxff/qeq_solver.h"

#include <string.h>

/* The relative residual of a charge solve that the rounding of a product already hides. */
static const double LEAST_RESIDUAL = SCALAR_IS_FLOAT ? 1e-8 : 1e-15;

typedef struct {
    ForceTerm base;
    NonbondedPairs pairs;
    QeqSolver *solver; /* NULL if charges are fixed */
    Array sums[SUM_KINDS], tally, types, self_energy;
} Nonbonded;

static bool refresh(ForceTerm *base, const ForceStep *step) {
    Nonbonded *term = (Nonbonded *)base;
    WITH_PRECISION(nonbonded_pairs_refresh)(&term->pairs, step->atom_side);
    return !term->solver || qeq_solver_refresh(term->solver);
}

static void prepare(ForceTerm *base, const ForceStep *step) {
    WITH_PRECISION(nonbonded_pairs_pack)(&((Nonbonded *)base)->pairs, step->atom_side);
}

static bool start(ForceTerm *base, const ForceStep *step) {
    Nonbonded *term = (Nonbonded *)base;
    TRY(!term->solver || qeq_solver_run(term->solver, step));
    WITH_PRECISION(nonbonded_pairs_charge)(&term->pairs);
    for (AtomSum sum = SUM_FORCE; sum < SUM_KINDS; sum++) {
        if (!WITH_PRECISION(atom_sum_destination)(sum, step))
            continue;
        TallyLevel level = sum == SUM_FORCE ? step->level : TALLY_FORCES;
        Array *sums = &term->sums[sum];
        WITH_PRECISION(nonbonded_pairs_sum)(&term->pairs, sum, sums, level, &term->tally);
        array_prefetch(sums, step->atom_side);
    }
    return true;
}

static const double *add_self_energy(Nonbonded *term, const ForceStep *step) {
    Atoms *atoms = &step->system->atoms;
    Side side = step->atom_side;
    double *total = array_overwrite(&term->self_energy, side);
    sum_self_energy_launch(
        side, atoms->count,
        &(SelfEnergyArgs){.charge = array_read(&atoms->charge, side),
                          .type = array_read(&atoms->type, side),
                          .types = array_read(&term->types, side),
                          .atom_energy =
                              step->atom_energy ? array_modify(step->atom_energy, side) : NULL},
        total);
    return total;
}

static void finish(ForceTerm *base, const ForceStep *step) {
    Nonbonded *term = (Nonbonded *)base;
    Side side = step->atom_side;
    WITH_PRECISION(atom_sums_add)(term->sums, step);
    if (step->level == TALLY_FORCES)
        return;
    const double *self = step->level == TALLY_ENERGY ? add_self_energy(term, step) : NULL;
    add_nonbonded_tally_launch(side, 1,
                               &(AddNonbondedTallyArgs){array_read(&term->tally, side), self,
                                                        array_modify(step->tally, side)});
}

static void destroy(ForceTerm *base) {
    Nonbonded *term = (Nonbonded *)base;
    for (AtomSum sum = SUM_FORCE; sum < SUM_KINDS; sum++)
        array_release(&term->sums[sum]);
    array_release(&term->tally);
    array_release(&term->types);
    array_release(&term->self_energy);
    qeq_solver_free(term->solver);
    WITH_PRECISION(nonbonded_pairs_release)(&term->pairs);
    free(term);
}

ForceTerm *VARIANT(make_nonbonded_term)(const ReaxRun *run) {
    Nonbonded *term = NEW(Nonbonded);
    *term = (Nonbonded){.base = {.side = run->side,
                                 .phase = PHASE_PAIR,
                                 .refresh = refresh,
                                 .prepare = prepare,
                                 .start = start,
                                 .finish = finish,
                                 .destroy = destroy},
                        .tally = ARRAY_OF(double, "nonbonded tally"),
                        .types = ARRAY_OF(ReaxType, "ReaxFF types"),
                        .self_energy = ARRAY_OF(double, "self energy")};
    for (AtomSum sum = SUM_FORCE; sum < SUM_KINDS; sum++)
        term->sums[sum] = ARRAY_OF(scalar, "nonbonded sums");
    array_reset(&term->tally, PAIR_TALLY_SIZE);
    array_reset(&term->self_energy, 1);
    array_reset(&term->types, (size_t)run->model->type_count);
    memcpy(array_overwrite(&term->types, HOST), run->model->types,
           term->types.count * sizeof(ReaxType));
    WITH_PRECISION(nonbonded_pairs_init)(&term->pairs, run);
    if (run->qeq)
        term->solver = qeq_solver_new(run, (QeqMatrix){WITH_PRECISION(nonbonded_pairs_multiply),
                                                       &term->pairs, LEAST_RESIDUAL});
    return &term->base;
}
