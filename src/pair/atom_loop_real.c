/* Launches the loop over LIST_ATOMS for a style. */
#include "pair/atom_loop_real_kernels.h"
#include "pair/loops.h"

#define LAUNCHES(name, potential, coulomb, loops)                                                  \
    {atom_forces_##potential##_##coulomb##_launch, atom_tally_##potential##_##coulomb##_launch},

static const struct {
    void (*forces)(Side, int, const PairLoopArgs *);
    void (*tally)(Side, int, const PairLoopArgs *, double *);
} launches[] = {PAIR_LOOPS(LAUNCHES)};

void WITH_PRECISION(run_atom_loop)(PairStyle style, TallyLevel level, Side side,
                                   const PairLoopArgs *arguments) {
    int count = arguments->selection.atom_count;
    if (level == TALLY_FORCES)
        launches[style].forces(side, count, arguments);
    else
        launches[style].tally(side, count, arguments, arguments->tally);
}
