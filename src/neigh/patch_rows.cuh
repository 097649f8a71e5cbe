/* Filling the rows of a staged patch. A warp takes a row, with a lane for each of its atoms and
 * each bank. It picks the groups whose bounds come near the row. Each lane marks those in which its
 * bank's atom is a neighbour. Then the counts are known, and the marks are dealt into rounds. */
#pragma once

#include "accel/cuda.cuh"
#include "neigh/patch_build.h"

static_assert(PATCH_ROW_ATOMS * GROUP_ATOMS == WARP_SIZE);
enum { GROUPS_AT_ONCE = 4 };
/* A word of marks has a bit for each of this many near groups, from the top. Its low byte says
 * which run of them. */
enum { WORD_MARKS = 24, RUN_MASK = 0xff };

struct ALIGNED(16) Spot {
    float at[3];
    int atom;
};

/* The parts of shared memory whose size is not fixed. */
struct Stage {
    Spot *spots;
    Spot *bounds;    /* for each WARP_SIZE groups, their low corners and then their high ones */
    uint32_t *marks; /* the lane's own, WARP_SIZE apart */
    uint16_t *near;  /* the warp's own */

    static __host__ __device__ int bounded(int groups) {
        return divide_up(groups, WARP_SIZE) * WARP_SIZE;
    }
    static __host__ __device__ int padded(int near_room) {
        return (near_room / GROUPS_AT_ONCE + 2) * GROUPS_AT_ONCE;
    }
    static __host__ __device__ int warp_words(int near_room) {
        return divide_up(near_room, WORD_MARKS) * WARP_SIZE;
    }
    static size_t bytes(int groups, int near_room, int threads) {
        return (groups * GROUP_ATOMS + 2 * bounded(groups)) * sizeof(Spot) +
               threads / WARP_SIZE *
                   (warp_words(near_room) * sizeof(uint32_t) +
                    padded(near_room) * sizeof(uint16_t));
    }
    __device__ Stage(Spot *memory, int groups, int near_room)
        : spots(memory), bounds(spots + groups * GROUP_ATOMS) {
        unsigned warp = threadIdx.x / WARP_SIZE, warps = blockDim.x / WARP_SIZE;
        auto *words = reinterpret_cast<uint32_t *>(bounds + 2 * bounded(groups));
        marks = words + warp * warp_words(near_room) + threadIdx.x % WARP_SIZE;
        near = reinterpret_cast<uint16_t *>(words + warps * warp_words(near_room)) +
               warp * padded(near_room);
    }
};

/* What a lane reads and writes of it while filling rows. */
struct LaneStage {
    SharedPointer<Spot> bank, bounds; /* its bank's first spot; its first group's low and high */
    SharedPointer<uint32_t> marks;
    SharedPointer<uint16_t> near;
};

static __device__ unsigned own_bank() {
    return threadIdx.x % GROUP_ATOMS;
}

static __device__ float squared_distance_plus(const float *a, const float *b, float sum) {
    for (int axis = 0; axis < 3; axis++)
        sum = fmaf(a[axis] - b[axis], a[axis] - b[axis], sum);
    return sum;
}

/* Lists the groups whose bounds are within reach of the row's, and then GROUPS_AT_ONCE zeros.
 * Returns their count, even if it is more than `room`. */
static __device__ int find_near_groups(const LaneStage &stage, int groups, int room,
                                       const Spot &own) {
    int lane = (int)threadIdx.x % WARP_SIZE, count = 0;
    Spot low = own, high = own;
    for (int axis = 0; axis < 3; axis++)
        for (int distance = GROUP_ATOMS; distance < WARP_SIZE; distance *= 2) {
            low.at[axis] = fminf(low.at[axis], __shfl_xor_sync(WHOLE_WARP, low.at[axis], distance));
            high.at[axis] =
                fmaxf(high.at[axis], __shfl_xor_sync(WHOLE_WARP, high.at[axis], distance));
        }
    __syncwarp();
    SharedPointer<Spot> bounds = stage.bounds;
    unsigned lower_lanes = 0;
    asm("mov.u32 %0, %%lanemask_lt;" : "=r"(lower_lanes));
#pragma unroll 1
    for (int first = 0; first < groups; first += WARP_SIZE, bounds.advance(2 * WARP_SIZE)) {
        Spot from = bounds[0], to = bounds[WARP_SIZE];
        float squared = 0;
        for (int axis = 0; axis < 3; axis++) {
            float gap = __saturatef(from.at[axis] - high.at[axis]) +
                        __saturatef(low.at[axis] - to.at[axis]);
            squared += gap * gap;
        }
        unsigned near = __ballot_sync(WHOLE_WARP, squared < 1);
        stage.near[squared < 1 ? min(count + __popc(near & lower_lanes), room) : room] =
            (uint16_t)(first + lane);
        count += __popc(near);
    }
    __syncwarp();
    if (lane < GROUPS_AT_ONCE && count <= room)
        stage.near[count + lane] = 0;
    __syncwarp();
    return count;
}

