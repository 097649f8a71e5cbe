/* `compute rdf`. */
#include "base/fields.h"
#include "base/memory.h"
#include "measure/analysis/neighbors.h"
#include "measure/analysis/styles.h"

#include <omp.h>
#include <string.h>

enum { MOST_RDF_VALUES = 10000000 }; /* bins times functions */

/* The types of the central atoms and of those around them, ends included. */
typedef struct {
    int first[2], last[2];
} TypeRanges;

/* How many atoms of the group can be central, around, and both. */
enum { CENTRAL, AROUND, BOTH, ROLE_COUNT };

typedef struct {
    Compute base;
    double cutoff; /* 0 for the pair style's */
    int function_count;
    TypeRanges functions[];
} Rdf;

/* For each function, its ROLE_COUNT counts of atoms and then its bins. Each thread has a copy. */
typedef struct {
    const Rdf *rdf;
    double bins_per_length;
    size_t function_size, size;
    double *counts;
} Histograms;

static bool plays(const TypeRanges *ranges, int role, int type) {
    return type >= ranges->first[role] && type <= ranges->last[role];
}

static void count_pairs(const void *context, NeighborShell shell) {
    const Histograms *histograms = context;
    const Rdf *rdf = histograms->rdf;
    double *counts = histograms->counts + omp_get_thread_num() * histograms->size;
    for (int f = 0; f < rdf->function_count; f++, counts += histograms->function_size) {
        const TypeRanges *ranges = &rdf->functions[f];
        counts[AROUND] += plays(ranges, AROUND, shell.atom->type);
        if (!plays(ranges, CENTRAL, shell.atom->type))
            continue;
        counts[CENTRAL]++;
        counts[BOTH] += plays(ranges, AROUND, shell.atom->type);
        for (const Neighbor *n = shell.neighbors; n < shell.neighbors + shell.count; n++) {
            if (!(n->atom->groups & rdf->base.group) || !plays(ranges, AROUND, n->atom->type))
                continue;
            int bin = (int)(sqrt(n->squared) * histograms->bins_per_length);
            if (bin < rdf->base.rows)
                counts[ROLE_COUNT + bin]++;
        }
    }
}

static double ball_volume(const Box *box, double radius) {
    return box->dimension == 3 ? 4 * M_PI / 3 * pow(radius, 3) : M_PI * radius * radius;
}

/* Sets g(r) and the coordination number, in two columns of the table. An ideal gas would spread
 * evenly over the box all the pairs but those of an atom with itself. */
static void normalize(const Compute *compute, const Box *box, double width, const double *counts,
                      double *columns) {
    double pairs = counts[CENTRAL] * counts[AROUND] - counts[BOTH], within = 0;
    for (int bin = 0; bin < compute->rows && pairs > 0; bin++, columns += compute->columns) {
        double shell = ball_volume(box, (bin + 1) * width) - ball_volume(box, bin * width);
        within += counts[ROLE_COUNT + bin];
        columns[0] = counts[ROLE_COUNT + bin] / (pairs * shell / box_volume(box));
        columns[1] = within / counts[CENTRAL];
    }
}

static void tabulate(const Histograms *histograms, Simulation *simulation, double width,
                     double *values) {
    const Compute *compute = &histograms->rdf->base;
    double *counts = histograms->counts;
    for (int thread = 1; thread < omp_get_max_threads(); thread++)
        for (size_t k = 0; k < histograms->size; k++)
            counts[k] += counts[thread * histograms->size + k];
    comm_sum(simulation->comm, counts, (int)histograms->size);
    for (int bin = 0; bin < compute->rows; bin++)
        values[(size_t)bin * compute->columns] = (bin + 0.5) * width;
    for (int f = 0; f < histograms->rdf->function_count; f++)
        normalize(compute, system_box(&simulation->system, HOST), width,
                  counts + f * histograms->function_size, values + 1 + 2 * (size_t)f);
}

static bool measure(Compute *compute, Gauge *gauge, double *values) {
    const Rdf *self = (Rdf *)compute;
    double cutoff = self->cutoff;
    TRY(cutoff > 0 || neighbors_pair_cutoff(compute, gauge, &cutoff));
    double width = cutoff / compute->rows;
    Histograms histograms = {self, 1 / width, .function_size = ROLE_COUNT + (size_t)compute->rows};
    histograms.size = histograms.function_size * (size_t)self->function_count;
    histograms.counts = memory_zeroed(histograms.size * omp_get_max_threads(), sizeof(double));
    NeighborQuery query = {.group = compute->group, .cutoff = cutoff};
    bool ok = neighbors_visit(gauge->simulation, query, count_pairs, &histograms);
    if (ok)
        tabulate(&histograms, gauge->simulation, width, values);
    free(histograms.counts);
    return ok;
}

static bool read_functions(Rdf *self, Words *words, const System *system) {
    while (words_left(words) > 0 && strcmp(words_peek(words), "cutoff") != 0) {
        TypeRanges *ranges = &self->functions[self->function_count++];
        for (int role = CENTRAL; role <= AROUND; role++)
            TRY(words_type_range(words, system, ATOM_TYPES, &ranges->first[role],
                                 &ranges->last[role]));
    }
    if (self->function_count == 0)
        self->functions[self->function_count++] =
            (TypeRanges){{1, 1}, {MOST_ATOM_TYPES, MOST_ATOM_TYPES}};
    return true;
}

bool compute_rdf_new(Words *words, GroupMask group, Gauge *gauge, Compute **compute) {
    (void)group;
    static const ComputeMethods methods = {.table = measure};
    static const Field keywords[] = {{"cutoff", FIELD_NON_NEGATIVE, AT(Rdf, cutoff)}};
    Rdf *self =
        memory_zeroed(1, sizeof *self + (size_t)(words_left(words) + 1) * sizeof(TypeRanges));
    self->base.methods = &methods;
    *compute = &self->base;
    TRY(words_int(words, "the number of bins", 1, MOST_RDF_VALUES, &self->base.rows));
    TRY(read_functions(self, words, &gauge->simulation->system));
    if (self->function_count > MOST_RDF_VALUES / self->base.rows)
        return FAIL("%d functions of %d bins are more than the limit of %d values",
                    self->function_count, self->base.rows, MOST_RDF_VALUES);
    self->base.columns = 1 + 2 * self->function_count;
    return fields_read_keywords(words, "keyword", keywords, COUNT_OF(keywords), self);
}
