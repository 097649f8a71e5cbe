/* The pair loop over patches (neigh/patches.h). It measures distances in kernel lengths. */
#include "accel/kernel.h"
#include "pair/patch_loop.h"
#include "pair/site.h"

enum { FEWEST_THREADS = 256, MOST_THREADS = SCALAR_IS_FLOAT ? 1024 : 512 };
enum { UNROLLED_WORDS = SCALAR_IS_FLOAT ? 4 : 2 };
/* Where the places without an atom are. */
constexpr scalar FAR_AWAY = 1e18;

/* What a copy of the kernel sums besides forces. */
enum Sums { NO_SUMS, TRACE, TENSOR, ALL_SUMS, SUMS_COUNT };

/* Steps that report energies keep whole quanta, which tell best whether a pair is within its
 * cutoff. */
template <Sums sums> constexpr bool keeps_quanta = SCALAR_IS_FLOAT &&sums == ALL_SUMS;

struct ALIGNED(16) StagedSite {
    union {
        RealVector at;
        struct {
            Coordinate x, y, z;
        } quanta;
    };
    union {
        scalar charge;
        scalar_int type;
    };
};

/* A place, as the low (0) or high (1) half of a word. */
struct Place {
    uint32_t word;
    int half;
};

/* The sites in shared memory. Each is stored in slices of 16 bytes, with an array for each slice,
 * so that the atoms of a group lie in different banks. */
struct Stage {
    enum { SLICES = sizeof(StagedSite) / sizeof(uint4) };
    union Sliced {
        StagedSite site;
        uint4 slice[SLICES];
    };
    SharedPointer<uint4> first_slices;
    SharedPointer<uint16_t> types;
    unsigned places;

    __device__ Stage(uint4 *memory, unsigned places)
        : first_slices(memory), types(reinterpret_cast<uint16_t *>(memory + SLICES * places)),
          places(places) {}
    __device__ uint4 &slice(int k, Place place) const {
        return (&first_slices.at_half(place.word, place.half))[k * places];
    }
    __device__ uint16_t &type(Place place) const {
        return types.at_half(place.word, place.half);
    }
    __device__ StagedSite load(Place place) const {
        Sliced sliced;
        for (int k = 0; k < SLICES; k++)
            sliced.slice[k] = slice(k, place);
        return sliced.site;
    }
    __device__ void store(Place place, StagedSite site) const {
        Sliced sliced = {site};
        for (int k = 0; k < SLICES; k++)
            slice(k, place) = sliced.slice[k];
    }
};

static __device__ bool has_charges(PairStyle style) {
    return style_traits(style).coulomb != COULOMB_NONE;
}

/* Nearly the nearest bits that end in `type`. It never borrows, which would turn a zero to NaN. */
static __device__ scalar_int with_type(scalar_int charge_bits, int type) {
    return (charge_bits + max(MOST_PACKED_TYPES / 2 - type, 0) & -MOST_PACKED_TYPES) | type;
}

enum { AT_ONCE = 4 };

/* The atoms that a thread stages in one turn. */
struct Batch {
    int atom[AT_ONCE];
};

static __device__ Batch fetch_batch(const PatchLoopArgs &a, const Patch &patch, int first) {
    const int *atoms = a.view.staged + (size_t)patch.first_group * GROUP_ATOMS;
    Batch batch;
#pragma unroll
    for (int k = 0; k < AT_ONCE; k++)
        batch.atom[k] =
            __ldcs(&atoms[min(first + k * (int)blockDim.x, patch.groups * GROUP_ATOMS - 1)]);
    return batch;
}

