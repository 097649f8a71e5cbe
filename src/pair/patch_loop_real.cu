/* The pair loop over patches (neigh/patches.h). It measures distances in kernel lengths. */
#include "accel/kernel.h"
#include "pair/patch_loop.h"
#include "pair/site.h"
#include "pair/warp_fold.cuh"

enum { FEWEST_THREADS = 256, MOST_THREADS = SCALAR_IS_FLOAT ? 1024 : 512 };
/* Where the places without an atom are. */
constexpr scalar FAR_AWAY = 1e18;

struct ALIGNED(16) StagedSite {
    RealVector at;
    union {
        scalar charge;
        scalar_int type;
    };
};

/* The sites in shared memory. Each is stored in slices of 16 bytes, with an array for each slice,
 * so that the members of a group lie in different banks. An `offset` is 16 times a place. */
struct Stage {
    enum { SLICE_BYTES = sizeof(uint4), SLICES = sizeof(StagedSite) / SLICE_BYTES };
    union Sliced {
        StagedSite site;
        uint4 slice[SLICES];
    };
    char *memory;
    unsigned array_bytes;

    __device__ uint4 &slice(int k, unsigned offset) const {
        return *reinterpret_cast<uint4 *>(memory + k * array_bytes + offset);
    }
    __device__ uint16_t &type(unsigned offset) const {
        return *reinterpret_cast<uint16_t *>(memory + SLICES * array_bytes +
                                             offset / (SLICE_BYTES / sizeof(uint16_t)));
    }
    __device__ StagedSite load(unsigned offset) const {
        Sliced sliced;
        for (int k = 0; k < SLICES; k++)
            sliced.slice[k] = slice(k, offset);
        return sliced.site;
    }
    __device__ void store(unsigned offset, StagedSite site) const {
        Sliced sliced = {site};
        for (int k = 0; k < SLICES; k++)
            slice(k, offset) = sliced.slice[k];
    }
};

static __device__ bool has_charges(PairStyle style) {
    return style_traits(style).coulomb != COULOMB_NONE;
}

/* Floats are relative to the patch's middle. Doubles stay as they are, and so round as LAMMPS's. */
static __device__ void stage_sites(PairStyle style, const PatchLoopArgs &a, const Patch &patch,
                                   const Stage &stage) {
    enum { AT_ONCE = 4 };
    const Site *sites = static_cast<const Site *>(a.loop.sites);
    const int *atoms = a.view.staged + (size_t)patch.first_group * GROUP_ATOMS;
    Site origin = SCALAR_IS_FLOAT ? sites[patch.middle] : Site{};
    int last = patch.groups * GROUP_ATOMS - 1, threads = (int)blockDim.x;
    for (int first = (int)threadIdx.x; first <= last; first += AT_ONCE * threads) {
        int atom[AT_ONCE], type[AT_ONCE];
        Site site[AT_ONCE];
#pragma unroll
        for (int k = 0; k < AT_ONCE; k++)
            atom[k] = __ldcs(&atoms[min(first + k * threads, last)]);
#pragma unroll
        for (int k = 0; k < AT_ONCE; k++) {
            site[k] = sites[max(atom[k], 0)];
            type[k] = site_type(style, &a.loop, site[k], max(atom[k], 0));
        }
#pragma unroll
        for (int k = 0; k < AT_ONCE && first + k * threads <= last; k++) {
            unsigned offset = (first + k * threads) * Stage::SLICE_BYTES;
            StagedSite staged = {real_vector_scale(R(QUANTUM), site_difference(site[k], origin))};
            staged.type = site[k].type;
            staged.at.x = atom[k] == NO_ATOM ? FAR_AWAY : staged.at.x;
            stage.store(offset, staged);
            if (has_charges(style))
                stage.type(offset) = (uint16_t)type[k];
        }
    }
}

/* A lane's part of a row, as far as it is fetched ahead. */
struct LaneRow {
    const uint32_t *words;
    uint32_t first_word;
    int length;
    unsigned place;
};

static __device__ LaneRow fetch_row(const PatchView &view, int row) {
    unsigned lane = threadIdx.x % WARP_SIZE;
    const uint32_t *words = patch_row_words(&view, row) + lane;
    return {words, __ldcs(words), view.rows[row].length, view.rows[row].place[lane / GROUP_ATOMS]};
}

