#include "md/knob_search.h"

#include "base/memory.h"

/* A try must win by this share of a step, or it may be noise. */
static const double LEAST_GAIN = 0.015;
/* However few the atoms, a GPU step takes about the first of these. One that takes less than the
 * second is mostly launches, and the host may be as fast. */
static const double GPU_STEP_FLOOR = 30e-6, GPU_STEP_LATENCY_BOUND = 400e-6;
/* The Coulomb cutoff grows by the first factor until that fails, and then once by the second. */
static const double COARSE_STRIDE = 1.2, FINE_STRIDE = 1.08;

static bool overlaps(Mode mode) {
    return mode == MODE_OFFLOAD || mode == MODE_REVERSE_OFFLOAD;
}

static bool turn_mode(const KnobSearch *search, Knobs *knobs) {
    const Trial *best = &search->best;
    if (!search->scope.mode || search->tries > 0)
        return false;
    if (best->knobs.mode == MODE_CPU)
        knobs->mode = best->step > GPU_STEP_FLOOR ? MODE_HOMOGENEOUS : MODE_CPU;
    else if (best->step < GPU_STEP_LATENCY_BOUND && search->scope.is_small)
        knobs->mode = MODE_CPU;
    else if (best->kspace > 0.6 * best->step)
        knobs->mode = MODE_REVERSE_OFFLOAD;
    return knobs->mode != best->knobs.mode;
}

/* Pair work grows as the cube of the scale, and the mesh shrinks as much. On one side that pays
 * only while the mesh is the larger part; on two, while any of it shows. */
static bool turn_cutoff(const KnobSearch *search, Knobs *knobs) {
    const Trial *best = &search->best;
    double worthwhile = overlaps(best->knobs.mode) ? 0.08 * best->step : best->pair;
    if (best->kspace <= worthwhile || search->has_refined)
        return false;
    double wanted = search->misses ? best->knobs.coulomb_scale * FINE_STRIDE
                                   : fmax(best->knobs.coulomb_scale, search->latest.coulomb_scale) *
                                         COARSE_STRIDE;
    knobs->coulomb_scale = kspace_scale_that_fits(search->scope.mesh, wanted);
    return knobs->coulomb_scale > best->knobs.coulomb_scale &&
           knobs->coulomb_scale <= search->scope.largest_coulomb_scale &&
           knobs->coulomb_scale != search->latest.coulomb_scale;
}

static bool turn_spreading(const KnobSearch *search, Knobs *knobs) {
    const Trial *best = &search->best;
    knobs->spreading = knobs->spreading == SPREAD_TILES ? SPREAD_ATOMIC : SPREAD_TILES;
    return search->scope.spreading && search->tries == 0 && best->knobs.mode == MODE_HOMOGENEOUS &&
           best->kspace > 0.25 * best->step;
}

/* Rebuilds come as often as the inverse of the skin. A GPU's pair work grows as the cube of the
 * list cutoff. The host's grows about as the square, since it skips most of the skin. */
static double predict_with_skin(const Trial *trial, double skin) {
    double growth = pow((trial->cutoff + skin) / (trial->cutoff + trial->knobs.skin),
                        trial->knobs.mode == MODE_CPU ? 2 : 3);
    return trial->step + trial->pair * (growth - 1) +
           trial->rebuild * (growth * trial->knobs.skin / skin - 1);
}

static bool turn_skin(const KnobSearch *search, Knobs *knobs) {
    static const double factors[] = {0.25, 0.35, 0.5, 0.7, 1.4, 2};
    const Trial *best = &search->best;
    if (!search->scope.skin || search->tries > 1 || search->misses > 0)
        return false;
    double least = best->step * (1 - 2 * LEAST_GAIN);
    for (int k = 0; k < COUNT_OF(factors); k++) {
        double skin = factors[k] * best->knobs.skin, predicted = predict_with_skin(best, skin);
        if (predicted < least && skin < best->cutoff) {
            least = predicted;
            knobs->skin = skin;
        }
    }
    return knobs->skin != best->knobs.skin;
}

/* A longer cutoff that gained nothing though the GPU still mostly waits for the mesh has met noise,
 * or a mesh size that transforms badly. */
static bool is_on_the_way(const KnobSearch *search, const Trial *latest) {
    return latest->knobs.coulomb_scale > search->best.knobs.coulomb_scale &&
           overlaps(latest->knobs.mode) && latest->kspace > latest->pair && search->misses == 0;
}

bool knob_search_next(KnobSearch *search, const Trial *latest, Knobs *next) {
    static bool (*const turns[])(const KnobSearch *, Knobs *) = {turn_mode, turn_cutoff,
                                                                 turn_spreading, turn_skin};
    search->has_refined = search->misses > 0;
    if (search->trials++ == 0 || latest->step < search->best.step * (1 - LEAST_GAIN))
        search->best = *latest;
    else if (!is_on_the_way(search, latest))
        search->misses++;
    search->latest = latest->knobs;
    for (; search->knob < COUNT_OF(turns); search->knob++) {
        *next = search->best.knobs;
        if (turns[search->knob](search, next)) {
            search->tries++;
            return true;
        }
        search->tries = search->misses = 0;
        search->has_refined = false;
    }
    return false;
}
