#include "models.h"

#include "base/memory.h"
#include "neigh/list.h"

#include <string.h>

/* Three differences, three squares and two sums. */
enum { DISTANCE_FLOPS = 8 };

/* From r^2 to the force over r. A root, an inverse and an exponential each count as one. */
static double force_flops(const char *style) {
    static const struct {
        const char *part;
        double flops;
    } terms[] = {{"lj/cut", 8}, {"buck", 11}, {"coul/cut", 5}, {"coul/long", 33}};
    double flops = 1; /* the inverse */
    for (int t = 0; t < COUNT_OF(terms); t++)
        flops += strstr(style, terms[t].part) ? terms[t].flops : 0;
    return flops;
}

static Work pair_work(const Inventory *count) {
    if (strncmp(count->pair_style, "reax", strlen("reax")) == 0)
        return (Work){0};
    double sites = count->atoms + count->ghosts,
           forces = count->is_full_list ? count->atoms : sites;
    double summing = count->is_full_list ? 6 : 9;
    return (Work){DISTANCE_FLOPS * (count->listed_pairs - count->skipped_pairs) +
                      (force_flops(count->pair_style) + summing) * count->close_pairs,
                  count->list_bytes - count->skipped_bytes +
                      (4 * sites + 3 * forces) * count->scalar_bytes};
}

static Work list_work(const Inventory *count) {
    return (Work){DISTANCE_FLOPS * count->slots,
                  count->list_bytes + 3 * sizeof(float) * (count->atoms + count->ghosts)};
}

/* Horner's rule for each of p points on three axes. */
static double weight_flops(double p) {
    return 3 * p * 2 * (p - 1);
}

static Work spread_work(const Inventory *count) {
    double p = count->order;
    return (Work){count->atoms * (weight_flops(p) + p + p * p + 2 * p * p * p),
                  (4 * count->atoms + count->mesh_points) * count->scalar_bytes};
}

/* Sums along one axis after another. With ad, the first axis needs only a value and a slope. */
static Work gather_work(const Inventory *count) {
    double p = count->order, fields = count->is_analytic ? 1 : 3;
    double weights = (count->is_analytic ? 2 : 1) * weight_flops(p);
    double sums = (count->is_analytic ? 2 : 3) * 2 * p * p * p + 3 * 2 * (p * p + p);
    return (Work){count->atoms * (weights + sums),
                  (7 * count->atoms + fields * count->mesh_points) * count->scalar_bytes};
}

/* Over tiles the matrix is stored, and an element serves both its atoms. Over per-atom rows each
 * element is worked out afresh. */
static Work qeq_work(const Inventory *count) {
    enum { ELEMENT_FLOPS = 19 }; /* r, the shielded inverse, and the taper */
    double sites = count->atoms + count->ghosts, w = count->scalar_bytes;
    if (count->is_full_list)
        return (Work){DISTANCE_FLOPS * count->listed_pairs +
                          (ELEMENT_FLOPS + 2) * count->close_pairs,
                      count->list_bytes + (5 * sites + count->atoms) * w};
    double tile_bytes = sizeof(Tile) + CLUSTER_SIZE * CLUSTER_SIZE * w;
    return (Work){4 * count->close_pairs,
                  count->close_entries * tile_bytes + (sites + count->atoms) * w};
}

const KernelModel kernel_models[MODEL_COUNT] = {
    {"pair", {"pair_tiles", "pair_patches", "atom_forces_", "atom_tally_"}, pair_work, false},
    {"list",
     {"build_fans", "build_tiles", "build_patches", "build_wide_rows", "build_atom_row"},
     list_work,
     false},
    {"spread", {"pppm_spread"}, spread_work, false},
    {"gather", {"pppm_gather"}, gather_work, false},
    {"qeq", {"QEq product", "multiply_qeq_"}, qeq_work, true}};