/* Floats are relative to the patch's middle. Doubles stay as they are, and so round as LAMMPS's. */
template <Sums sums>
static __device__ void stage_sites(PairStyle style, const PatchLoopArgs &a, const Patch &patch,
                                   const Stage &stage, Batch next) {
    const Site *sites = static_cast<const Site *>(a.loop.sites);
    Site origin = SCALAR_IS_FLOAT ? sites[patch.middle] : Site{};
    int last = patch.groups * GROUP_ATOMS - 1, threads = (int)blockDim.x;
    for (int first = (int)threadIdx.x; first <= last; first += AT_ONCE * threads) {
        Batch batch = next;
        const int *atom = batch.atom;
        int type[AT_ONCE];
        Site site[AT_ONCE];
        if (first + AT_ONCE * threads <= last)
            next = fetch_batch(a, patch, first + AT_ONCE * threads);
#pragma unroll
        for (int k = 0; k < AT_ONCE; k++) {
            site[k] = sites[max(atom[k], 0)];
            type[k] = site_type(style, &a.loop, site[k], max(atom[k], 0));
        }
#pragma unroll
        for (int k = 0; k < AT_ONCE && first + k * threads <= last; k++) {
            Place place = {(uint32_t)(first + k * threads)};
            StagedSite staged = {{real_vector_scale(R(QUANTUM), site_difference(site[k], origin))}};
            staged.type = site[k].type;
            staged.at.x = atom[k] == NO_ATOM ? FAR_AWAY : staged.at.x;
            if (keeps_quanta<sums>)
                staged.quanta = {site[k].x, site[k].y, site[k].z};
            if (has_charges(style) && a.packs_types)
                staged.type = with_type(staged.type, type[k]);
            else if (has_charges(style))
                stage.type(place) = (uint16_t)type[k];
            stage.store(place, staged);
        }
    }
}

/* A lane's part of an atom's rounds, as far as it is fetched ahead. */
struct LaneList {
    const uint4 *rounds;
    uint4 first_round;
    int left; /* the atom's rounds from that one on */
    Place own;
};

/* The list is read once, and a row's further rounds are soon wanted. */
static __device__ uint4 load_round(const uint4 *round) {
    uint4 words;
#if __CUDA_ARCH__ >= 800
    asm volatile("ld.global.cs.L2::256B.v4.u32 {%0, %1, %2, %3}, [%4];"
                 : "=r"(words.x), "=r"(words.y), "=r"(words.z), "=r"(words.w)
                 : "l"(round));
#else
    words = __ldcs(round);
#endif
    return words;
}

/* The lanes of a warp take the atoms of a row in turn, then their rounds, and then further rows. */
static __device__ int rows_per_warp(const PatchLoopArgs &a) {
    return WARP_SIZE / PATCH_ROW_ATOMS >> a.split_bits;
}

static __device__ int first_round(const PatchLoopArgs &a) {
    return (int)(threadIdx.x / PATCH_ROW_ATOMS) & ((1 << a.split_bits) - 1);
}

static __device__ LaneList fetch_list(const PatchLoopArgs &a, const Patch &patch, int warp_row) {
    int row_atom = (int)(threadIdx.x % PATCH_ROW_ATOMS);
    int r = warp_row + (int)(threadIdx.x % WARP_SIZE / PATCH_ROW_ATOMS >> a.split_bits);
    LaneList list = {};
    if (r >= patch.rows)
        return list;
    const PatchRow *row = &a.view.rows[patch.first_row + r];
    list.rounds = reinterpret_cast<const uint4 *>(
        patch_round(&a.view, patch.first_row + r, row_atom, first_round(a)));
    list.first_round = load_round(list.rounds);
    list.left = row->length - first_round(a);
    list.own = {row->place[row_atom]};
    return list;
}

enum RowSource { ROWS_BY_TYPE, PACKED_TYPES, ONE_ROW, LIGHT_ROW };

/* Then an atom's own charge multiplies the sum of its forces, and not each. */
template <Sums sums, RowSource source>
constexpr bool scales_last = sums == NO_SUMS &&source == LIGHT_ROW;

/* What the pairs of one atom share. */
struct Subject {
    StagedSite site;
    const ScalarQuad *rows;
    real row[MOST_ROW_VALUES];
    RealVector force;
};

template <PairStyle style, RowSource source>
static __device__ unsigned type_at(const Stage &stage, Place place, const StagedSite &site) {
    if (source != PACKED_TYPES)
        return has_charges(style) ? stage.type(place) : (unsigned)site.type;
    unsigned type; /* in assembly, or an address takes four instructions for two */
    asm("and.b32 %0, %1, %2;" : "=r"(type) : "r"((unsigned)site.type), "n"(MOST_PACKED_TYPES - 1));
    return type;
}

