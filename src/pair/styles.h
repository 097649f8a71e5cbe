/* The list of pair styles. A style is a van der Waals potential and a kind of Coulomb term; a line
 * here gives it its loops, on each side and in each precision. */
#pragma once

#include "pair/born.h"
#include "pair/buck.h"
#include "pair/charmm.h"
#include "pair/charmmfsw.h"
#include "pair/class2.h"
#include "pair/coulomb.h"
#include "pair/lj.h"
#include "pair/morse.h"
#include "pair/none.h"
#include "pair/soft.h"
#include "pair/table.h"
#include "pair/zbl.h"

/* How many copies of its loops a style is worth, since each takes time to compile. Each choice
 * includes the one before. */
typedef enum {
    LOOPS_BASIC,     /* one for forces alone, and one that tallies everything */
    LOOPS_VIRIAL,    /* one for a barostat's steps */
    LOOPS_FEW_TYPES, /* on the host, ones that keep the rows of the four commonest types in
                        registers */
} LoopChoice;

#define PAIR_STYLES(STYLE)                                                                         \
    STYLE("lj/cut", lj, NONE, FEW_TYPES)                                                           \
    STYLE("lj/cut/coul/cut", lj, CUT, VIRIAL)                                                      \
    STYLE("lj/cut/coul/long", lj, LONG, FEW_TYPES)                                                 \
    STYLE("buck", buck, NONE, BASIC)                                                               \
    STYLE("buck/coul/cut", buck, CUT, BASIC)                                                       \
    STYLE("buck/coul/long", buck, LONG, FEW_TYPES)                                                 \
    STYLE("coul/cut", none, CUT, BASIC)                                                            \
    STYLE("coul/long", none, LONG, BASIC)                                                          \
    STYLE("coul/dsf", none, DSF, BASIC)                                                            \
    STYLE("lj/charmm/coul/charmm", charmm, SWITCHED, BASIC)                                        \
    STYLE("lj/charmm/coul/long", charmm, LONG, FEW_TYPES)                                          \
    STYLE("lj/charmmfsw/coul/long", charmmfsw, LONG, FEW_TYPES)                                    \
    STYLE("lj/class2", class2, NONE, BASIC)                                                        \
    STYLE("lj/class2/coul/cut", class2, CUT, BASIC)                                                \
    STYLE("lj/class2/coul/long", class2, LONG, VIRIAL)                                             \
    STYLE("born/coul/long", born, LONG, BASIC)                                                     \
    STYLE("morse", morse_well, NONE, BASIC)                                                        \
    STYLE("soft", soft, NONE, BASIC)                                                               \
    STYLE("zbl", zbl, NONE, BASIC)

/* Tables have loops like the others, but not a formula's coefficients. */
#define PAIR_LOOPS(STYLE) PAIR_STYLES(STYLE) STYLE("table", table, NONE, BASIC)

#define STYLE_ID(potential, coulomb) STYLE_##potential##_##coulomb

#define ENUMERATE(name, potential, coulomb, loops) STYLE_ID(potential, coulomb),
typedef enum { PAIR_LOOPS(ENUMERATE) PAIR_STYLE_COUNT } PairStyle;
#undef ENUMERATE

/* Loops pass the style as a constant, so these cost nothing. */

typedef struct {
    int parameter_count, shared_count;
    bool needs_root;
    CoulombKind coulomb;
    LoopChoice loops;
} StyleTraits;

PHYSICS StyleTraits style_traits(PairStyle style) {
    StyleTraits unknown = {0, 0, false, COULOMB_NONE, LOOPS_BASIC};
#define TRAITS(name, potential, coulomb, loops)                                                    \
    if (style == STYLE_ID(potential, coulomb)) {                                                   \
        StyleTraits traits = {potential##_parameter_count, potential##_shared_count,               \
                              potential##_needs_root, COULOMB_##coulomb, LOOPS_##loops};           \
        return traits;                                                                             \
    }
    PAIR_LOOPS(TRAITS)
#undef TRAITS
    return unknown;
}

/* Only a table reads `splines`. */
PHYSICS PairTerm style_potential(PairStyle style, Distance distance, const real *parameters,
                                 const scalar *splines) {
#define EVALUATE(name, potential, coulomb, loops)                                                  \
    if (style == STYLE_ID(potential, coulomb))                                                     \
        return potential(distance, parameters);
    PAIR_STYLES(EVALUATE)
#undef EVALUATE
    return table(distance, parameters, splines);
}

/* A row holds all that a pair of types needs: two squared cutoffs, the potential's parameters, what
 * is added to its energy, and the Coulomb term's parameters. */
enum { ROW_VDW_CUTOFF, ROW_COULOMB_CUTOFF, ROW_PARAMETERS };
enum { MOST_ROW_VALUES = ROW_PARAMETERS + MOST_PARAMETERS + 1 + COULOMB_PARAMETERS };

PHYSICS int row_shift_index(PairStyle style) {
    return ROW_PARAMETERS + style_traits(style).parameter_count;
}

PHYSICS int row_coulomb_index(PairStyle style) {
    return row_shift_index(style) + 1;
}

PHYSICS int row_size(PairStyle style) {
    return row_coulomb_index(style) + COULOMB_PARAMETERS;
}

/* The values from here on, but for the shift, are the same in all rows. */
PHYSICS int row_shared_index(PairStyle style) {
    return row_shift_index(style) - style_traits(style).shared_count;
}
