/* The pair loop over LIST_ATOMS: an item sums the forces on one atom. */
#pragma once

#include "accel/kernel.h"
#include "pair/site.h"

/* A list is read once a step, so it should not push the sites out of the cache. */
PHYSICS NeighborQuad stream_quad(const NeighborQuad *address) {
#ifdef __CUDA_ARCH__
    int4 loaded = __ldcs(reinterpret_cast<const int4 *>(address));
    return {{loaded.x, loaded.y, loaded.z, loaded.w}};
#else
    return *address;
#endif
}

PHYSICS RealVector sum_atom_row(PairStyle style, TallyLevel level, bool one_type,
                                const PairLoopArgs *a, int i, real *tally) {
    const Site *sites = (const Site *)a->sites;
    const NeighborQuad *quads = list_first_quad(&a->list, i);
    Site own = sites[i];
    int own_rows = site_type(style, a, own, i) * a->type_stride, length = a->list.lengths[i];
    real row[MOST_ROW_VALUES];
    load_row(style, level, a, 0, row);
    RealVector force = {0, 0, 0};
    NeighborQuad next = stream_quad(quads);
    UNROLL(1)
    for (int q = 1; q <= length; q++) {
        NeighborQuad neighbors = next;
        if (q < length)
            next = stream_quad(quads + (size_t)q * QUAD_STRIDE);
        UNROLL(4)
        for (int k = 0; k < 4; k++) {
            int j = neighbors.atom[k];
            Site other = sites[j];
            if (!one_type)
                load_row(style, level, a, own_rows + site_type(style, a, other, j), row);
            force = real_vector_add(force, interact(style, level, a, a->ewald.terms, j != i,
                                                    site_difference(own, other),
                                                    own.charge * other.charge, row, 1, tally));
        }
    }
    return force;
}

PHYSICS void run_atom_row(PairStyle style, TallyLevel level, const PairLoopArgs *a, int item,
                          double *totals) {
    int i = selected_atom(&a->selection, item);
    real tally[PAIR_TALLY_SIZE] = {0};
    RealVector force = style_traits(style).loops == LOOPS_FEW_TYPES && a->type_stride == 1
                           ? sum_atom_row(style, level, true, a, i, tally)
                           : sum_atom_row(style, level, false, a, i, tally);
    a->forces[3 * (size_t)i] = force.x;
    a->forces[3 * (size_t)i + 1] = force.y;
    a->forces[3 * (size_t)i + 2] = force.z;
    for (int k = 0; k < tally_width(level); k++)
        totals[k] += 0.5 * tally[k]; /* the pair is in its other atom's row too */
}

#define ATOM_LOOP(name, potential, coulomb, loops)                                                 \
    PHYSICS void atom_forces_##potential##_##coulomb(const PairLoopArgs *a, int i) {               \
        run_atom_row(STYLE_ID(potential, coulomb), TALLY_FORCES, a, i, NULL);                      \
    }                                                                                              \
    KERNEL(atom_forces_##potential##_##coulomb, PairLoopArgs)                                      \
    PHYSICS void atom_tally_##potential##_##coulomb(const PairLoopArgs *a, int i,                  \
                                                    double *totals) {                              \
        run_atom_row(STYLE_ID(potential, coulomb), TALLY_ENERGY, a, i, totals);                    \
    }                                                                                              \
    SUM_KERNEL(atom_tally_##potential##_##coulomb, PairLoopArgs, PAIR_TALLY_SIZE)
PAIR_LOOPS(ATOM_LOOP)
#undef ATOM_LOOP
