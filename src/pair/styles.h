/* The list of pair styles. A style is a van der Waals potential and a kind of Coulomb term; a line
 * here gives it its loops, on each side and in each precision. */
#pragma once

#include "pair/buck.h"
#include "pair/coulomb.h"
#include "pair/lj.h"
#include "pair/none.h"

#define PAIR_STYLES(STYLE)                                                                         \
    STYLE("lj/cut", lj, NONE)                                                                      \
    STYLE("lj/cut/coul/cut", lj, CUT)                                                              \
    STYLE("lj/cut/coul/long", lj, LONG)                                                            \
    STYLE("buck", buck, NONE)                                                                      \
    STYLE("buck/coul/cut", buck, CUT)                                                              \
    STYLE("buck/coul/long", buck, LONG)                                                            \
    STYLE("coul/cut", none, CUT)                                                                   \
    STYLE("coul/long", none, LONG)

#define STYLE_ID(potential, coulomb) STYLE_##potential##_##coulomb

#define ENUMERATE(name, potential, coulomb) STYLE_ID(potential, coulomb),
typedef enum { PAIR_STYLES(ENUMERATE) PAIR_STYLE_COUNT } PairStyle;
#undef ENUMERATE

/* Loops pass the style as a constant, so these cost nothing. */

typedef struct {
    int parameter_count;
    bool needs_root;
    CoulombKind coulomb;
} StyleTraits;

PHYSICS StyleTraits style_traits(PairStyle style) {
#define TRAITS(name, potential, coulomb)                                                           \
    {potential##_parameter_count, potential##_needs_root, COULOMB_##coulomb},
    const StyleTraits traits[] = {PAIR_STYLES(TRAITS)};
#undef TRAITS
    return traits[style];
}

PHYSICS PairTerm style_potential(PairStyle style, Distance distance, const real *parameters) {
#define EVALUATE(name, potential, coulomb)                                                         \
    if (style == STYLE_ID(potential, coulomb))                                                     \
        return potential(distance, parameters);
    PAIR_STYLES(EVALUATE)
#undef EVALUATE
    return none(distance, parameters);
}

/* What a loop looks up for a pair of types: two squared cutoffs, the potential's parameters, and
 * last what is added to its energy, so that the first four values often do for forces. */
enum { ROW_VDW_CUTOFF, ROW_COULOMB_CUTOFF, ROW_PARAMETERS };
enum { MOST_ROW_VALUES = ROW_PARAMETERS + MOST_PARAMETERS + 1 };

PHYSICS int row_shift_index(PairStyle style) {
    return ROW_PARAMETERS + style_traits(style).parameter_count;
}

/* A multiple of four. */
PHYSICS int row_size(PairStyle style) {
    return divide_up(row_shift_index(style) + 1, 4) * 4;
}
