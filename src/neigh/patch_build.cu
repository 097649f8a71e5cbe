/* The build of patches. A block finds and stages its patch's atoms, and its warps then fill the
 * rows (neigh/patch_rows.cuh). */
#include "neigh/patch_rows.cuh"

#include <cub/block/block_scan.cuh>

enum { FEWEST_THREADS = MOST_SEARCHED_COLUMNS, MOST_THREADS = 1024 };
constexpr float FAR_AWAY = 1e18F;

/* Counts of atoms, each in a field of its own, so that one scan sums all three. */
enum { STAGED_OWNED, STAGED_GHOSTS, PATCH_ATOMS, FIELD_BITS = 21 };

static __device__ uint64_t to_field(int field, Span atoms) {
    return (uint64_t)min(span_length(atoms), MOST_STAGED_GROUPS * GROUP_ATOMS - 1)
           << field * FIELD_BITS;
}

static __device__ int from_field(int field, uint64_t counts) {
    return (int)((counts >> field * FIELD_BITS) % (1 << FIELD_BITS));
}

/* What a thread finds in its column of the grid. */
struct Column {
    Span staged[ATOM_KINDS], own;
};

static __device__ Span patch_cells(const PatchBuildArgs &a, int axis, int index) {
    int padding = a.grid.shape.padding.at[axis];
    int64_t cells = a.grid.shape.cells.at[axis] - 2 * padding;
    return {padding + (int)(cells * index / a.cuts.at[axis]),
            padding + (int)(cells * (index + 1) / a.cuts.at[axis])};
}

static __device__ Column find_column(const PatchBuildArgs &a) {
    const GridView *grid = &a.grid;
    const GridShape &shape = grid->shape;
    int patch = (int)blockIdx.x;
    Span cells[3] = {patch_cells(a, 0, patch / a.cuts.z / a.cuts.y),
                     patch_cells(a, 1, patch / a.cuts.z % a.cuts.y),
                     patch_cells(a, 2, patch % a.cuts.z)};
    Search search;
    for (int axis = 0; axis < 3; axis++) {
        search.low[axis] =
            (float)(cells[axis].first - shape.padding.at[axis]) * shape.cell_size[axis];
        search.high[axis] =
            (float)(cells[axis].end - shape.padding.at[axis]) * shape.cell_size[axis];
    }
    search_begin(grid, &search);
    Span ys = cells_within(grid, &search, 1, 1);
    int x = search.x.first + (int)threadIdx.x / span_length(ys);
    int column = along_path(x, ys, shape.cells.y).first + (int)threadIdx.x % span_length(ys);
    int y = snake(x, column - x * shape.cells.y, shape.cells.y);
    Column found = {};
    if (x >= search.x.end ||
        gap_squared(grid, &search, 0, x) + gap_squared(grid, &search, 1, y) >= 1)
        return found;
    Span near = search_cells(grid, &search, x, column);
    found.staged[OWNED] = search_atoms(grid, near, OWNED);
    found.staged[GHOSTS] = search_atoms(grid, near, GHOSTS);
    if (x >= cells[0].first && x < cells[0].end && y >= cells[1].first && y < cells[1].end)
        found.own = search_atoms(grid, along_path(column, cells[2], shape.cells.z), OWNED);
    return found;
}

/* Takes room for a patch. One that does not fit gets no rows. */
static __device__ Patch claim_room(const PatchBuildArgs &a, uint64_t totals) {
    int own = from_field(PATCH_ATOMS, totals), ghosts = from_field(STAGED_GHOSTS, totals);
    if (own == 0)
        return {};
    Patch patch = {.groups = 1 + divide_up(from_field(STAGED_OWNED, totals) + ghosts, GROUP_ATOMS),
                   .rows = divide_up(own, PATCH_ROW_ATOMS),
                   .has_ghosts = ghosts > 0};
    if (own > MOST_PATCH_ATOMS)
        patch.groups = MOST_STAGED_GROUPS + 1;
    atomicMax(&a.needs[NEEDED_PATCH_GROUPS], patch.groups);
    patch.first_group = atomicAdd(&a.needs[NEEDED_GROUPS], patch.groups);
    patch.first_row = atomicAdd(&a.needs[NEEDED_ROWS], patch.rows);
    bool fits = patch.groups <= a.view.most_groups &&
                (int64_t)patch.first_group + patch.groups <= a.group_room;
    return fits ? patch : Patch{};
}

