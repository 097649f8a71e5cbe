/* The pair loop over LIST_WIDE_TILES. A block takes a row, and its warps take turns at the tiles. A
 * warp covers 8 of the row's atoms by the 4 of a cluster, so a tile is four passes, and a pass with
 * no pair in range costs next to nothing. */
#include "accel/kernel.h"
#include "pair/loops.h"
#include "pair/site.h"

enum { PASS_ATOMS = 8, PASSES = WIDE_TILE_ATOMS / PASS_ATOMS, WARPS_PER_ROW = 4 };

/* Sums a vector over four lanes, which differ in the two bits given. The lanes where those bits
 * spell 0, 1 and 2 return x, y and z. */
static __device__ real fold_axes(RealVector v, unsigned lane, unsigned low_bit, unsigned high_bit) {
    bool low = lane & low_bit, high = lane & high_bit;
    real xy = (low ? v.y : v.x) + __shfl_xor_sync(WHOLE_WARP, low ? v.x : v.y, low_bit);
    real z = v.z + __shfl_xor_sync(WHOLE_WARP, v.z, low_bit);
    return (high ? z : xy) + __shfl_xor_sync(WHOLE_WARP, high ? xy : z, high_bit);
}

struct RowAtom {
    Site site;
    int first_row;
    RealVector force;
};

/* Returns this lane's share of the force that atom j exerts. Bit 8 p of `listed` is for pass p. */
template <PairStyle style, TallyLevel level>
static __device__ __forceinline__ RealVector run_tile(const PairLoopArgs &a, RowAtom *atoms, int j,
                                                      unsigned listed, real *tally) {
    Site other = static_cast<const Site *>(a.sites)[j];
    int other_type = site_type(style, &a, other, j);
    RealVector exerted = {0, 0, 0};
#pragma unroll
    for (int pass = 0; pass < PASSES; pass++) {
        if (!(listed & (1U << (pass * PASS_ATOMS))))
            continue;
        RowAtom &atom = atoms[pass];
        RealVector apart = site_difference(atom.site, other);
        if (!(length_squared(apart) < a.longest_cutoff_squared))
            continue;
        real row[MOST_ROW_VALUES];
        load_row(style, &a, atom.first_row + other_type, row);
        RealVector force = interact(style, level, &a.ewald, true, apart,
                                    atom.site.charge * other.charge, row, tally);
        atom.force = real_vector_add(atom.force, force);
        exerted = real_vector_add(exerted, force);
    }
    return exerted;
}

template <PairStyle style, TallyLevel level>
static __global__ void __launch_bounds__(WARPS_PER_ROW *WARP_SIZE)
    run_wide_row(const __grid_constant__ PairLoopArgs a, double *row_tallies) {
    unsigned lane = threadIdx.x % WARP_SIZE, own = lane % PASS_ATOMS, member = lane / PASS_ATOMS;
    size_t first_atom = (size_t)blockIdx.x * WIDE_TILE_ATOMS + own;
    RowAtom atoms[PASSES];
#pragma unroll
    for (int pass = 0; pass < PASSES; pass++) {
        int i = (int)first_atom + pass * PASS_ATOMS;
        Site site = static_cast<const Site *>(a.sites)[i];
        atoms[pass] = {site, site_type(style, &a, site, i) * a.type_stride, {0, 0, 0}};
    }

    real tally[PAIR_TALLY_SIZE] = {};
    const WideTile *tile = static_cast<const WideTile *>(a.list.entries) +
                           (size_t)blockIdx.x * a.list.room + threadIdx.x / WARP_SIZE;
    for (int left = a.list.lengths[blockIdx.x] - (int)threadIdx.x / WARP_SIZE; left > 0;
         left -= WARPS_PER_ROW, tile += WARPS_PER_ROW) {
        unsigned j = tile->cluster * CLUSTER_SIZE + member;
        RealVector exerted = run_tile<style, level>(a, atoms, j, tile->mask[member] >> own, tally);
        real total = fold_axes(exerted, lane, 1, 2);
        total += __shfl_xor_sync(WHOLE_WARP, total, 4);
        if (own < 3 && total != 0)
            atomicAdd(&a.forces[3 * j + own], -total);
    }

#pragma unroll
    for (int pass = 0; pass < PASSES; pass++) {
        real total = fold_axes(atoms[pass].force, lane, PASS_ATOMS, 2 * PASS_ATOMS);
        if (member < 3)
            atomicAdd(&a.forces[3 * (first_atom + pass * PASS_ATOMS) + member], total);
    }
    if constexpr (level != TALLY_FORCES) {
        double totals[PAIR_TALLY_SIZE];
        for (int k = 0; k < PAIR_TALLY_SIZE; k++)
            totals[k] = tally[k];
        reduce_block<PAIR_TALLY_SIZE, REDUCE_SUM>(totals,
                                                  row_tallies + blockIdx.x * PAIR_TALLY_SIZE);
    }
}

#define KERNELS_OF(name, potential, coulomb)                                                       \
    {run_wide_row<STYLE_ID(potential, coulomb), TALLY_FORCES>,                                     \
     run_wide_row<STYLE_ID(potential, coulomb), TALLY_VIRIAL>,                                     \
     run_wide_row<STYLE_ID(potential, coulomb), TALLY_ENERGY>},

void WITH_PRECISION(run_wide_tile_loop)(PairStyle style, TallyLevel level,
                                        const PairLoopArgs *arguments) {
    static void (*const kernels[][TALLY_ENERGY + 1])(PairLoopArgs,
                                                     double *) = {PAIR_STYLES(KERNELS_OF)};
    int rows = arguments->list.rows;
    auto *row_tallies =
        static_cast<double *>(cuda_scratch(sizeof(double) * PAIR_TALLY_SIZE * rows));
    device()->fill(arguments->forces, 0, 3 * sizeof(scalar) * padded_count(arguments->atom_count));
    cuda_launch("pair tiles", kernels[style][level], rows, WARPS_PER_ROW * WARP_SIZE, 0, *arguments,
                row_tallies);
    if (level != TALLY_FORCES)
        cuda_launch("pair tally", reduce_blocks<PAIR_TALLY_SIZE, REDUCE_SUM>, 1, KERNEL_BLOCK_SIZE,
                    0, row_tallies, rows, arguments->tally);
}
