/* The pair loop over LIST_WIDE_TILES. A block takes a row, and its warps take turns at the tiles. A
 * warp covers 8 of the row's atoms by the 4 of a cluster, so a tile is four passes, and a pass with
 * no pair in range costs next to nothing. */
#include "accel/kernel.h"
#include "pair/loops.h"
#include "pair/site.h"

enum { PASS_ATOMS = 8, PASSES = WIDE_TILE_ATOMS / PASS_ATOMS, WARPS_PER_ROW = 4 };
/* Asking for no more leaves each thread the registers to keep its part of the row. */
enum { BLOCKS_PER_MULTIPROCESSOR = SCALAR_IS_FLOAT ? 6 : 3 };

/* Sums a vector over four lanes, which differ in the two bits given. The lanes where those bits
 * spell 0, 1 and 2 return x, y and z. */
static __device__ real fold_axes(RealVector v, unsigned lane, unsigned low_bit, unsigned high_bit) {
    bool low = lane & low_bit, high = lane & high_bit;
    real xy = (low ? v.y : v.x) + __shfl_xor_sync(WHOLE_WARP, low ? v.x : v.y, low_bit);
    real z = v.z + __shfl_xor_sync(WHOLE_WARP, v.z, low_bit);
    return (high ? z : xy) + __shfl_xor_sync(WHOLE_WARP, high ? xy : z, high_bit);
}

/* A lane's atoms of the row, one for each pass. */
struct RowAtom {
    Site site;
    int first_row;
    RealVector force;
};

/* A lane's atom of a tile. Bit 8 p of `listed` is for pass p. */
struct TileAtom {
    unsigned index, listed;
};

/* Returns this lane's share of the force that the tile's atom exerts. */
template <PairStyle style, TallyLevel level>
static __device__ __forceinline__ RealVector run_tile(const PairLoopArgs &a, int ewald_terms,
                                                      RowAtom *atoms, TileAtom j, real *tally) {
    Site other = static_cast<const Site *>(a.sites)[j.index];
    int other_type = site_type(style, &a, other, j.index);
    RealVector exerted = {0, 0, 0};
#pragma unroll
    for (int pass = 0; pass < PASSES; pass++) {
        RowAtom &atom = atoms[pass];
        RealVector apart = site_difference(atom.site, other);
        bool listed = j.listed & (1U << (pass * PASS_ATOMS));
        if (!mask_below(listed, length_squared(apart), a.longest_cutoff_squared))
            continue;
        real row[MOST_ROW_VALUES];
        load_row(style, level, &a, atom.first_row + other_type, row);
        RealVector force = interact(style, level, &a, ewald_terms, true, apart,
                                    atom.site.charge * other.charge, row, 1, tally);
        atom.force = real_vector_add(atom.force, force);
        exerted = real_vector_add(exerted, force);
    }
    return exerted;
}

template <PairStyle style, TallyLevel level>
static __device__ __forceinline__ void run_tiles(const PairLoopArgs &a, int ewald_terms, int row,
                                                 RowAtom *atoms, real *tally) {
    unsigned lane = threadIdx.x % WARP_SIZE, own = lane % PASS_ATOMS, member = lane / PASS_ATOMS;
    const WideTile *tiles =
        static_cast<const WideTile *>(a.list.entries) + (size_t)row * a.list.room;
    auto load = [&](int t) -> TileAtom {
        return {tiles[t].cluster * CLUSTER_SIZE + member, tiles[t].mask[member] >> own};
    };
    int length = a.list.lengths[row], t = (int)threadIdx.x / WARP_SIZE;
    TileAtom next = t < length ? load(t) : TileAtom{};
    while (t < length) {
        TileAtom j = next;
        t += WARPS_PER_ROW;
        if (t < length)
            next = load(t);
        real total = fold_axes(run_tile<style, level>(a, ewald_terms, atoms, j, tally), lane, 1, 2);
        total += __shfl_xor_sync(WHOLE_WARP, total, 4);
        if (own < 3)
            scalar_sum_add(&a.force_sums[3 * j.index + own], -total, 1 / QUANTUM);
    }
}

template <PairStyle style, TallyLevel level>
static __global__ void __launch_bounds__(WARPS_PER_ROW *WARP_SIZE, BLOCKS_PER_MULTIPROCESSOR)
    run_wide_row(const __grid_constant__ PairLoopArgs a, ReductionSpace space) {
    unsigned lane = threadIdx.x % WARP_SIZE, member = lane / PASS_ATOMS;
    int row = selected(&a.selection, (int)blockIdx.x);
    unsigned first_atom = row * WIDE_TILE_ATOMS + lane % PASS_ATOMS;
    RowAtom atoms[PASSES];
#pragma unroll
    for (int pass = 0; pass < PASSES; pass++) {
        int i = (int)first_atom + pass * PASS_ATOMS;
        Site site = static_cast<const Site *>(a.sites)[i];
        atoms[pass] = {site, site_type(style, &a, site, i) * a.type_stride, {0, 0, 0}};
    }

    real tally[PAIR_TALLY_SIZE] = {};
    if (SCALAR_IS_FLOAT && level != TALLY_ENERGY &&
        coulomb_is_damped(style_traits(style).coulomb) && a.ewald.terms <= EWALD_USUAL_TERMS)
        run_tiles<style, level>(a, EWALD_USUAL_TERMS, row, atoms, tally);
    else
        run_tiles<style, level>(a, a.ewald.terms, row, atoms, tally);

#pragma unroll
    for (int pass = 0; pass < PASSES; pass++) {
        real total = fold_axes(atoms[pass].force, lane, PASS_ATOMS, 2 * PASS_ATOMS);
        if (member < 3)
            scalar_sum_add(&a.force_sums[3 * (first_atom + pass * PASS_ATOMS) + member], total,
                           1 / QUANTUM);
    }
    if constexpr (level != TALLY_FORCES) {
        double totals[PAIR_TALLY_SIZE];
        for (int k = 0; k < PAIR_TALLY_SIZE; k++)
            totals[k] = tally[k];
        reduce_grid<PAIR_TALLY_SIZE, REDUCE_SUM>(totals, space);
    }
}

#define KERNELS_OF(name, potential, coulomb, loops)                                                \
    {run_wide_row<STYLE_ID(potential, coulomb), TALLY_FORCES>,                                     \
     run_wide_row < STYLE_ID(potential, coulomb),                                                  \
     LOOPS_##loops == LOOPS_BASIC ? TALLY_ENERGY : TALLY_VIRIAL >,                                 \
     run_wide_row<STYLE_ID(potential, coulomb), TALLY_ENERGY>},

void WITH_PRECISION(run_wide_tile_loop)(PairStyle style, TallyLevel level,
                                        const PairLoopArgs *arguments) {
    static void (*const kernels[][TALLY_ENERGY + 1])(PairLoopArgs,
                                                     ReductionSpace) = {PAIR_LOOPS(KERNELS_OF)};
    int rows = divide_up(arguments->selection.atom_count, WIDE_TILE_ATOMS);
    if (rows == 0)
        device()->fill(arguments->tally, 0, sizeof(double) * PAIR_TALLY_SIZE);
    cuda_launch("pair_tiles", kernels[style][level], rows, WARPS_PER_ROW * WARP_SIZE, 0, *arguments,
                reduction_space(rows, PAIR_TALLY_SIZE, arguments->tally));
}