/* The squared distance within which a neighbour may have to be left out, and a shade more. */
static __device__ float exclusion_reach(const PatchBuildArgs &a, const Spot &own) {
    float reach = 0;
    if (a.first_special) {
        for (int k = a.first_special[own.atom] + (int)own_bank(); k < a.first_special[own.atom + 1];
             k += GROUP_ATOMS) {
            if (a.special_pairs[k].nearest == NO_ATOM)
                continue;
            float partner[3];
            load_spot(&a.grid, a.special_pairs[k].nearest, partner);
            reach = fmaxf(reach, squared_distance_plus(partner, own.at, 0));
        }
        for (int distance = 1; distance < GROUP_ATOMS; distance *= 2)
            reach = fmaxf(reach, __shfl_xor_sync(WHOLE_WARP, reach, distance));
    }
    return (rules_name_atom(&a.rules, own.atom) ? 1 : fminf(reach, 1)) + 0x1p-20F;
}

static __device__ __noinline__ bool is_left_out(const PatchBuildArgs &a, int i, int j) {
    if (a.first_special)
        for (int k = a.first_special[i]; k < a.first_special[i + 1]; k++)
            if (a.special_pairs[k].nearest == j)
                return true;
    return rules_cover_pair(&a.rules, i, j);
}

/* Shifts a mark for each of GROUPS_AT_ONCE groups into `word`. An excess is a squared distance less
 * `reach`, and up to `checked` it calls for a look at the exclusions. */
static __device__ uint32_t mark_groups(const PatchBuildArgs &a, const LaneStage &stage,
                                       uint2 groups, const Spot &own, float reach, float checked,
                                       uint32_t word) {
    float excess[GROUPS_AT_ONCE], least = INFINITY;
    Spot other[GROUPS_AT_ONCE];
#pragma unroll
    for (int k = 0; k < GROUPS_AT_ONCE; k++) {
        other[k] = stage.bank.at_half(k < 2 ? groups.x : groups.y, k % 2, GROUP_ATOMS);
        excess[k] = squared_distance_plus(other[k].at, own.at, -reach);
        least = fminf(least, excess[k]);
    }
    if (least <= checked) {
#pragma unroll
        for (int k = 0; k < GROUPS_AT_ONCE; k++)
            if (excess[k] <= checked &&
                (other[k].atom == own.atom || is_left_out(a, own.atom, other[k].atom)))
                excess[k] = 1;
    }
#pragma unroll
    for (int k = 0; k < GROUPS_AT_ONCE; k++)
        word = __funnelshift_l(__float_as_uint(excess[k]), word, 1);
    return word;
}

/* Stores the words that have a mark, and returns the number of marks. `reach` is 1, or 0 for lanes
 * that have no atom and so take no neighbours. */
static __device__ int mark_neighbors(const PatchBuildArgs &a, const LaneStage &stage, int near,
                                     const Spot &own, float reach) {
    float checked = reach * exclusion_reach(a, own) - 1;
    SharedPointer<uint32_t> next = stage.marks;
    SharedPointer<uint16_t> groups = stage.near;
    int marks = 0;
    for (int run = 0; near > 0; run++, near -= WORD_MARKS) {
        uint32_t word = 0;
        int count = min(divide_up(near, GROUPS_AT_ONCE) * GROUPS_AT_ONCE, WORD_MARKS);
#pragma unroll 1
        for (unsigned end = groups.address + count * sizeof(uint16_t); groups.address != end;
             groups.advance(GROUPS_AT_ONCE))
            word = mark_groups(a, stage, reinterpret_cast<uint2 &>(groups[0]), own, reach, checked,
                               word);
        next[0] = word << (32 - count) | run;
        next.advance(word != 0 ? WARP_SIZE : 0);
        marks += __popc(word);
    }
    return marks;
}

/* A lane's marks, to be taken one by one. */
struct Marks {
    SharedPointer<uint32_t> next;
    SharedPointer<uint16_t> near;
    uint32_t word;

    /* Returns the group of the next mark, or 0 unless `is_wanted`. It has no branch, since some
     * lane of the warp would take it every time. */
    __device__ unsigned take_if(bool is_wanted) {
        if (is_wanted & (word <= RUN_MASK)) {
            word = next[0];
            next.advance(WARP_SIZE);
        }
        unsigned mark = __clz((int)word);
        word &= ~__funnelshift_rc(0x80000000U, 0, mark);
        return is_wanted ? near[__dp4a(word, (unsigned)WORD_MARKS, mark)] : 0;
    }
};