template <Sums sums>
static __device__ RealVector separation(const StagedSite &own, const StagedSite &other,
                                        Place place) {
    if (!keeps_quanta<sums>)
        return {own.at.x - other.at.x, own.at.y - other.at.y, own.at.z - other.at.z};
    if ((uint16_t)(place.word >> 16 * place.half) < GROUP_ATOMS)
        return {FAR_AWAY, 0, 0};
    return real_vector_scale(R(QUANTUM), {coordinate_difference(own.quanta.x, other.quanta.x),
                                          coordinate_difference(own.quanta.y, other.quanta.y),
                                          coordinate_difference(own.quanta.z, other.quanta.z)});
}

template <PairStyle style, Sums sums, RowSource source>
static __device__ __forceinline__ void add_pair(const PatchLoopArgs &a, const Stage &stage,
                                                int ewald_terms, Subject &own, Place place,
                                                real *tally) {
    constexpr TallyLevel level = sums == ALL_SUMS ? TALLY_ENERGY : TALLY_FORCES;
    StagedSite other = stage.load(place);
    if (source == ROWS_BY_TYPE || source == PACKED_TYPES)
        load_row_at(style, level, &a.loop, own.rows + type_at<style, source>(stage, place, other),
                    own.row);
    for (int k = 0; source == PACKED_TYPES && k < ROW_PARAMETERS; k++)
        own.row[k] = a.loop.shared[k];
    RealVector apart = separation<sums>(own.site, other, place);
    real squared = square_of(apart);
    real force_over_r = pair_force_over_r(
        style, level, &a.loop, ewald_terms, true, squared,
        (scales_last<sums, source> ? 1 : own.site.charge) * other.charge, own.row, 1, tally);
    RealVector force = real_vector_scale(force_over_r, apart);
    own.force = real_vector_add(own.force, force);
    if (sums == TRACE)
        tally[VIRIAL + XX] += force_over_r * squared;
    else if (sums != NO_SUMS)
        tally_virial(apart, force, tally);
}

template <PairStyle style, Sums sums, RowSource source, bool is_unrolled>
static __device__ __forceinline__ RealVector sum_list(const PatchLoopArgs &a, const Stage &stage,
                                                      int ewald_terms, LaneList list, real *tally) {
    Subject own = {.site = stage.load(list.own), .row = {0, a.loop.shared[ROW_COULOMB_CUTOFF]}};
    own.site.at.x = list.own.word == 0 ? -FAR_AWAY : own.site.at.x;
    if (source != LIGHT_ROW) {
        own.rows = row_quad(&a.loop,
                            type_at<style, source>(stage, list.own, own.site) * a.loop.type_stride);
        asm("" : "+l"(own.rows)); /* or the compiler adds its parts up for each pair */
        __builtin_assume(__isGlobal(own.rows));
    }
    if (source == ONE_ROW)
        load_row(style, TALLY_FORCES, &a.loop, 0, own.row);
    uint4 next = list.first_round;
#pragma unroll 1
    for (int split = 1 << a.split_bits; list.left > 0; list.left -= split) {
        uint4 round = next;
        list.rounds += PATCH_ROW_ATOMS * split;
        if (list.left > split)
            next = load_round(list.rounds);
#pragma unroll(is_unrolled ? UNROLLED_WORDS : 1)
        for (int word = 0; word < 4; word++, round = {round.y, round.z, round.w}) {
            add_pair<style, sums, source>(a, stage, ewald_terms, own, {round.x, 0}, tally);
            add_pair<style, sums, source>(a, stage, ewald_terms, own, {round.x, 1}, tally);
        }
    }
    return real_vector_scale(scales_last<sums, source> ? own.site.charge : 1, own.force);
}

/* Picks the copy of the loop that does the least. Steps that tally energies are too rare for that.
 * `terms` is the number in the Ewald fit, or 0 if that is no constant. */