/* Starts a row's first words on their way from memory, as a short row has no time to wait. */
static __device__ void warm_row(const PatchView &view, int row, int length) {
    enum { MOST_WORDS = 8 };
    int lane = (int)threadIdx.x % WARP_SIZE;
    if (lane < min(length, MOST_WORDS))
        asm volatile(
            "prefetch.global.L2 [%0];" ::"l"(patch_row_words(&view, row) + lane * PATCH_ROW_LANES));
}

typedef enum { ROWS_BY_TYPE, ONE_ROW, LIGHT_ROW } RowSource;

template <PairStyle style, TallyLevel level, RowSource source>
static __device__ __forceinline__ RealVector sum_row(const PatchLoopArgs &a, const Stage &stage,
                                                     int ewald_terms, LaneRow list, real *tally) {
    enum { GROUP_BYTES = GROUP_ATOMS * Stage::SLICE_BYTES };
    auto type_at = [&](unsigned offset, const StagedSite &site) {
        return has_charges(style) ? (int)stage.type(offset) : (int)site.type;
    };
    StagedSite own = stage.load(list.place * Stage::SLICE_BYTES);
    own.at.x = list.place == 0 ? -FAR_AWAY : own.at.x;
    int own_rows = type_at(list.place * Stage::SLICE_BYTES, own) * a.loop.type_stride;
    real row[MOST_ROW_VALUES] = {0, a.light_cutoff_squared};
    if (source == ONE_ROW)
        load_row(style, level, &a.loop, 0, row);
    unsigned member_offset = threadIdx.x % GROUP_ATOMS * Stage::SLICE_BYTES;
    RealVector force = {0, 0, 0};
    uint32_t next = list.first_word;
#pragma unroll 1
    for (int left = list.length - 1; left >= 0; left--) {
        uint32_t word = next;
        list.words += PATCH_ROW_LANES;
        if (left > 0)
            next = __ldcs(list.words);
#pragma unroll
        for (int k = 0; k < WORD_ENTRIES; k++) {
            unsigned offset =
                (word >> k * ENTRY_BITS) % MOST_STAGED_GROUPS * GROUP_BYTES | member_offset;
            StagedSite other = stage.load(offset);
            if (source == ROWS_BY_TYPE)
                load_row(style, level, &a.loop, own_rows + type_at(offset, other), row);
            RealVector apart = {own.at.x - other.at.x, own.at.y - other.at.y,
                                own.at.z - other.at.z};
            force = real_vector_add(force, interact_at(style, level, &a.loop, ewald_terms, true,
                                                       apart, square_of(apart),
                                                       own.charge * other.charge, row, 1, tally));
        }
    }
    return force;
}

/* Picks the copy of the loop that does the least. Steps that tally energies are too rare for that.
 */
template <PairStyle style, TallyLevel level>
static __device__ __forceinline__ RealVector sum_any_row(const PatchLoopArgs &a, const Stage &stage,
                                                         bool is_light, LaneRow list, real *tally) {
    StyleTraits traits = style_traits(style);
    bool is_usual = SCALAR_IS_FLOAT && a.loop.ewald.terms == EWALD_USUAL_TERMS;
    if (level != TALLY_ENERGY && traits.loops != LOOPS_BASIC) {
        if (traits.coulomb == COULOMB_NONE && a.loop.type_stride == 1)
            return sum_row<style, level, ONE_ROW>(a, stage, 0, list, tally);
        if (traits.coulomb == COULOMB_LONG && is_light && (is_usual || !SCALAR_IS_FLOAT))
            return sum_row<STYLE_ID(none, LONG), level, LIGHT_ROW>(
                a, stage, SCALAR_IS_FLOAT ? EWALD_USUAL_TERMS : a.loop.ewald.terms, list, tally);
    }
    if (level != TALLY_ENERGY && coulomb_is_damped(traits.coulomb) && is_usual)
        return sum_row<style, level, ROWS_BY_TYPE>(a, stage, EWALD_USUAL_TERMS, list, tally);
    return sum_row<style, level, ROWS_BY_TYPE>(a, stage, a.loop.ewald.terms, list, tally);
}

