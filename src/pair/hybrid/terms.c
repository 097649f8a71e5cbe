/* A hybrid's force terms: as few as will do. */
#include "pair/hybrid/hybrid.h"

#include "pair/hybrid/merge.h"
#include "pair/hybrid/watch.h"

#include <string.h>

static bool check_assignments(const Hybrid *self, const System *system) {
    Assignment used = 0;
    FOR_TYPE_PAIRS (i, j, all_type_pairs(system)) {
        Assignment assignment = self->assignments ? assignment_of(self->assignments, i, j) : 0;
        if (!assignment)
            return pair_lacks(i, j,
                              i == j ? "" : ", and they do not share a sub-style to mix them");
        used |= assignment;
    }
    for (int m = 0; m < self->count; m++)
        if (!(used >> m & 1))
            return FAIL("sub-style %s serves no pair of types; name it in a 'pair_coeff', or take "
                        "it out of 'pair_style'",
                        self->members[m]->style_name);
    return true;
}

static bool has_own_factors(const Pair *member) {
    return member->has_special_lj || member->has_special_coul;
}

static SpecialBonds factors_of(const Pair *member, const System *system) {
    SpecialBonds factors = system->topology.special_bonds;
    if (member->has_special_lj)
        memcpy(factors.lj, member->special.lj, sizeof factors.lj);
    if (member->has_special_coul)
        memcpy(factors.coul, member->special.coul, sizeof factors.coul);
    return factors;
}

static bool can_replace(double shared, double own) {
    return own == shared || (shared != 0 && shared != 1);
}

/* As in LAMMPS, since factors of 0 and 1 decide which pairs are listed. */
static bool check_factors(const Pair *member, const System *system) {
    const SpecialBonds *shared = &system->topology.special_bonds;
    SpecialBonds own = factors_of(member, system);
    for (int level = 0; level < SPECIAL_LEVELS; level++)
        if (!can_replace(shared->lj[level], own.lj[level]) ||
            !can_replace(shared->coul[level], own.coul[level]))
            return FAIL("'pair_modify special' cannot replace a 1-%d factor of 0 or 1; give "
                        "special_bonds one in between, such as 1e-10",
                        level + 2);
    return true;
}

bool hybrid_check(const Pair *pair, const PairRun *run, PairNeeds *needs) {
    const Hybrid *self = (const Hybrid *)pair;
    TRY(check_assignments(self, run->system));
    for (int m = 0; m < self->count; m++) {
        const Pair *member = self->members[m];
        PairNeeds own;
        if (!pair_check(member, run, &own) || !check_factors(member, run->system))
            return FAIL_AT("sub-style %s", member->style_name);
        if (own.water.oxygen_type != 0 && needs->water.oxygen_type != 0)
            return FAIL("a hybrid may have only one TIP4P sub-style");
        if (own.water.oxygen_type != 0)
            needs->water = own.water;
        needs->cutoff = fmax(needs->cutoff, own.cutoff);
        needs->is_many_body |= own.is_many_body;
    }
    return true;
}

/* Kspace sees the charge sites of a TIP4P sub-style, and any other sub-style sees their atoms. */
bool hybrid_follows_splitting(const Pair *pair, int type_i, int type_j) {
    const Hybrid *self = (const Hybrid *)pair;
    int servers = 0;
    bool follows = false, has_sites = false, sees_sites = false;
    for (int m = 0; m < self->count; m++) {
        const Pair *member = self->members[m];
        has_sites |= member->family == &tip4p_family;
        if (!member->needs_kspace || !pair_serves(member, type_i, type_j))
            continue;
        servers++;
        follows = pair_follows_splitting(member, type_i, type_j);
        sees_sites = member->family == &tip4p_family;
    }
    return servers == 1 && follows && sees_sites == has_sites;
}

static bool add_member_terms(const Pair *member, const PairRun *run, ForceTerms *terms) {
    int first = terms->count;
    SpecialBonds factors = factors_of(member, run->system);
    PairRun own = *run;
    own.special = &factors;
    TRY(pair_add_terms(member, &own, terms));
    for (int t = first; member->is_watched && t < terms->count; t++)
        terms->at[t] = watch_term(terms->at[t], sub_style_slot(member->member));
    return true;
}

static bool can_merge(const Pair *member) {
    return member->family->make_model && !member->is_watched && !member->is_off &&
           !has_own_factors(member);
}

static void add_merged_terms(const Hybrid *self, const PairRun *run, ForceTerms *terms) {
    PairModel models[MOST_SUB_STYLES];
    int count = 0;
    for (int m = 0; m < self->count; m++) {
        if (!can_merge(self->members[m]))
            continue;
        self->members[m]->family->make_model(self->members[m], run, &models[count]);
        int into = 0;
        while (into < count && !model_merge(&models[into], &models[count], run))
            into++;
        if (into < count)
            model_release(&models[count]);
        else
            count++;
    }
    for (int k = 0; k < count; k++) {
        model_add_terms(&models[k], run, terms);
        model_release(&models[k]);
    }
}

/* Many-body terms go first, since the first term sets the ghosts' forces and only they have any. */
bool hybrid_add_terms(const Pair *pair, const PairRun *shared_run, ForceTerms *terms) {
    const Hybrid *self = (const Hybrid *)pair;
    PairRun run = *shared_run;
    PairNeeds needs[MOST_SUB_STYLES];
    for (int m = 0; m < self->count; m++) {
        TRY(pair_check(self->members[m], &run, &needs[m]));
        run.has_full_shell |= needs[m].is_many_body;
    }
    for (int m = 0; m < self->count; m++)
        TRY(!needs[m].is_many_body || add_member_terms(self->members[m], &run, terms));
    add_merged_terms(self, &run, terms);
    for (int m = 0; m < self->count; m++)
        if (!needs[m].is_many_body && !can_merge(self->members[m]))
            TRY(add_member_terms(self->members[m], &run, terms));
    return true;
}
