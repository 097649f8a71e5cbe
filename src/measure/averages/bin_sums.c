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
                     .partial = ARRAY_OF(double, "bin sums"),
                     .sample = ARRAY_OF(ExactSum, "bin sample"),
                     .largest = ARRAY_OF(double, "bin unit")};
}

void bin_sums_release(BinSums *sums) {
    array_release(&sums->totals);
    array_release(&sums->partial);
    array_release(&sums->sample);
    array_release(&sums->largest);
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

static void add_on_threads(const BinSums *sums, int count, BinTerm term, double *partial) {
#pragma omp parallel for schedule(static, 1) firstprivate(term) if (sums->copies > 1)
    for (int copy = 0; copy < sums->copies; copy++) {
        double *own = partial + copy * sums->stride;
        Span span = span_of_part(count, copy, sums->copies);
        for (int i = span.first; i < span.end; i++)
            if (bin_term_counts(&term, i))
                own[term.bins[i] - 1] += bin_term_value(&term, i);
    }
}

static void add_on_device(BinSums *sums, int count, const BinTerm *term, double *partial) {
    array_reset(&sums->largest, 1);
    array_reset(&sums->sample, sums->stride * (size_t)sums->copies);
    double *largest = array_overwrite(&sums->largest, DEVICE);
    ExactSum *sample = array_zero(&sums->sample, DEVICE);
    largest_bin_term_launch(DEVICE, count, term, largest);
    add_atom_to_bin_launch(DEVICE, count,
                           &(BinAddArgs){*term, largest, sample, sums->copies, sums->stride});
    exact_sums_add_to(DEVICE, (int)sums->sample.count, sample, partial);
}

void bin_sums_add(BinSums *sums, int column, Side side, int count, const BinTerm *term) {
    double *partial = array_modify(&sums->partial, side);
    partial += sums->stride * sums->copies * column;
    if (side == DEVICE)
        add_on_device(sums, count, term, partial);
    else
        add_on_threads(sums, count, *term, partial);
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
