/* Commands that choose the bonded styles and set their coefficients. */
#include "script/commands.h"

#include "base/memory.h"

#include <string.h>

static bool set_style(Script *script, TermKind kind, Words *words) {
    if ((int)kind >= script->simulation.system.topology.kinds &&
        strcmp(words_peek(words), "none") != 0)
        return FAIL(
            "the atom style has no %ss; put 'atom_style molecular' or 'atom_style full' first",
            kind_names[kind]);
    for (Words rest = *words; rest.next < rest.count; rest.next++)
        commands_strip_suffix(&rest);
    return bonded_set_style(script->simulation.bonded, kind, words);
}

static bool set_coefficients(Script *script, TermKind kind, Words *words) {
    Words sub_style = {words->word, words->count, words->next + 1};
    if (words_left(&sub_style) > 0)
        commands_strip_suffix(&sub_style);
    return bonded_set_coefficients(script->simulation.bonded, &script->simulation.system, kind,
                                   words);
}

#define COMMANDS_OF(name, kind)                                                                    \
    static bool name##_style(Script *script, Words *words) {                                       \
        return set_style(script, kind, words);                                                     \
    }                                                                                              \
    static bool name##_coeff(Script *script, Words *words) {                                       \
        return set_coefficients(script, kind, words);                                              \
    }

COMMANDS_OF(bond, BONDS)
COMMANDS_OF(angle, ANGLES)
COMMANDS_OF(dihedral, DIHEDRALS)
COMMANDS_OF(improper, IMPROPERS)

static const char style_usage[] = "STYLE | hybrid STYLES | zero [nocoeff] | none";
static const char coefficient_usage[] = "TYPES [SUB-STYLE] COEFFICIENTS";

static const Command commands[] = {
    {"bond_style", bond_style, ANY_TIME, NOT_JOURNALED, style_usage, "Chooses the bond potential."},
    {"bond_coeff", bond_coeff, AFTER_BOX, NOT_JOURNALED, coefficient_usage,
     "Sets the coefficients of bond types."},
    {"angle_style", angle_style, ANY_TIME, NOT_JOURNALED, style_usage,
     "Chooses the angle potential."},
    {"angle_coeff", angle_coeff, AFTER_BOX, NOT_JOURNALED, coefficient_usage,
     "Sets the coefficients of angle types."},
    {"dihedral_style", dihedral_style, ANY_TIME, NOT_JOURNALED, style_usage,
     "Chooses the dihedral potential."},
    {"dihedral_coeff", dihedral_coeff, AFTER_BOX, NOT_JOURNALED, coefficient_usage,
     "Sets the coefficients of dihedral types."},
    {"improper_style", improper_style, ANY_TIME, NOT_JOURNALED, style_usage,
     "Chooses the improper potential."},
    {"improper_coeff", improper_coeff, AFTER_BOX, NOT_JOURNALED, coefficient_usage,
     "Sets the coefficients of improper types."},
};
const CommandTable bonded_commands = {commands, COUNT_OF(commands)};
