#include "bonded/term.h"

#include "base/blow_up.h"
#include "base/memory.h"
#include "bonded/list.h"
#include "bonded/rows.h"
#include "bonded/term_kernels.h"

typedef struct {
    ForceTerm base;
    BondedRun run;
    TermList list;
    Array rows[TERM_KINDS];    /* TypeRow */
    Array one_four;            /* OneFourRow; empty if no dihedral has a weight */
    Array slots;               /* vec3 */
    Array sums;                /* BONDED_SUM_SIZE doubles for each kind */
    Array bond_in_state;       /* int */
    Array pool, one_four_pool; /* see system/share_pool.h */
    bool was_listed, has_warned;
} BondedTerm;

static bool has_kinds(const BondedTerm *term) {
    for (int kind = 0; kind < TERM_KINDS; kind++)
        if (term->list.rows[kind])
            return true;
    return false;
}

static bool is_empty(const BondedTerm *term) {
    return term->list.layout.first_term[TERM_KINDS] == 0;
}

/* Kernels only note an overstretched bond. The host looks on the steps on which it waits anyway. */
static bool check_bond_states(BondedTerm *term) {
    if (!term->list.keeps_bond_ids || !term->was_listed)
        return true;
    Side side = term->base.side;
    double ids[BOND_STATES][2];
    take_bond_states_launch(side, BOND_STATES,
                            &(TakeBondStatesArgs){array_modify(&term->bond_in_state, side),
                                                  array_read(&term->list.bond_ids, side)},
                            kernel_mailbox(side));
    kernel_collect(side, ids[0], 2 * BOND_STATES);
    const double *broken = ids[BOND_BROKEN], *strained = ids[BOND_STRAINED];
    TRY(comm_agree(
        term->run.comm,
        broken[0] == 0 ||
            FAIL_BLOWN_UP(BEFORE_FORCES, (int64_t)broken[0],
                          "the FENE bond between atoms %.0f and %.0f has been stretched to twice "
                          "its limit R0; look for overlapping atoms or too long a timestep",
                          broken[0], broken[1])));
    if (term->has_warned)
        return true;
    term->has_warned = !comm_agree(
        term->run.comm, strained[0] == 0 || FAIL("FENE bond too long between atoms %.0f and %.0f; "
                                                 "its force is capped",
                                                 strained[0], strained[1]));
    if (term->has_warned)
        log_warn(term->run.log, "%s", error_message());
    return true;
}

/* Terms and constraints do not change in a run, so a kind that starts empty stays so. */
static void drop_empty_kinds(BondedTerm *term) {
    for (int kind = 0; kind < TERM_KINDS; kind++)
        if (comm_sum_int64(term->run.comm, listed_count(&term->list.layout, kind)) == 0)
            term->list.rows[kind] = NULL;
}

static bool refresh(ForceTerm *base, const ForceStep *step) {
    (void)step;
    BondedTerm *term = (BondedTerm *)base;
    if (!has_kinds(term))
        return true;
    TRY(check_bond_states(term));
    TRY(comm_agree(term->run.comm, term_list_build(&term->list, term->run.locator)));
    array_reset(&term->slots, (size_t)term->list.layout.first_slot[TERM_KINDS]);
    if (!term->was_listed)
        drop_empty_kinds(term);
    term->was_listed = true;
    return true;
}

/* The term runs where its input is. */
static void prepare(ForceTerm *base, const ForceStep *step) {
    (void)base;
    (void)step;
}

static SharePool open_pool(Array *pool, const ForceStep *step) {
    return step->shares ? share_pool_open(pool, step->system, step->atom_side) : (SharePool){0};
}

static void drain_pool(Array *pool, const ForceStep *step, ForcePart part) {
    if (step->shares)
        share_pool_add_to(pool, step->atom_side, &step->shares->energy[part],
                          &step->shares->virial[part]);
}

static TermForcesArgs shared_arguments(BondedTerm *term, const ForceStep *step) {
    Side side = step->atom_side;
    Atoms *atoms = &step->system->atoms;
    TermForcesArgs arguments = {.box = system_box(step->system, side),
                                .position = array_read(&atoms->position, side),
                                .bond_in_state = array_modify(&term->bond_in_state, side)};
    if (term->one_four.count > 0) {
        arguments.one_four.rows = array_read(&term->one_four, side);
        arguments.one_four.type = array_read(&atoms->type, side);
        arguments.one_four.charge = array_read(&atoms->charge, side);
        arguments.one_four.stride = atoms->type_count + 1;
        arguments.one_four.coulomb_constant = system_coulomb_constant(step->system);
        arguments.one_four_shares = open_pool(&term->one_four_pool, step);
    }
    return arguments;
}

static const struct {
    void (*forces)(Side side, int count, const TermForcesArgs *arguments);
    void (*forces_and_sums)(Side side, int count, const TermForcesArgs *arguments, double *sums);
} launches[TERM_KINDS] = {{bond_forces_launch, bond_forces_and_sums_launch},
                          {angle_forces_launch, angle_forces_and_sums_launch},
                          {dihedral_forces_launch, dihedral_forces_and_sums_launch},
                          {improper_forces_launch, improper_forces_and_sums_launch}};

