/* Commands about molecules: their special pairs, the labels of types, and templates. */
#include "script/commands.h"

#include "base/fields.h"
#include "base/memory.h"
#include "io/molecule_file.h"

#include <limits.h>
#include <string.h>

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
        return special_factors_read(words, k == LJ ? settings->lj : settings->coul);
    if (k == ANGLE || k == DIHEDRAL)
        return words_flag(words, keywords[k].name,
                          &settings->only_spanned[k == ANGLE ? SPECIAL_13 : SPECIAL_14]);
    double given[SPECIAL_LEVELS];
    TRY(k != LJ_COUL || special_factors_read(words, given));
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

/* Those of atoms come first, and then the others in their order. */
static bool read_all_offsets(Words *words, void *field) {
    int *offset = field;
    for (int k = 0; k < TYPE_KINDS; k++)
        TRY(words_int(words, "offset", 0, INT_MAX, &offset[(ATOM_TYPES + k) % TYPE_KINDS]));
    return true;
}

/* Takes a file's name and its keywords. Any other word names the next file. */
static bool read_template_file(Simulation *simulation, Words *words, Molecule *made) {
    static const Field keywords[] = {
        {"offset", FIELD_CUSTOM, AT(MoleculeOptions, offset), .parse = read_all_offsets},
        {"toff", FIELD_COUNT, AT(MoleculeOptions, offset[ATOM_TYPES])},
        {"boff", FIELD_COUNT, AT(MoleculeOptions, offset[BONDS])},
        {"aoff", FIELD_COUNT, AT(MoleculeOptions, offset[ANGLES])},
        {"doff", FIELD_COUNT, AT(MoleculeOptions, offset[DIHEDRALS])},
        {"ioff", FIELD_COUNT, AT(MoleculeOptions, offset[IMPROPERS])},
        {"scale", FIELD_POSITIVE, AT(MoleculeOptions, scale)}};
    MoleculeOptions options = {.scale = 1};
    const char *path = NULL;
    TRY(words_text(words, "file name", &path));
    for (int k = 0; k < COUNT_OF(keywords); k++)
        if (words_accept(words, keywords[k].name)) {
            TRY(fields_read_values(words, &keywords[k], 1, &options));
            k = -1; /* they come in any order */
        }
    return molecule_file_read(made, &simulation->system, simulation->comm, path, options);
}

static bool molecule(Script *script, Words *words) {
    Simulation *simulation = &script->simulation;
    const char *id = NULL;
    TRY(script_read_id(words, "molecule ID", &id));
    if (molecules_find(script->molecules, id))
        return FAIL("there is already a molecule '%s'", id);
    Molecule *made = NEW(Molecule);
    bool ok = read_template_file(simulation, words, made);
    made->has_further_files = words_left(words) > 0;
    while (ok && words_left(words) > 0) {
        Molecule *further = NEW(Molecule);
        ok = read_template_file(simulation, words, further);
        molecules_free(further);
    }
    if (!ok) {
        molecules_free(made);
        return false;
    }
    made->id = memory_text(id);
    made->next = script->molecules;
    script->molecules = made;
    log_printf(simulation->log, "Read molecule template %s:\n  %d atoms\n", id, made->atom_count);
    for (int kind = 0; kind < TERM_KINDS; kind++)
        log_printf(simulation->log, "  %d %ss\n", made->terms.count[kind], kind_names[kind]);
    return true;
}

static const Command commands[] = {
    {"molecule", molecule, ANY_TIME, JOURNALED,
     "ID (FILE [offset T B A D I] [toff|boff|aoff|doff|ioff N]... [scale FACTOR])...",
     "Reads a template for create_atoms."},
    {"special_bonds", special_bonds, ANY_TIME, NOT_JOURNALED,
     "(amber|charmm|dreiding|fene | lj|coul|lj/coul W12 W13 W14 | angle|dihedral yes|no)...",
     "Scales the pair forces between bonded atoms."},
    {"labelmap", labelmap, AFTER_BOX, NOT_JOURNALED,
     "atom|bond|angle|dihedral|improper (TYPE LABEL)... | clear", "Gives names to types."},
};
const CommandTable molecule_commands = {commands, COUNT_OF(commands)};
