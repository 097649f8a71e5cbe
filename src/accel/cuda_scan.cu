/* A prefix sum in one launch that can be held back, where CUB's takes two that cannot. Each block
 * sums its part, tells the later blocks, and then scans the part from what the earlier ones told.
 */
#include "accel/cuda_sort.cuh"

#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>

enum { THREADS = 512, THREAD_ITEMS = 4, TILE = THREADS * THREAD_ITEMS, MOST_BLOCKS = THREADS };

/* A part's sum, under the number of the launch that found it. */
static __device__ volatile uint64_t part_sums[STREAM_COUNT][MOST_BLOCKS];

static __device__ int sum_of_earlier_parts(int own_share, Stream stream, unsigned launch) {
    using Reduce = cub::BlockReduce<int, THREADS>;
    __shared__ Reduce::TempStorage space[2];
    int own = Reduce(space[0]).Sum(own_share);
    if (threadIdx.x == 0)
        part_sums[stream][blockIdx.x] = (uint64_t)launch << 32 | (uint32_t)own;
    uint64_t told = 0;
    while (threadIdx.x < blockIdx.x && told >> 32 != launch)
        told = part_sums[stream][threadIdx.x];
    return Reduce(space[1]).Sum((int)(uint32_t)told);
}

static __global__ void __launch_bounds__(THREADS)
    scan_parts(const __grid_constant__ Scan scan, int part, Stream stream, unsigned launch) {
    using TileScan = cub::BlockScan<int, THREADS, cub::BLOCK_SCAN_WARP_SCANS>;
    __shared__ TileScan::TempStorage space;
    __shared__ int start;
    await_earlier_kernels();
    int64_t first = (int64_t)blockIdx.x * part, end = min(first + part, (int64_t)scan.length);
    int share = 0;
#pragma unroll 4
    for (int64_t i = first + threadIdx.x; i < end; i += THREADS)
        share += scan.counts[i];
    int earlier = sum_of_earlier_parts(share, stream, launch);
    if (threadIdx.x == 0)
        start = scan.offset + earlier;
    __syncthreads();
    int sum = start;
    for (int64_t tile = first; tile < end; tile += TILE) {
        int64_t own = tile + threadIdx.x * THREAD_ITEMS;
        int values[THREAD_ITEMS], tile_sum = 0;
        for (int k = 0; k < THREAD_ITEMS; k++)
            values[k] = own + k < end ? scan.counts[own + k] : 0;
        TileScan(space).ExclusiveSum(values, values, tile_sum);
        for (int k = 0; k < THREAD_ITEMS && own + k < end; k++)
            scan_store(&scan, (int)own + k, sum + values[k]);
        sum += tile_sum;
        __syncthreads();
    }
    if (blockIdx.x == gridDim.x - 1 && threadIdx.x == 0)
        scan_store_total(&scan, sum);
}

void cuda_scan(const Scan *scan) {
    static unsigned launches;
    launches = launches % UINT32_MAX + 1; /* never 0, which the sums are under at first */
    int tiles = std::max(divide_up(scan->length, TILE), 1);
    int part_tiles = divide_up(tiles, MOST_BLOCKS);
    cuda_launch<STARTS_EARLY>("scan_counts", scan_parts, divide_up(tiles, part_tiles), THREADS, 0,
                              *scan, part_tiles * TILE, device_stream(), launches);
}
