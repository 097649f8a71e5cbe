/* Spreading through private tiles. A warp's 32 atoms are neighbours, so their stencils overlap. It
 * adds them up, atom by atom, in a piece of mesh in shared memory, and then adds that to the mesh.
 */
#include "accel/cuda.cuh"
#include "kspace/stencil_layers.h"

/* Atoms are stored in columns along z. The sizes are odd so that a stencil spreads over the banks.
 */
template <int stencil_order, int across, int along> struct WarpSpace {
    static constexpr int order = stencil_order, X = across, Y = across, Z = along;
    scalar tile[X * Y * Z];
    scalar weight[3][order][WARP_SIZE + 1]; /* the charge is in those along x */
};

/* Twice as many small tiles fit a multiprocessor. They do where the mesh is coarse. */
template <int order> using LargeSpace = WarpSpace<order, 11, 27>;
template <int order>
using SmallSpace = std::conditional_t<order <= 5, WarpSpace<order, 9, 19>, LargeSpace<order>>;
enum { MOST_POINTS_PER_ATOM_FOR_SMALL_TILES = 2 };

static __device__ int warp_min(int value) {
    for (int distance = WARP_SIZE / 2; distance > 0; distance /= 2)
        value = min(value, __shfl_xor_sync(WHOLE_WARP, value, distance));
    return value;
}

struct Batch {
    unsigned lanes;
    int low[3], size[3]; /* of the part of the brick that their stencils cover */
};

/* Picks, from the lanes that wait, the first and as many more as fit a tile with it. */
template <typename Space> static __device__ Batch pick_batch(unsigned waiting, const int first[3]) {
    constexpr int order = Space::order;
    const int room[3] = {Space::X - order, Space::Y - order, Space::Z - order};
    bool fits = waiting >> threadIdx.x & 1;
    Batch batch;
#pragma unroll
    for (int axis = 0; axis < 3; axis++) {
        int anchor = __shfl_sync(WHOLE_WARP, first[axis], __ffs((int)waiting) - 1);
        fits &= abs(first[axis] - anchor) <= room[axis];
        batch.low[axis] = warp_min(fits ? first[axis] : anchor);
        fits &= first[axis] - batch.low[axis] <= room[axis];
        batch.size[axis] = order - warp_min(fits ? batch.low[axis] - first[axis] : 0);
    }
    batch.lanes = __ballot_sync(WHOLE_WARP, fits);
    return batch;
}

/* Lanes take the stencil's points in y and z, so no two add to one place. */
template <typename Space> static __device__ void add_to_tile(Space &space, int atom, int corner) {
    constexpr int order = Space::order;
#pragma unroll
    for (int start = 0; start < order * order; start += WARP_SIZE) {
        int point = start + (int)threadIdx.x, j = point / order, k = point % order;
        if (point >= order * order)
            break;
        scalar share = space.weight[1][j][atom] * space.weight[2][k][atom];
        scalar *place = &space.tile[corner + j * Space::Z + k];
#pragma unroll
        for (int i = 0; i < order; i++)
            place[i * Space::Y * Space::Z] += space.weight[0][i][atom] * share;
    }
    __syncwarp();
}

/* Lanes take the tile's points in z. It is left empty. */
template <typename Space>
static __device__ void flush_tile(const StencilArgs &a, scalar *tile, const Batch &batch) {
    ivec3 size = a.stencil.brick.size;
    int k = (int)threadIdx.x, z = (batch.low[2] + k) % size.z;
    for (int i = 0, x = batch.low[0]; i < batch.size[0] && k < batch.size[2];
         i++, x = next_point(x, size.x))
        for (int j = 0, y = batch.low[1]; j < batch.size[1]; j++, y = next_point(y, size.y)) {
            scalar *place = &tile[(i * Space::Y + j) * Space::Z + k], density = *place;
            *place = 0;
            if (density != 0)
                scalar_sum_add(&a.density[((size_t)x * size.y + y) * size.z + z], density, 1);
        }
    __syncwarp();
}

template <typename Space>
static __global__ void __launch_bounds__(WARP_SIZE)
    spread_in_tiles(const __grid_constant__ StencilArgs a, int count) {
    constexpr int order = Space::order;
    __shared__ Space space;
    int lane = (int)threadIdx.x, atom = (int)blockIdx.x * WARP_SIZE + lane;
    for (int point = lane; point < Space::X * Space::Y * Space::Z; point += WARP_SIZE)
        space.tile[point] = 0;
    await_earlier_kernels();
    Charge charge = a.charges[min(atom, count - 1)];
    Footing footing = stencil_footing(&a.stencil, &charge);
#pragma unroll
    for (int axis = 0; axis < 3; axis++)
#pragma unroll
        for (int point = 0; point < order; point++)
            space.weight[axis][point][lane] =
                (axis == 0 ? charge.q : 1) *
                spline_at(&a.stencil.weight, order, point, footing.offset[axis]);
    __syncwarp();

    unsigned waiting = __ballot_sync(WHOLE_WARP, atom < count && charge.q != 0);
    while (waiting) {
        Batch batch = pick_batch<Space>(waiting, footing.first);
        int corner =
            ((footing.first[0] - batch.low[0]) * Space::Y + footing.first[1] - batch.low[1]) *
                Space::Z +
            footing.first[2] - batch.low[2];
        for (unsigned lanes = batch.lanes; lanes; lanes &= lanes - 1) {
            int next = __ffs((int)lanes) - 1;
            add_to_tile(space, next, __shfl_sync(WHOLE_WARP, corner, next));
        }
        flush_tile<Space>(a, space.tile, batch);
        waiting &= ~batch.lanes;
    }
}

void WITH_PRECISION(pppm_spread_in_tiles)(const StencilArgs *arguments, int count) {
    ivec3 size = arguments->stencil.brick.size;
    bool is_coarse =
        (double)size.x * size.y * size.z < MOST_POINTS_PER_ATOM_FOR_SMALL_TILES * (double)count;
    WITH_ORDER(arguments->stencil.order,
               cuda_launch<STARTS_EARLY>("pppm_spread_in_tiles",
                                         is_coarse ? spread_in_tiles<SmallSpace<ORDER>>
                                                   : spread_in_tiles<LargeSpace<ORDER>>,
                                         divide_up(count, WARP_SIZE), WARP_SIZE, 0, *arguments,
                                         count))
}