static void compute_slots(BondedTerm *term, const ForceStep *step) {
    Side side = step->atom_side;
    const ListLayout *layout = &term->list.layout;
    const ListedTerm *terms = array_read(&term->list.terms, side);
    vec3 *slots = array_overwrite(&term->slots, side);
    double(*sums)[BONDED_SUM_SIZE] = array_overwrite(&term->sums, side);
    TermForcesArgs arguments = shared_arguments(term, step);
    for (int kind = 0; kind < TERM_KINDS; kind++) {
        int count = listed_count(layout, kind);
        if (count == 0)
            continue;
        arguments.terms = terms + layout->first_term[kind];
        arguments.slots = slots + layout->first_slot[kind];
        arguments.rows = array_read(&term->rows[kind], side);
        arguments.shares = open_pool(&term->pool, step);
        if (step->level == TALLY_FORCES)
            launches[kind].forces(side, count, &arguments);
        else
            launches[kind].forces_and_sums(side, count, &arguments, sums[kind]);
        drain_pool(&term->pool, step, PART_BOND + kind);
    }
    if (term->one_four.count > 0)
        drain_pool(&term->one_four_pool, step, PART_PAIR);
}

static bool start(ForceTerm *base, const ForceStep *step) {
    BondedTerm *term = (BondedTerm *)base;
    if (!is_empty(term))
        compute_slots(term, step);
    return step->level < TALLY_ENERGY || check_bond_states(term);
}

static void finish(ForceTerm *base, const ForceStep *step) {
    BondedTerm *term = (BondedTerm *)base;
    Side side = step->atom_side;
    Array *force = &step->system->atoms.force;
    if (step->forces_unset)
        array_zero(force, side);
    if (is_empty(term))
        return;
    gather_bonded_forces_launch(side, (int)force->count,
                                &(GatherSlotsArgs){array_read(&term->list.atom_starts, side),
                                                   array_read(&term->list.atom_slots, side),
                                                   array_read(&term->slots, side),
                                                   array_modify(force, side)});
    if (step->level > TALLY_FORCES)
        add_bonded_tally_launch(side, 1,
                                &(AddBondedTallyArgs){term->list.layout,
                                                      array_read(&term->sums, side),
                                                      array_modify(step->tally, side)});
}

static void destroy(ForceTerm *base) {
    BondedTerm *term = (BondedTerm *)base;
    term_list_release(&term->list);
    for (int kind = 0; kind < TERM_KINDS; kind++)
        array_release(&term->rows[kind]);
    array_release(&term->one_four);
    array_release(&term->slots);
    array_release(&term->sums);
    array_release(&term->bond_in_state);
    array_release(&term->pool);
    array_release(&term->one_four_pool);
    free(term);
}

static bool make_one_four_rows(BondedTerm *term) {
    const System *system = term->run.system;
    const SpecialBonds *special = &system->topology.special_bonds;
    if (special->lj[SPECIAL_14] != 0 || special->coul[SPECIAL_14] != 0)
        return FAIL("the 1-4 pairs would count twice; use 'special_bonds charmm', or weights of 0");
    int stride = system->atoms.type_count + 1;
    array_reset(&term->one_four, (size_t)stride * (size_t)stride);
    OneFourRow *rows = array_zero(&term->one_four, HOST);
    for (int i = 1; i < stride; i++)
        for (int j = 1; j < stride; j++) {
            OneFour pair;
            TRY(pair_one_four(term->run.pair, i, j, &pair));
            rows[i * stride + j] =
                one_four_row(pair.epsilon, pair.sigma, pair.inner_cutoff, pair.vdw_cutoff);
        }
    return true;
}

static bool take_kind(BondedTerm *term, const Bonded *bonded, TermKind kind) {
    RowTraits traits;
    TRY(bonded_make_rows(bonded, term->run.system, kind, &term->rows[kind], &traits));
    if (term->run.system->topology.total[kind] == 0)
        return true;
    if (!traits.has_style)
        log_warn(term->run.setup_log, "there are %ss but no %s_style, so they have no forces",
                 kind_names[kind], kind_names[kind]);
    term->list.rows[kind] = traits.has_forces ? &term->rows[kind] : NULL;
    term->list.keeps_bond_ids |= traits.can_break;
    return !traits.has_one_four || make_one_four_rows(term) ||
           FAIL_AT("a dihedral with a 1-4 weight");
}

static BondedTerm *term_new(const BondedRun *run) {
    BondedTerm *term = NEW(BondedTerm);
    *term = (BondedTerm){.base = {.side = run->locator ? run->locator->side : HOST,
                                  .phase = PHASE_BOND,
                                  .refresh = refresh,
                                  .prepare = prepare,
                                  .start = start,
                                  .finish = finish,
                                  .destroy = destroy},
                         .run = *run,
                         .one_four = ARRAY_OF(OneFourRow, "1-4 parameters"),
                         .slots = ARRAY_OF(vec3, "bonded forces"),
                         .sums = ARRAY_OF(double[BONDED_SUM_SIZE], "bonded sums"),
                         .pool = ARRAY_OF(ExactSum, "bonded shares"),
                         .one_four_pool = ARRAY_OF(ExactSum, "bonded shares"),
                         .bond_in_state = ARRAY_OF(int, "bond states")};
    for (int kind = 0; kind < TERM_KINDS; kind++)
        term->rows[kind] = ARRAY_OF(TypeRow, "bonded coefficients");
    term_list_init(&term->list);
    term->list.ties = run->ties;
    array_reset(&term->sums, TERM_KINDS);
    array_reset(&term->bond_in_state, BOND_STATES);
    array_zero(&term->bond_in_state, term->base.side);
    return term;
}

bool bonded_add_term(const Bonded *bonded, const BondedRun *run, ForceTerms *terms) {
    BondedTerm *term = term_new(run);
    bool ok = true;
    for (int kind = 0; ok && kind < TERM_KINDS; kind++)
        ok = take_kind(term, bonded, kind);
    if (ok && has_kinds(term))
        terms->at[terms->count++] = &term->base;
    else
        destroy(&term->base);
    return ok;
}
