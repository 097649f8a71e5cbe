/* Commands about molecules: their special pairs, the labels of types, and templates. */
#include "script/commands.h"

#include "base/memory.h"

#include <string.h>

static bool read_factors(Words *words, double factors[SPECIAL_LEVELS]) {
    for (int level = 0; level < SPECIAL_LEVELS; level++) {
        TRY(words_non_negative(words, "factor", &factors[level]));
        if (factors[level] > 1)
            return FAIL("a factor must be at most 1, not %g", factors[level]);
    }
    return true;
}

static bool read_special_keyword(Words *words, SpecialBonds *settings) {
    enum { LJ, COUL, LJ_COUL, ANGLE, DIHEDRAL };
    static const struct {
        const char *name;
        double lj[SPECIAL_LEVELS], coul[SPECIAL_LEVELS];
    } keywords[] = {{.name = "lj"},
                    {.name = "coul"},
                    {.name = "lj/coul"},
                    {.name = "angle"},
                    {.name = "dihedral"},
                    {"amber", {0, 0, 0.5}, {0, 0, 5.0 / 6}},
                    {"charmm", {0, 0, 0}, {0, 0, 0}},
                    {"dreiding", {0, 0, 1}, {0, 0, 1}},
                    {"fene", {0, 1, 1}, {0, 1, 1}}};
    int k = 0;
    TRY(WORDS_ROW(words, "special_bonds keyword", keywords, &k));
    if (k == LJ || k == COUL)
        return read_factors(words, k == LJ ? settings->lj : settings->coul);
    if (k == ANGLE || k == DIHEDRAL)
        return words_flag(words, keywords[k].name,
                          &settings->only_spanned[k == ANGLE ? SPECIAL_13 : SPECIAL_14]);
    double given[SPECIAL_LEVELS];
    TRY(k != LJ_COUL || read_factors(words, given));
    memcpy(settings->lj, k == LJ_COUL ? given : keywords[k].lj, sizeof given);
    memcpy(settings->coul, k == LJ_COUL ? given : keywords[k].coul, sizeof given);
    return true;
}

/* Each use starts again from the defaults. */
static bool special_bonds(Script *script, Words *words) {
    SpecialBonds settings = {0};
    do
        TRY(read_special_keyword(words, &settings));
    while (words_left(words) > 0);
    script->simulation.system.topology.special_bonds = settings;
    return true;
}

static bool labelmap(Script *script, Words *words) {
    System *system = &script->simulation.system;
    int kind = 0;
    if (words_accept(words, "clear")) {
        labels_clear(&system->topology);
        return true;
    }
    TRY(WORDS_ROW(words, "labelmap option", kind_names, &kind));
    do
        TRY(label_read(system, kind, words));
    while (words_left(words) > 0);
    return true;
}

static const Command commands[] = {
    {"special_bonds", special_bonds, ANY_TIME,
     "(amber|charmm|dreiding|fene | lj|coul|lj/coul W12 W13 W14 | angle|dihedral yes|no)..."},
    {"labelmap", labelmap, AFTER_BOX, "atom|bond|angle|dihedral|improper (TYPE LABEL)... | clear"},
};
const CommandTable molecule_commands = {commands, COUNT_OF(commands)};
