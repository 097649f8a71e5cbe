/* The build of patches. A block finds and stages its patch's atoms, and its warps then fill the
 * rows: first they pick the groups whose bounds come near a row, and then each lane tries its own
 * member of those. */
#include "accel/cuda.cuh"
#include "neigh/patch_build.h"

#include <cub/block/block_scan.cuh>

enum { FEWEST_THREADS = MOST_SEARCHED_COLUMNS, MOST_THREADS = 512, GROUPS_AT_ONCE = 4 };
static_assert((int)PATCH_ROW_LANES == (int)WARP_SIZE);
constexpr float FAR_AWAY = 1e18F;

struct ALIGNED(16) Spot {
    float at[3];
    int atom;
};

struct Bounds {
    float low[3], high[3];
};

/* The parts of shared memory that grow with the number of groups. */
struct Stage {
    Spot *spots;
    float *bounds;  /* six arrays: the low ends of the groups, and then the high ends */
    uint16_t *near; /* for each warp, the groups near its row */
    int room;

    static constexpr __host__ __device__ int padded(int groups) {
        return (groups + GROUPS_AT_ONCE) / GROUPS_AT_ONCE * GROUPS_AT_ONCE;
    }
    static constexpr size_t group_bytes(int threads) {
        return GROUP_ATOMS * sizeof(Spot) + sizeof(Bounds) + threads / WARP_SIZE * sizeof(uint16_t);
    }
    __device__ Stage(Spot *memory, int groups) : spots(memory), room(padded(groups)) {
        bounds = reinterpret_cast<float *>(spots + room * GROUP_ATOMS);
        near = reinterpret_cast<uint16_t *>(bounds + 6 * room) + threadIdx.x / WARP_SIZE * room;
    }
};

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
    for (int group = (int)threadIdx.x; group < patch.groups; group += (int)blockDim.x) {
        Bounds bounds = {{FAR_AWAY, FAR_AWAY, FAR_AWAY}, {-FAR_AWAY, -FAR_AWAY, -FAR_AWAY}};
        for (int k = 0; k < GROUP_ATOMS; k++) {
            Spot spot = stage.spots[min(group * GROUP_ATOMS + (group + k) % GROUP_ATOMS, end - 1)];
            for (int axis = 0; axis < 3; axis++) {
                bounds.low[axis] = fminf(bounds.low[axis], spot.at[axis]);
                bounds.high[axis] = fmaxf(bounds.high[axis], spot.at[axis]);
            }
        }
        for (int axis = 0; axis < 3; axis++) {
            stage.bounds[axis * stage.room + group] = bounds.low[axis];
            stage.bounds[(3 + axis) * stage.room + group] = bounds.high[axis];
        }
    }
}

/* Moves the atoms of light types to the end, in order. Returns how many others there are. */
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
            places[is_full[k] ? before[k] : total + first + k - before[k]] = (uint16_t)own[k];
    return (int)total;
}

static __device__ float distance_squared(const float *a, const float *b) {
    float x = a[0] - b[0], y = a[1] - b[1], z = a[2] - b[2];
    return x * x + y * y + z * z;
}

/* Lists the groups whose bounds are within reach of the row's, and then GROUPS_AT_ONCE zeros. */
static __device__ int find_near_groups(const Stage &stage, int groups, const Spot &own) {
    int lane = (int)threadIdx.x % WARP_SIZE, count = 0;
    Bounds row;
    for (int axis = 0; axis < 3; axis++) {
        row.low[axis] = row.high[axis] = own.at[axis];
        for (int distance = GROUP_ATOMS; distance < WARP_SIZE; distance *= 2) {
            row.low[axis] =
                fminf(row.low[axis], __shfl_xor_sync(WHOLE_WARP, row.low[axis], distance));
            row.high[axis] =
                fmaxf(row.high[axis], __shfl_xor_sync(WHOLE_WARP, row.high[axis], distance));
        }
    }
    for (int first = 1; first < groups; first += WARP_SIZE) {
        int group = first + lane;
        const float *bounds = stage.bounds + min(group, groups - 1);
        float squared = 0;
        for (int axis = 0; axis < 3; axis++) {
            float gap = fmaxf(0, fmaxf(bounds[axis * stage.room] - row.high[axis],
                                       row.low[axis] - bounds[(3 + axis) * stage.room]));
            squared += gap * gap;
        }
        bool is_near = squared < 1 && group < groups;
        unsigned near = __ballot_sync(WHOLE_WARP, is_near);
        if (is_near)
            stage.near[count + __popc(near & ((1U << lane) - 1))] = (uint16_t)group;
        count += __popc(near);
    }
    if (lane < GROUPS_AT_ONCE)
        stage.near[count + lane] = 0;
    __syncwarp();
    return count;
}

/* The squared distance within which a neighbour may have to be left out. */
static __device__ float exclusion_reach(const PatchBuildArgs &a, const Spot &own) {
    float reach = 0;
    if (a.first_special)
        for (int k = a.first_special[own.atom] + (int)threadIdx.x % GROUP_ATOMS;
             k < a.first_special[own.atom + 1]; k += GROUP_ATOMS) {
            if (a.special_pairs[k].nearest == NO_ATOM)
                continue;
            float partner[3];
            load_spot(&a.grid, a.special_pairs[k].nearest, partner);
            reach = fmaxf(reach, distance_squared(partner, own.at) * (1 + 0x1p-20F));
        }
    for (int distance = 1; distance < GROUP_ATOMS; distance *= 2)
        reach = fmaxf(reach, __shfl_xor_sync(WHOLE_WARP, reach, distance));
    return rules_name_atom(&a.rules, own.atom) ? 1 : fminf(reach, 1);
}

