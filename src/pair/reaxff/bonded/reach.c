#include "pair/reaxff/bonded/reach.h"

#include "pair/reaxff/bonded/bond_order.h"

/* The reach is found from above, to within 2^-30 of the cutoff, and kept that far clear of where
 * rounding decides. */
enum { HALVINGS = 30 };

static bool order_never_rises(const ReaxBond *p) {
    return (!p->has_sigma || p->p_bo1 * p->p_bo2 <= 0) &&
           (!p->has_pi || p->p_bo3 * p->p_bo4 <= 0) && (!p->has_pipi || p->p_bo5 * p->p_bo6 <= 0);
}

double reax_bond_reach(const ReaxModel *model, int i, int j) {
    const ReaxBond *p = &model->bonds[reax_pair_index(model->type_count, i, j)];
    double cutoff = model->control.bond_cutoff;
    if (p->is_missing || !order_never_rises(p))
        return cutoff;
    if (!p->has_sigma && !p->has_pi && !p->has_pipi)
        return 0;
    double bonded = 0, apart = cutoff;
    for (int halving = 0; halving < HALVINGS; halving++) {
        double middle = (bonded + apart) / 2;
        *(raw_orders(&model->globals, p, middle).value.whole > 0 ? &bonded : &apart) = middle;
    }
    return fmin(apart + (apart - bonded), cutoff);
}

static bool can_accept(const ReaxModel *model, int hydrogen, int acceptor) {
    if (model->types[hydrogen].hbond_role != HBOND_HYDROGEN ||
        model->types[acceptor].hbond_role != HBOND_DONOR_ACCEPTOR)
        return false;
    for (int donor = 0; donor < model->type_count; donor++)
        if (model->hbonds[reax_triple_index(model->type_count, donor, hydrogen, acceptor)].r0 > 0)
            return true;
    return false;
}

double reax_hydrogen_bond_reach(const ReaxModel *model, int hydrogen, int acceptor) {
    return can_accept(model, hydrogen, acceptor) ? model->control.hbond_cutoff : 0;
}
