/* Which atoms are bonded to which.
 *
 * Each atom carries the index of a Pattern, which lists what belongs to it and gives its partners
 * as offsets from its own id. Equal patterns are shared, so the table stays small (water has
 * three, beside the empty one) and every rank has all of it. Pattern 0 is empty. */
#pragma once

#include "accel/array.h"
#include "base/words.h"

typedef struct System System;

typedef enum { BONDS, ANGLES, DIHEDRALS, IMPROPERS, TERM_KINDS } TermKind;
/* A kind of type is a TermKind or ATOM_TYPES. */
enum { ATOM_TYPES = TERM_KINDS, TYPE_KINDS };
enum { MOST_TERM_ATOMS = 4, MOST_TERM_TYPES = 1000000, LONGEST_LABEL = 255 };

extern const char *const kind_names[TYPE_KINDS]; /* bond, angle, dihedral, improper, atom */

PHYSICS int term_atom_count(int kind) {
    return int_min(kind + 2, MOST_TERM_ATOMS);
}

/* Each term is held once: a bond by its first atom, the others by their second. */
PHYSICS int term_holder(int kind) {
    return kind == BONDS ? 0 : 1;
}

typedef struct {
    int type;                    /* from 1 */
    int offset[MOST_TERM_ATOMS]; /* of its atoms in their order, so 0 for the holder */
} Term;

/* One end's view of a bond. */
typedef struct {
    int offset, type;
} Partner;

typedef enum { SPECIAL_12, SPECIAL_13, SPECIAL_14, SPECIAL_LEVELS } SpecialLevel;

/* An atom that is at most three bonds away. Both atoms of the pair have the entry. */
typedef struct {
    int offset;
    uint16_t level;   /* a SpecialLevel, by the shortest path */
    uint16_t spanned; /* whether a listed angle or dihedral spans this 1-3 or 1-4 pair */
} Special;

typedef struct {
    int first, count;
} Slice;

typedef struct {
    Slice terms[TERM_KINDS]; /* those that the atom holds */
    Slice partners;          /* all its bonds, held or not, by rising offset */
    Slice specials;          /* by rising offset, whatever their factors */
} Pattern;

/* The settings of `special_bonds`. */
typedef struct {
    double lj[SPECIAL_LEVELS], coul[SPECIAL_LEVELS];
    bool only_spanned[SPECIAL_LEVELS]; /* `angle yes` for 1-3, `dihedral yes` for 1-4 */
} SpecialBonds;

/* Takes the factors of 1-2, 1-3 and 1-4 pairs. */
C_LINKAGE bool special_factors_read(Words *words, double factors[SPECIAL_LEVELS]);

typedef struct {
    double lj, coul;
} SpecialFactors;

PHYSICS SpecialFactors special_factors(const SpecialBonds *settings, Special special) {
    bool plain = settings->only_spanned[special.level] && !special.spanned;
    SpecialFactors factors = {plain ? 1 : settings->lj[special.level],
                              plain ? 1 : settings->coul[special.level]};
    return factors;
}

/* Names for the types of one kind. */
typedef struct {
    char **of_type; /* by type from 1; NULL where there is none */
    int count;      /* the highest type that `of_type` has room for */
} Labels;

typedef struct {
    int kinds; /* the atom style allows the TermKinds below this; 0 if it is not molecular */
    int type_count[TERM_KINDS];
    int64_t total[TERM_KINDS]; /* on all ranks */
    Labels labels[TYPE_KINDS];
    SpecialBonds special_bonds;
    Array patterns; /* Pattern */
    Array terms;    /* Term */
    Array partners; /* Partner */
    Array specials; /* Special */
} Topology;

/* For kernels. `pattern` and `id` are by owned atom. */
typedef struct {
    const int *pattern;
    const int64_t *id;
    const Pattern *patterns;
    const Term *terms;
    const Partner *partners;
    const Special *specials;
    SpecialBonds special_bonds;
} TopologyView;

PHYSICS const Pattern *pattern_of(const TopologyView *view, int atom) {
    return &view->patterns[view->pattern[atom]];
}

void topology_init(Topology *topology);
void topology_release(Topology *topology);
/* Sets the atom style's `kinds`. If that is not 0, atoms get a molecule and a pattern. */
void topology_allow(System *system, int kinds);
/* Whether any bond, angle, dihedral or improper exists. */
bool topology_has_terms(const Topology *topology);
/* Only for a molecular atom style. */
TopologyView topology_view(System *system, Side side);

/* `kind` is a TermKind or ATOM_TYPES from here on. */
int type_count_of(const System *system, int kind);
/* Fails past the limit, or for terms that the atom style does not allow. */
bool type_count_set(System *system, int kind, int64_t count);
/* NULL if the type has no label. */
const char *label_of(const System *system, int kind, int type);
/* Takes a type's number and then its label, which no other type of the kind may have. */
bool label_read(System *system, int kind, Words *words);
void labels_clear(Topology *topology);

/* A type, as a number or a label. */
bool words_type(Words *words, const System *system, int kind, int *type);
/* The same, or a range of numbers such as 2*4. */
bool words_type_range(Words *words, const System *system, int kind, int *first, int *last);