static __device__ __noinline__ bool is_left_out(const PatchBuildArgs &a, int i, int j) {
    if (a.first_special)
        for (int k = a.first_special[i]; k < a.first_special[i + 1]; k++)
            if (a.special_pairs[k].nearest == j)
                return true;
    return rules_cover_pair(&a.rules, i, j);
}

/* A lane's part of a row. Entries shift into `word` behind a 1, which shows when it is full. */
struct LaneRow {
    uint32_t *words;
    unsigned room, length = 0;
    uint32_t word = 1;

    /* It has no branch, since some lane of the warp would take it every time. */
    __device__ void append_if(bool is_wanted, unsigned group) {
        word = is_wanted ? (word << ENTRY_BITS) + group : word;
        bool is_full = word >= 1U << WORD_ENTRIES * ENTRY_BITS;
        asm volatile("{ .reg .pred p; setp.ne.s32 p, %0, 0; @p st.global.u32 [%1], %2; }" ::"r"(
                         (int)(is_full & (length < room))),
                     "l"(words + length * PATCH_ROW_LANES), "r"(word));
        length += is_full;
        word = is_full ? 1 : word;
    }
    /* Makes all lanes as long as the longest, and returns that length. */
    __device__ int finish() {
        for (int k = 1; k < WORD_ENTRIES; k++)
            append_if(word != 1, 0);
        unsigned longest = max(warp_max((int)length), 1);
        for (; length < min(longest, room); length++)
            words[length * PATCH_ROW_LANES] = 0;
        return (int)longest;
    }
};

/* `reach` is 1, or 0 for lanes that have no atom and so take no neighbours. */
static __device__ int fill_row(const PatchBuildArgs &a, const Stage &stage, int groups, int row,
                               Spot own, float reach) {
    int count = find_near_groups(stage, groups, own);
    float checked = exclusion_reach(a, own);
    const Spot *members = stage.spots + threadIdx.x % GROUP_ATOMS;
    LaneRow lane = {patch_row_words(&a.view, row) + threadIdx.x % WARP_SIZE, (unsigned)a.view.room};
    for (int first = 0; first < count; first += GROUPS_AT_ONCE) {
        ushort4 four = *reinterpret_cast<const ushort4 *>(stage.near + first);
        unsigned group[GROUPS_AT_ONCE] = {four.x, four.y, four.z, four.w};
        float squared[GROUPS_AT_ONCE], least = 1;
        Spot other[GROUPS_AT_ONCE];
#pragma unroll
        for (int k = 0; k < GROUPS_AT_ONCE; k++) {
            other[k] = members[group[k] * GROUP_ATOMS];
            squared[k] = distance_squared(other[k].at, own.at);
            least = fminf(least, squared[k]);
        }
        if (least <= checked) {
#pragma unroll
            for (int k = 0; k < GROUPS_AT_ONCE; k++)
                if (squared[k] <= checked &&
                    (other[k].atom == own.atom || is_left_out(a, own.atom, other[k].atom)))
                    squared[k] = 1;
        }
#pragma unroll
        for (int k = 0; k < GROUPS_AT_ONCE; k++)
            lane.append_if(squared[k] < reach, group[k]);
    }
    return lane.finish();
}

static __device__ void fill_rows(const PatchBuildArgs &a, const Patch &patch, const Stage &stage,
                                 const uint16_t *places, int atoms) {
    int lane = (int)threadIdx.x % WARP_SIZE, longest = 0;
    for (int r = (int)threadIdx.x / WARP_SIZE; r < patch.rows; r += (int)blockDim.x / WARP_SIZE) {
        int index = r * PATCH_ROW_ATOMS + lane / GROUP_ATOMS, place = places[min(index, atoms - 1)];
        int length = fill_row(a, stage, patch.groups, patch.first_row + r, stage.spots[place],
                              index < atoms ? 1 : 0);
        PatchRow *row = &a.view.rows[patch.first_row + r];
        if (lane % GROUP_ATOMS == 0)
            row->place[lane / GROUP_ATOMS] = (uint16_t)(index < atoms ? place : 0);
        if (lane == 0) {
            row->length = length;
            row->first_group = patch.first_group;
        }
        longest = max(longest, length);
    }
    if (lane == 0 && longest > a.view.room)
        atomicMax(&a.needs[NEEDED_ROOM], longest);
}

template <int threads>
static __global__ void __launch_bounds__(threads, 1024 / threads)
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

    Stage stage(memory, a.view.most_groups);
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

void build_patches(const PatchBuildArgs *arguments) {
    size_t groups = Stage::padded(arguments->view.most_groups);
    bool is_small = cuda_blocks_that_fit(groups * Stage::group_bytes(FEWEST_THREADS)) >= 4;
    int threads = is_small ? FEWEST_THREADS : MOST_THREADS;
    cuda_launch("build_patches", is_small ? build_patch<FEWEST_THREADS> : build_patch<MOST_THREADS>,
                arguments->view.patch_count, threads, groups * Stage::group_bytes(threads),
                *arguments);
    cuda_launch("report_patch_needs", report_needs, 1, NEED_COUNT, 0, arguments->needs,
                arguments->report);
}

void limit_patch_groups(int staged_bytes, int *groups) {
    size_t bytes = std::max(Stage::group_bytes(MOST_THREADS), (size_t)staged_bytes * GROUP_ATOMS);
    *groups =
        std::min((int)(cuda_most_shared_bytes() / bytes) - GROUPS_AT_ONCE, (int)MOST_STAGED_GROUPS);
}
