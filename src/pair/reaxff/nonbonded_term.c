#include "pair/reaxff/nonbonded_term.h"

#include "pair/reaxff/qeq.h"

/* In angstroms. Sites tell separations of up to 64, and listed atoms drift apart. */
static const double LONGEST_LIST_CUTOFF = 48;

bool reax_nonbonded_term_new(const ReaxRun *run, ForceTerm **term) {
    if (run->list_cutoff > LONGEST_LIST_CUTOFF)
        return FAIL("the longest ReaxFF cutoff and the skin add up to %g, and duomd's limit is %g",
                    run->list_cutoff, LONGEST_LIST_CUTOFF);
    PairContext context = {run->system, run->comm, run->log};
    TRY(!run->qeq || qeq_load_types(run->qeq, run->model, &context));
    *term = FOR_PRECISION(make_nonbonded_term, run->precision)(run);
    return true;
}