template <PairStyle style, Sums sums, int terms>
static __device__ __forceinline__ RealVector sum_with_terms(const PatchLoopArgs &a,
                                                            const Stage &stage, bool is_light,
                                                            LaneList list, real *tally) {
    StyleTraits traits = style_traits(style);
    int count = terms ? terms : a.loop.ewald.terms;
    if (sums == ALL_SUMS || traits.loops == LOOPS_BASIC ||
        (SCALAR_IS_FLOAT && terms == 0 && coulomb_is_damped(traits.coulomb)))
        return sum_list<style, sums, ROWS_BY_TYPE, false>(a, stage, count, list, tally);
    if (traits.coulomb == COULOMB_NONE && a.loop.type_stride == 1)
        return sum_list<style, sums, ONE_ROW, true>(a, stage, 0, list, tally);
    if (traits.coulomb == COULOMB_LONG && is_light)
        return sum_list<STYLE_ID(none, LONG), sums, LIGHT_ROW, true>(a, stage, count, list, tally);
    if (may_pack_types(style, 0, terms) && a.packs_types)
        return sum_list<style, sums, PACKED_TYPES, true>(a, stage, count, list, tally);
    return sum_list<style, sums, ROWS_BY_TYPE, true>(a, stage, count, list, tally);
}

template <PairStyle style, Sums sums>
static __device__ __forceinline__ RealVector sum_any_list(const PatchLoopArgs &a,
                                                          const Stage &stage, bool is_light,
                                                          LaneList list, real *tally) {
    if constexpr (sums != ALL_SUMS) {
        int terms = coulomb_is_damped(style_traits(style).coulomb) ? a.loop.ewald.terms : 0;
        if (terms == EWALD_FEWEST_TERMS)
            return sum_with_terms<style, sums, EWALD_FEWEST_TERMS>(a, stage, is_light, list, tally);
        if (terms == EWALD_FEW_TERMS)
            return sum_with_terms<style, sums, EWALD_FEW_TERMS>(a, stage, is_light, list, tally);
        if (terms == EWALD_USUAL_TERMS)
            return sum_with_terms<style, sums, EWALD_USUAL_TERMS>(a, stage, is_light, list, tally);
    }
    return sum_with_terms<style, sums, 0>(a, stage, is_light, list, tally);
}

static __device__ void store_force(const PatchLoopArgs &a, int atom, RealVector force) {
    for (int lanes = PATCH_ROW_ATOMS; lanes < PATCH_ROW_ATOMS << a.split_bits; lanes *= 2)
        force = real_vector_add(force, {__shfl_xor_sync(WHOLE_WARP, force.x, lanes),
                                        __shfl_xor_sync(WHOLE_WARP, force.y, lanes),
                                        __shfl_xor_sync(WHOLE_WARP, force.z, lanes)});
    if (first_round(a) != 0 || atom == NO_ATOM)
        return;
    if (!a.atom_force) {
        reinterpret_cast<RealVector *>(a.loop.forces)[atom] =
            real_vector_scale(R(1 / QUANTUM), force);
        return;
    }
    a.atom_force[atom] = vec3_add_scaled(a.forces_unset ? vec3{} : a.atom_force[atom], a.force_unit,
                                         vec3_of(force.x, force.y, force.z));
}

/* Unless a mesh holds it back, the next kernel would crowd on the first free multiprocessors. */
static __device__ bool admits_next(PairStyle style) {
    return style_traits(style).coulomb == COULOMB_LONG;
}

template <PairStyle style, Sums sums>
static __device__ __forceinline__ void run_rows(const PatchLoopArgs &a, const Patch &patch,
                                                real *tally) {
    extern __shared__ uint4 memory[];
    Stage stage(memory, a.view.most_groups * GROUP_ATOMS);
    const int *atoms = a.view.staged + (size_t)patch.first_group * GROUP_ATOMS;
    int r = (int)(threadIdx.x / WARP_SIZE) * rows_per_warp(a);
    int stride = (int)(blockDim.x / WARP_SIZE) * rows_per_warp(a);
    LaneList next = fetch_list(a, patch, r);
    Batch first = fetch_batch(a, patch, (int)threadIdx.x);
    /* The list could be read already, since its build is never the kernel before. */
    await_earlier_kernels(admits_next(style));
    stage_sites<sums>(style, a, patch, stage, first);
    __syncthreads();
    for (; r < patch.rows; r += stride) {
        LaneList list = next;
        int atom = atoms[list.own.word];
        next = fetch_list(a, patch, r + stride);
        store_force(a, atom,
                    sum_any_list<style, sums>(a, stage, r >= patch.full_rows, list, tally));
    }
}

