/* `compute centro/atom` (Kelchner, Plimpton and Hamilton, Phys. Rev. B 58, 11085): of all pairs of
 * an atom's N nearest neighbours, the sum of the N / 2 smallest |r_j + r_k|^2. */
#include "base/fields.h"
#include "base/memory.h"
#include "measure/analysis/neighbors.h"
#include "measure/analysis/styles.h"

enum { FCC_NEIGHBORS = 12, BCC_NEIGHBORS = 8, MOST_NEIGHBORS = 256 };
enum { COLUMNS_WITH_AXES = 10 };

typedef struct {
    Compute base;
    int neighbors;
    bool gives_axes;
} Centrosymmetry;

typedef struct {
    double imbalance; /* |r_j + r_k|^2 */
    vec3 span;        /* r_k - r_j */
} OppositePair;

/* Brings the `count` nearest to the front, by rising distance. */
static void put_nearest_first(NeighborShell shell, int count) {
    Neighbor *neighbors = shell.neighbors;
    for (int n = 1; n < shell.count; n++) {
        Neighbor next = neighbors[n];
        int place = int_min(n, count);
        for (; place > 0 && neighbors[place - 1].squared > next.squared; place--)
            neighbors[place] = neighbors[place - 1];
        neighbors[place] = next;
    }
}

/* `best` gets at least `wanted` pairs by rising imbalance, and has room for one more. */
static void find_opposites(const Neighbor *nearest, int count, int wanted, OppositePair *best) {
    int found = 0;
    for (int j = 0; j < count; j++)
        for (int k = j + 1; k < count; k++) {
            vec3 sum = vec3_add(nearest[j].apart, nearest[k].apart);
            OppositePair next = {vec3_dot(sum, sum), vec3_sub(nearest[k].apart, nearest[j].apart)};
            int place = int_min(found++, wanted);
            for (; place > 0 && best[place - 1].imbalance > next.imbalance; place--)
                best[place] = best[place - 1];
            best[place] = next;
        }
}

/* Along the two most symmetric pairs, and normal to both. */
static void store_axes(const OppositePair *best, double *values) {
    vec3 axes[] = {best[0].span, best[1].span, vec3_cross(best[0].span, best[1].span)};
    for (int k = 0; k < COUNT_OF(axes); k++) {
        double length = vec3_norm(axes[k]);
        for (int axis = 0; axis < 3 && length > 0; axis++)
            values[3 * k + axis] = axes[k].at[axis] / length;
    }
}

static void measure_atom(const void *context, NeighborShell shell) {
    const ShellValues *to = context;
    const Centrosymmetry *self = (const Centrosymmetry *)to->compute;
    if (shell.count < self->neighbors)
        return;
    double *values = to->values + (size_t)shell.index * (self->gives_axes ? COLUMNS_WITH_AXES : 1);
    int pairs = self->neighbors / 2;
    OppositePair best[pairs + 1];
    for (int k = 0; k <= pairs; k++)
        best[k] = (OppositePair){0};
    put_nearest_first(shell, self->neighbors);
    find_opposites(shell.neighbors, self->neighbors, pairs, best);
    for (int k = 0; k < pairs; k++)
        values[0] += best[k].imbalance;
    if (self->gives_axes)
        store_axes(best, values + 1);
}

static bool measure(Compute *compute, Gauge *gauge) {
    double cutoff = 0;
    return neighbors_pair_cutoff(compute, gauge, &cutoff) &&
           neighbors_measure(compute, gauge, cutoff, measure_atom);
}

bool compute_centrosymmetry_new(Words *words, GroupMask group, Gauge *gauge, Compute **compute) {
    (void)group, (void)gauge;
    static const ComputeMethods methods = {.per_atom = measure};
    static const Field keywords[] = {{"axes", FIELD_FLAG, AT(Centrosymmetry, gives_axes)}};
    Centrosymmetry *self = NEW(Centrosymmetry);
    self->base.methods = &methods;
    *compute = &self->base;
    if (words_accept(words, "fcc"))
        self->neighbors = FCC_NEIGHBORS;
    else if (words_accept(words, "bcc"))
        self->neighbors = BCC_NEIGHBORS;
    else
        TRY(words_int(words, "the number of neighbours (or fcc or bcc)", 2, MOST_NEIGHBORS,
                      &self->neighbors));
    if (self->neighbors % 2 != 0)
        return FAIL("the number of neighbours must be even, not %d", self->neighbors);
    TRY(fields_read_keywords(words, "keyword", keywords, COUNT_OF(keywords), self));
    self->base.atom_columns = self->gives_axes ? COLUMNS_WITH_AXES : 0;
    return true;
}
