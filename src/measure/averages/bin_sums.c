#include "measure/averages/bin_sums.h"

#include "accel/threads.h"
#include "measure/averages/bin_sums_kernels.h"

#include <omp.h>

enum {
    DEVICE_COPIES = 128,
    FEWEST_ATOMS_PER_COPY = 256,
    LINE_DOUBLES = 16, /* copies lie this far apart, so that threads share no cache line */
};

BinSums bin_sums_new(void) {
    return (BinSums){.totals = ARRAY_OF(double, "bin totals"),
                     .partial = ARRAY_OF(double, "bin sums")};
}

void bin_sums_release(BinSums *sums) {
    array_release(&sums->totals);
    array_release(&sums->partial);
}

bool bin_sums_reset(BinSums *sums, const Simulation *simulation, int bins, int columns) {
    if (bins > MOST_BIN_SUMS / columns)
        return FAIL("%d bins of %d sums each are over the limit of %d", bins, columns,
                    MOST_BIN_SUMS);
    Side side = simulation->placement.atoms;
    sums->bins = bins;
    sums->columns = columns;
    /* The copies of a column never outnumber the atoms by much. */
    sums->copies = int_clamp(simulation->system.atoms.count / int_max(bins, FEWEST_ATOMS_PER_COPY),
                             1, side == DEVICE ? DEVICE_COPIES : omp_get_max_threads());
    sums->stride = (size_t)divide_up(bins, LINE_DOUBLES) * LINE_DOUBLES;
    array_reset(&sums->partial, sums->stride * (size_t)sums->copies * (size_t)columns);
    array_zero(&sums->partial, side);
    return true;
}

static void add_on_threads(const BinAddArgs *a, int count) {
#pragma omp parallel for schedule(static, 1) if (a->copies > 1)
    for (int copy = 0; copy < a->copies; copy++) {
        const BinTerm term = a->term;
        double *sums = a->partial + copy * a->stride;
        Span span = span_of_part(count, copy, a->copies);
        for (int i = span.first; i < span.end; i++)
            if (bin_term_counts(&term, i))
                sums[term.bins[i] - 1] += bin_term_value(&term, i);
    }
}

void bin_sums_add(BinSums *sums, int column, Side side, int count, const BinTerm *term) {
    double *partial = array_modify(&sums->partial, side);
    BinAddArgs arguments = {*term, partial + sums->stride * sums->copies * column, sums->copies,
                            sums->stride};
    if (side == DEVICE)
        add_atom_to_bin_launch(side, count, &arguments);
    else
        add_on_threads(&arguments, count);
}

void bin_sums_total(BinSums *sums, const Simulation *simulation) {
    Side side = simulation->placement.atoms;
    int count = sums->bins * sums->columns;
    array_reset(&sums->totals, (size_t)count);
    total_bin_copies_launch(side, count,
                            &(BinTotalArgs){array_read(&sums->partial, side),
                                            array_overwrite(&sums->totals, side), sums->bins,
                                            sums->columns, sums->copies, sums->stride});
    comm_sum_array(simulation->comm, &sums->totals);
}

void bin_sums_carry(BinSums *sums, const Simulation *simulation, Carrier *carrier) {
    if (!carrier->loads)
        bin_sums_total(sums, simulation);
    CARRY(carrier, sums->bins);
    CARRY(carrier, sums->columns);
    carry_array(carrier, &sums->totals);
    if (sums->totals.count == 0 || !bin_sums_reset(sums, simulation, sums->bins, sums->columns) ||
        simulation->comm->rank > 0)
        return;
    const double *total = array_read(&sums->totals, HOST);
    double *partial = array_modify(&sums->partial, HOST);
    for (int bin = 0; bin < sums->bins; bin++)
        for (int column = 0; column < sums->columns; column++)
            partial[sums->stride * sums->copies * column + bin] = *total++;
}