/* Gives the column's atoms their places. Owned atoms come first, after the empty group. */
static __device__ void place_column(const Column &column, uint64_t before, uint64_t totals,
                                    Spot *spots, uint16_t *own_places) {
    int first[] = {GROUP_ATOMS + from_field(STAGED_OWNED, before),
                   GROUP_ATOMS + from_field(STAGED_OWNED, totals) +
                       from_field(STAGED_GHOSTS, before)};
#pragma unroll
    for (int kind = 0; kind < ATOM_KINDS; kind++)
        for (int k = 0; k < span_length(column.staged[kind]); k++)
            spots[first[kind] + k].atom = column.staged[kind].first + k;
    for (int k = 0; k < span_length(column.own); k++)
        own_places[from_field(PATCH_ATOMS, before) + k] =
            (uint16_t)(first[OWNED] + column.own.first - column.staged[OWNED].first + k);
}

/* Loads the spots of the atoms up to place `end`, and finds the bounds of each group. */
static __device__ void stage_spots(const PatchBuildArgs &a, const Patch &patch, int end,
                                   const Stage &stage) {
    int places = patch.groups * GROUP_ATOMS;
    for (int place = (int)threadIdx.x; place < places; place += (int)blockDim.x) {
        Spot spot = {{FAR_AWAY, FAR_AWAY, FAR_AWAY}, NO_ATOM};
        if (place >= GROUP_ATOMS && place < end)
            load_spot(&a.grid, spot.atom = stage.spots[place].atom, spot.at);
        stage.spots[place] = spot;
        a.view.staged[(size_t)patch.first_group * GROUP_ATOMS + place] = spot.atom;
    }
    __syncthreads();
    for (int group = (int)threadIdx.x; group < Stage::bounded(patch.groups);
         group += (int)blockDim.x) {
        Spot low = {{FAR_AWAY, FAR_AWAY, FAR_AWAY}}, high = {{-FAR_AWAY, -FAR_AWAY, -FAR_AWAY}};
        for (int k = 0; k < GROUP_ATOMS && group < patch.groups; k++) {
            Spot spot = stage.spots[min(group * GROUP_ATOMS + (group + k) % GROUP_ATOMS, end - 1)];
            for (int axis = 0; axis < 3; axis++) {
                low.at[axis] = fminf(low.at[axis], spot.at[axis]);
                high.at[axis] = fmaxf(high.at[axis], spot.at[axis]);
            }
        }
        Spot *bounds = stage.bounds + 2 * group - group % WARP_SIZE;
        bounds[0] = low;
        bounds[WARP_SIZE] = high;
    }
}

/* Moves the atoms of light types to the end, backwards, so that the row where the two kinds meet
 * is compact too. Returns how many others there are. */
template <int threads, typename Scan>
static __device__ int put_light_atoms_last(const PatchBuildArgs &a, const Spot *spots,
                                           uint16_t *places, int count, Scan scan) {
    enum { SHARE = MOST_PATCH_ATOMS / threads };
    int first = (int)threadIdx.x * SHARE, own[SHARE];
    uint64_t is_full[SHARE], before[SHARE], total = 0;
    for (int k = 0; k < SHARE; k++) {
        own[k] = first + k < count ? places[first + k] : 0;
        is_full[k] = own[k] && !a.light_types[a.type[spots[own[k]].atom] - 1];
    }
    scan.ExclusiveSum(is_full, before, total);
    __syncthreads();
    for (int k = 0; k < SHARE; k++)
        if (own[k])
            places[is_full[k] ? before[k] : count - 1 - (first + k - before[k])] = (uint16_t)own[k];
    return (int)total;
}