template <PairStyle style, Sums sums>
static __global__ void __launch_bounds__(MOST_THREADS)
    run_patch(const __grid_constant__ PatchLoopArgs a, ReductionSpace space) {
    Patch patch = a.view.patches[blockIdx.x];
    real tally[PAIR_TALLY_SIZE] = {};
    if (patch.rows > 0 && a.part != (patch.has_ghosts ? INTERIOR_ROWS : BOUNDARY_ROWS))
        run_rows<style, sums>(a, patch, tally);
    else
        await_earlier_kernels(admits_next(style));
    if constexpr (sums != NO_SUMS) {
        constexpr int width = sums == TRACE ? 1 : PAIR_TALLY_SIZE;
        double totals[width];
        for (int k = 0; k < width; k++) /* a pair is in its other atom's row too */
            totals[k] = tally[k] * (k < ENERGY_VDW ? 0.5 / (QUANTUM * QUANTUM) : 0.5);
        if (blockIdx.x == 0 && threadIdx.x >= width && threadIdx.x < PAIR_TALLY_SIZE)
            space.result[threadIdx.x] = 0;
        reduce_grid<width, REDUCE_SUM>(totals, space);
    }
}

/* Styles that are worth few copies sum more than they are asked for. */
template <LoopChoice loops, Sums wanted>
constexpr Sums served = loops == LOOPS_BASIC ? ALL_SUMS
                        : SCALAR_IS_FLOAT    ? wanted
                                             : TENSOR;

#define KERNELS_OF(name, potential, coulomb, loops)                                                \
    {run_patch<STYLE_ID(potential, coulomb), NO_SUMS>,                                             \
     run_patch<STYLE_ID(potential, coulomb), served<LOOPS_##loops, TRACE>>,                        \
     run_patch<STYLE_ID(potential, coulomb), served<LOOPS_##loops, TENSOR>>,                       \
     run_patch<STYLE_ID(potential, coulomb), ALL_SUMS>},

/* Lanes share an atom if it has many rounds, or if warps would otherwise have no rows. */
static int choose_split_bits(const PatchView &view, int atoms, int threads) {
    enum { MOST_SPLIT_BITS = 3, ROUNDS_TO_SHARE = 10, FEWEST_ROUNDS_TO_SHARE = 6 };
    int bits = 0, lanes = atoms / std::max(view.patch_count, 1);
    while (bits < MOST_SPLIT_BITS &&
           view.room >> bits >=
               (2 * lanes << bits > threads ? ROUNDS_TO_SHARE : FEWEST_ROUNDS_TO_SHARE))
        bits++;
    return bits;
}

void WITH_PRECISION(run_patch_loop)(PairStyle style, TallyLevel level,
                                    const PatchLoopArgs *arguments) {
    static void (*const kernels[][SUMS_COUNT])(PatchLoopArgs,
                                               ReductionSpace) = {PAIR_LOOPS(KERNELS_OF)};
    const PatchView &view = arguments->view;
    size_t site_bytes = style_traits(style).coulomb == COULOMB_NONE || arguments->packs_types
                            ? sizeof(Site)
                            : STAGED_SITE_BYTES;
    size_t bytes = site_bytes * GROUP_ATOMS * view.most_groups;
    int blocks = std::min(cuda_blocks_that_fit(bytes),
                          divide_up(view.patch_count, cuda_multiprocessor_count()));
    int threads = int_clamp(MOST_THREADS / blocks / 128 * 128, FEWEST_THREADS, MOST_THREADS);
    Sums sums = level == TALLY_FORCES   ? NO_SUMS
                : level == TALLY_ENERGY ? ALL_SUMS
                : arguments->trace_only ? TRACE
                                        : TENSOR;
    PatchLoopArgs complete = *arguments;
    complete.split_bits = choose_split_bits(view, arguments->loop.atom_count, threads);
    cuda_launch<STARTS_EARLY>(
        "pair_patches", kernels[style][sums], view.patch_count, threads, bytes, complete,
        reduction_space(view.patch_count, PAIR_TALLY_SIZE, arguments->loop.tally));
}