struct RowPlace {
    int in_list, in_patch; /* only the second is the same from run to run */
};

/* The eight lanes that load at once have the atoms of two rows, or two rounds of one. */
static __device__ uint16_t *slot_for(const PatchView &view, RowPlace row, int round,
                                     unsigned bank) {
    unsigned row_atom = threadIdx.x % WARP_SIZE / GROUP_ATOMS;
    unsigned first_bank = row_atom + PATCH_ROW_ATOMS * (unsigned)(row.in_patch + round);
    return &patch_round(&view, row.in_list, row_atom, round)
                ->place[(bank - first_bank) % GROUP_ATOMS];
}

static __device__ uint16_t place_in(unsigned group) {
    return (uint16_t)(group * GROUP_ATOMS + own_bank());
}

static __device__ int sum_up_to_own_bank(int value) {
    for (int distance = 1; distance < GROUP_ATOMS; distance *= 2) {
        int before = __shfl_up_sync(WHOLE_WARP, value, distance, GROUP_ATOMS);
        value += own_bank() >= distance ? before : 0;
    }
    return value;
}

/* A lane with more marks than rounds puts the rest in the gaps that other banks have left. */
static __device__ void deal_surplus(const PatchView &view, Marks &marks, int count, RowPlace row,
                                    int length) {
    int surplus = max(count - length, 0), turns = warp_max(surplus);
    int gap = sum_up_to_own_bank(surplus) - surplus;
    int gaps_end = sum_up_to_own_bank(max(length - count, 0));
    __syncwarp();
    for (int turn = 0; turn < turns; turn++, gap++) {
        int bank = 0;
        for (int stride = GROUP_ATOMS / 2; stride > 0; stride /= 2)
            if (__shfl_sync(WHOLE_WARP, gaps_end, bank + stride - 1, GROUP_ATOMS) <= gap)
                bank += stride;
        int round = length - (__shfl_sync(WHOLE_WARP, gaps_end, bank, GROUP_ATOMS) - gap);
        if (turn < surplus)
            *slot_for(view, row, round, bank) = place_in(marks.take_if(true));
    }
}

/* Returns the row's length. It stores nothing if that is more than the room. */
static __device__ int deal_marks(const PatchView &view, const LaneStage &stage, int count,
                                 RowPlace row) {
    int length = max(divide_up(warp_max(sum_up_to_own_bank(count)), GROUP_ATOMS), 1);
    if (length > view.room)
        return length;
    Marks marks = {stage.marks, stage.near, 0};
    enum { TWO_ROUNDS = 2 * PATCH_ROW_ATOMS * GROUP_ATOMS };
    uint16_t *even = slot_for(view, row, 0, own_bank()), *odd = slot_for(view, row, 1, own_bank());
#pragma unroll 1
    for (int round = 0; round < length; round += 2, even += TWO_ROUNDS, odd += TWO_ROUNDS) {
        *even = place_in(marks.take_if(round < count));
        if (round + 1 < length)
            *odd = place_in(marks.take_if(round + 1 < count));
    }
    deal_surplus(view, marks, count, row, length);
    return length;
}

static __device__ void fill_rows(const PatchBuildArgs &a, const Patch &patch, const Stage &whole,
                                 const uint16_t *places, int atoms) {
    int lane = (int)threadIdx.x % WARP_SIZE, longest = 0, most_near = 0;
    LaneStage stage = {SharedPointer(whole.spots + own_bank()), SharedPointer(whole.bounds + lane),
                       SharedPointer(whole.marks), SharedPointer(whole.near)};
    for (int r = (int)threadIdx.x / WARP_SIZE; r < patch.rows; r += (int)blockDim.x / WARP_SIZE) {
        int index = r * PATCH_ROW_ATOMS + lane / GROUP_ATOMS, place = places[min(index, atoms - 1)];
        Spot own = whole.spots[place];
        int near = find_near_groups(stage, patch.groups, a.near_room, own);
        int count = mark_neighbors(a, stage, near <= a.near_room ? near : 0, own, index < atoms);
        int length = deal_marks(a.view, stage, count, {patch.first_row + r, r});
        PatchRow *row = &a.view.rows[patch.first_row + r];
        if (own_bank() == 0)
            row->place[lane / GROUP_ATOMS] = (uint16_t)(index < atoms ? place : 0);
        if (lane == 0) {
            row->length = length <= a.view.room ? length : 0;
            row->first_group = patch.first_group;
        }
        longest = max(longest, length);
        most_near = max(most_near, near);
    }
    if (lane == 0 && longest > a.view.room)
        atomicMax(&a.needs[NEEDED_ROOM], longest);
    if (lane == 0 && most_near > a.near_room)
        atomicMax(&a.needs[NEEDED_NEAR], most_near);
}
