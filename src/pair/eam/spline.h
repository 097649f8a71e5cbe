/* Reading tabulated functions as piecewise cubics, over `real`. */
#pragma once

#ifdef DUOMD_ISA
#include "pair/loop.h"
#else
#include "pair/site.h"
#endif

/* Each function has a piece of four coefficients for each point; see functions_piece. */
typedef struct {
    const scalar *pieces;
    scalar points, steps_per_unit;
} Splines;

/* Where an argument falls: in which piece, a whole number, and how many steps into it. */
typedef struct {
    real piece, t;
} SplinePlace;

typedef struct {
    real value, slope;
} SplineValue;

#ifdef DUOMD_ISA

PHYSICS real real_truncate(real x) {
    return __builtin_convertvector(__builtin_convertvector(x, integers), real);
}

/* Exchanges, within each quad, the lanes of `low` that have `bit` with those of `high` that lack
 * it. */
PHYSICS void exchange_lanes(real *low, real *high, int bit) {
    Mask has_bit = mask_from_bits(bit == 1 ? 0xaaaaU : 0xccccU);
    integers partner = (lane_numbers() & 3) ^ bit;
    real from_high = real_permute_in_quads(*high, partner);
    *high = real_select(has_bit, *high, real_permute_in_quads(*low, partner));
    *low = real_select(has_bit, from_high, *low);
}

/* Loading each lane's piece whole and transposing is far cheaper than four gathers. */
PHYSICS void load_cubic(const scalar *pieces, real index, real cubic[4]) {
    union {
        integers whole;
        scalar_int lane[LANES];
    } indices = {__builtin_convertvector(
        real_permute(index, (lane_numbers() % QUADS) * 4 + lane_numbers() / QUADS), integers)};
    UNROLL(4)
    for (size_t member = 0; member < 4; member++)
        cubic[member] = real_pick_quads(pieces, indices.lane + member * QUADS);
    exchange_lanes(&cubic[0], &cubic[1], 1);
    exchange_lanes(&cubic[2], &cubic[3], 1);
    exchange_lanes(&cubic[0], &cubic[2], 2);
    exchange_lanes(&cubic[1], &cubic[3], 2);
}

#else

PHYSICS real real_truncate(real x) {
    return (real)(int)x;
}

PHYSICS real real_select(Mask mask, real where_set, real elsewhere) {
    return mask ? where_set : elsewhere;
}

PHYSICS void load_cubic(const scalar *pieces, real index, real cubic[4]) {
    load_pieces(pieces + 4 * (size_t)(int)index, 4, cubic);
}

#endif

/* Below 0 the first piece goes on. Past the last point, or where `wanted` is not set, the place is
 * that point. */
PHYSICS SplinePlace spline_place(const Splines *splines, Mask wanted, real argument) {
    real steps = argument * splines->steps_per_unit, last = real_of(splines->points - 1);
    Mask inside = mask_below(wanted, steps, last);
    real piece = real_truncate(real_keep(mask_below(inside, real_of(0), steps), steps));
    SplinePlace place = {real_select(inside, piece, last), real_keep(inside, steps - piece)};
    return place;
}

PHYSICS SplineValue spline_at(const Splines *splines, real function, SplinePlace place) {
    real c[4], t = place.t;
    load_cubic(splines->pieces, function * splines->points + place.piece, c);
    SplineValue result = {c[0] + t * (c[1] + t * (c[2] + t * c[3])),
                          (c[1] + t * (R(2) * c[2] + t * (R(3) * c[3]))) * splines->steps_per_unit};
    return result;
}