static __device__ void store_force(const PatchLoopArgs &a, int atom, RealVector share) {
    unsigned axis = threadIdx.x % GROUP_ATOMS;
    real force = fold_axes(share, axis, 1, 2);
    force += __shfl_xor_sync(WHOLE_WARP, force, 4);
    if (axis >= 3 || atom == NO_ATOM)
        return;
    if (!a.atom_force) {
        a.loop.forces[3 * (size_t)atom + axis] = force * R(1 / QUANTUM);
        return;
    }
    double *total = &a.atom_force[atom].at[axis];
    *total = a.force_unit * force + (a.forces_unset ? 0 : *total);
}

template <PairStyle style, TallyLevel level>
static __device__ __forceinline__ void run_rows(const PatchLoopArgs &a, const Patch &patch,
                                                real *tally) {
    extern __shared__ uint4 memory[];
    Stage stage = {reinterpret_cast<char *>(memory),
                   (unsigned)a.view.most_groups * GROUP_ATOMS * Stage::SLICE_BYTES};
    const int *atoms = a.view.staged + (size_t)patch.first_group * GROUP_ATOMS;
    int r = (int)threadIdx.x / WARP_SIZE, warps = (int)blockDim.x / WARP_SIZE;
    LaneRow next = fetch_row(a.view, patch.first_row + min(r, patch.rows - 1));
    stage_sites(style, a, patch, stage);
    warm_row(a.view, patch.first_row + min(r, patch.rows - 1), next.length);
    __syncthreads();
    for (; r < patch.rows; r += warps) {
        LaneRow list = next;
        int atom = atoms[list.place];
        if (r + warps < patch.rows) {
            next = fetch_row(a.view, patch.first_row + r + warps);
            warm_row(a.view, patch.first_row + r + warps, list.length);
        }
        store_force(a, atom,
                    sum_any_row<style, level>(a, stage, r >= patch.full_rows, list, tally));
    }
}

template <PairStyle style, TallyLevel level>
static __global__ void __launch_bounds__(MOST_THREADS)
    run_patch(const __grid_constant__ PatchLoopArgs a, ReductionSpace space) {
    Patch patch = a.view.patches[blockIdx.x];
    real tally[PAIR_TALLY_SIZE] = {};
    if (patch.rows > 0 && a.part != (patch.has_ghosts ? INTERIOR_ROWS : BOUNDARY_ROWS))
        run_rows<style, level>(a, patch, tally);
    if constexpr (level != TALLY_FORCES) {
        double totals[PAIR_TALLY_SIZE];
        for (int k = 0; k < PAIR_TALLY_SIZE; k++) /* a pair is in its other atom's row too */
            totals[k] = tally[k] * (k < ENERGY_VDW ? 0.5 / (QUANTUM * QUANTUM) : 0.5);
        reduce_grid<PAIR_TALLY_SIZE, REDUCE_SUM>(totals, space);
    }
}

#define KERNELS_OF(name, potential, coulomb, loops)                                                \
    {run_patch<STYLE_ID(potential, coulomb), TALLY_FORCES>,                                        \
     run_patch < STYLE_ID(potential, coulomb),                                                     \
     LOOPS_##loops == LOOPS_BASIC ? TALLY_ENERGY : TALLY_VIRIAL >,                                 \
     run_patch<STYLE_ID(potential, coulomb), TALLY_ENERGY>},

void WITH_PRECISION(run_patch_loop)(PairStyle style, TallyLevel level,
                                    const PatchLoopArgs *arguments) {
    static void (*const kernels[][TALLY_ENERGY + 1])(PatchLoopArgs,
                                                     ReductionSpace) = {PAIR_LOOPS(KERNELS_OF)};
    const PatchView &view = arguments->view;
    size_t site_bytes =
        style_traits(style).coulomb == COULOMB_NONE ? sizeof(Site) : STAGED_SITE_BYTES;
    size_t bytes = site_bytes * GROUP_ATOMS * view.most_groups;
    int blocks = std::min(cuda_blocks_that_fit(bytes),
                          divide_up(view.patch_count, cuda_multiprocessor_count()));
    int threads = int_clamp(MOST_THREADS / blocks / 128 * 128, FEWEST_THREADS, MOST_THREADS);
    cuda_launch("pair_patches", kernels[style][level], view.patch_count, threads, bytes, *arguments,
                reduction_space(view.patch_count, PAIR_TALLY_SIZE, arguments->loop.tally));
}