template <int threads>
static __global__ void __launch_bounds__(threads, MOST_THREADS / threads)
    build_patch(const __grid_constant__ PatchBuildArgs a) {
    using Scan = cub::BlockScan<uint64_t, threads, cub::BLOCK_SCAN_WARP_SCANS>;
    extern __shared__ Spot memory[];
    __shared__ typename Scan::TempStorage scan_space;
    __shared__ uint16_t places[MOST_PATCH_ATOMS];
    __shared__ Patch claimed;

    Column column = find_column(a);
    uint64_t before = 0, totals = 0;
    Scan(scan_space)
        .ExclusiveSum(to_field(STAGED_OWNED, column.staged[OWNED]) +
                          to_field(STAGED_GHOSTS, column.staged[GHOSTS]) +
                          to_field(PATCH_ATOMS, column.own),
                      before, totals);
    if (threadIdx.x == 0)
        a.view.patches[blockIdx.x] = claimed = claim_room(a, totals);
    __syncthreads();
    Patch patch = claimed;
    if (patch.rows == 0)
        return;

    Stage stage(memory, a.view.most_groups, a.near_room);
    int atoms = from_field(PATCH_ATOMS, totals);
    place_column(column, before, totals, stage.spots, places);
    __syncthreads();
    stage_spots(a, patch,
                GROUP_ATOMS + from_field(STAGED_OWNED, totals) + from_field(STAGED_GHOSTS, totals),
                stage);
    patch.middle = stage.spots[places[atoms / 2]].atom;
    int full = a.light_types
                   ? put_light_atoms_last<threads>(a, stage.spots, places, atoms, Scan(scan_space))
                   : atoms;
    patch.full_rows = divide_up(full, PATCH_ROW_ATOMS);
    if (threadIdx.x == 0)
        a.view.patches[blockIdx.x] = patch;
    __syncthreads();
    fill_rows(a, patch, stage, places, atoms);
}

static __global__ void report_needs(int *needs, double *report) {
    report[threadIdx.x] = needs[threadIdx.x];
    needs[threadIdx.x] = 0;
}

/* Takes the smallest block with which a multiprocessor has the most threads. */
void build_patches(const PatchBuildArgs *arguments) {
    static void (*const kernels[])(PatchBuildArgs) = {build_patch<FEWEST_THREADS>,
                                                      build_patch<FEWEST_THREADS << 1>,
                                                      build_patch<FEWEST_THREADS << 2>};
    auto bytes = [&](int threads) {
        return Stage::bytes(arguments->view.most_groups, arguments->near_room, threads);
    };
    int best = 0, most_resident = 0;
    for (int k = 0, threads = FEWEST_THREADS;
         threads <= MOST_THREADS && bytes(threads) <= cuda_most_shared_bytes(); k++, threads *= 2) {
        int blocks = std::min(cuda_blocks_that_fit(bytes(threads)),
                              divide_up(arguments->view.patch_count, cuda_multiprocessor_count()));
        int resident = std::min(blocks * threads, (int)MOST_THREADS);
        best = resident > most_resident ? k : best;
        most_resident = std::max(most_resident, resident);
    }
    cuda_launch("build_patches", kernels[best], arguments->view.patch_count, FEWEST_THREADS << best,
                bytes(FEWEST_THREADS << best), *arguments);
    cuda_launch("report_patch_needs", report_needs, 1, NEED_COUNT, 0, arguments->needs,
                arguments->report);
}

void limit_patch_groups(int staged_bytes, int *groups) {
    *groups = std::min((int)(cuda_most_shared_bytes() / staged_bytes / GROUP_ATOMS),
                       (int)MOST_STAGED_GROUPS);
    while (Stage::bytes(*groups, *groups, FEWEST_THREADS) > cuda_most_shared_bytes())
        --*groups;
}

void count_patch_slots(int *slots) {
    *slots = 2 * cuda_multiprocessor_count();
}
