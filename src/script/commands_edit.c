/* Commands that edit the box and the atoms. */
#include "script/commands.h"

#include "base/fields.h"
#include "base/memory.h"
#include "script/editing.h"
#include "setup/refit.h"
#include "setup/renumber.h"
#include "system/atom_style.h"

#include <inttypes.h>

static bool reset_ids(Script *script, Words *words) {
    static const Field sort = {"sort", FIELD_FLAG, .offset = 0};
    Simulation *simulation = &script->simulation;
    bool sorts = false;
    TRY(fields_read_keywords(words, "reset_atoms id keyword", &sort, 1, &sorts));
    log_printf(simulation->log, "Resetting atom IDs ...\n");
    script_forget_atom_tallies(script);
    TRY(refit_box(&simulation->system, simulation->comm));
    return renumber_atoms(&simulation->system, simulation->comm,
                          sorts ? ORDER_IN_SPACE : ORDER_OF_ROLL);
}

static bool read_offset(Words *words, void *offset) {
    return words_int64(words, "offset", -1, INT32_MAX, offset);
}

static bool reset_molecules(Script *script, Words *words) {
    static const Field keywords[] = {
        {"compress", FIELD_FLAG, AT(MoleculeNumbering, compresses)},
        {"single", FIELD_FLAG, AT(MoleculeNumbering, counts_singles)},
        {"offset", FIELD_CUSTOM, AT(MoleculeNumbering, offset), .parse = read_offset}};
    Simulation *simulation = &script->simulation;
    MoleculeNumbering how = {.compresses = true, .offset = -1};
    GroupMask group = 0;
    int64_t count = 0;
    TRY(atom_style_check_molecules(&simulation->system.atoms));
    TRY(script_read_group(script, words, &group));
    TRY(fields_read_keywords(words, "reset_atoms mol keyword", keywords, COUNT_OF(keywords), &how));
    log_printf(simulation->log, "Resetting molecule IDs ...\n");
    script_forget_atom_tallies(script);
    TRY(renumber_molecules(&simulation->system, simulation->comm, group, how, &count));
    log_printf(simulation->log, "  number of new molecule IDs = %" PRId64 "\n", count);
    return true;
}

static bool reset_images(Script *script, Words *words) {
    Simulation *simulation = &script->simulation;
    GroupMask group = 0;
    TRY(atom_style_check_molecules(&simulation->system.atoms));
    TRY(script_read_group(script, words, &group));
    log_printf(simulation->log, "Resetting image flags ...\n");
    script_forget_atom_tallies(script);
    TRY(refit_box(&simulation->system, simulation->comm));
    return renumber_images(&simulation->system, simulation->comm, group);
}

static bool reset_atoms(Script *script, Words *words) {
    static const struct {
        const char *name;
        bool (*run)(Script *script, Words *words);
    } properties[] = {{"id", reset_ids}, {"mol", reset_molecules}, {"image", reset_images}};
    int property = 0;
    TRY(WORDS_ROW(words, "reset_atoms property", properties, &property));
    return properties[property].run(script, words);
}

static const Command commands[] = {
    {"change_box", command_change_box, AFTER_BOX, NOT_JOURNALED,
     "GROUP PARAMETER... [units lattice|box]",
     "Reshapes the box. A PARAMETER is x|y|z final|delta LO HI, x|y|z scale FACTOR, x|y|z volume, "
     "xy|xz|yz final|delta TILT, boundary X Y Z, ortho, triclinic, set or remap."},
    {"displace_atoms", command_displace_atoms, AFTER_BOX, NOT_JOURNALED,
     "GROUP move DX DY DZ [units lattice|box]\n"
     "GROUP ramp x|y|z DLO DHI x|y|z FROM TO [units lattice|box]\n"
     "GROUP random DX DY DZ SEED [units lattice|box]\n"
     "GROUP rotate PX PY PZ RX RY RZ DEGREES [units lattice|box]",
     "Moves a group of atoms. With move, a distance may be an equal-style or atom-style v_NAME."},
    {"delete_atoms", command_delete_atoms, AFTER_BOX, NOT_JOURNALED,
     "group GROUP [KEYWORD yes|no]...\n"
     "region REGION [KEYWORD yes|no]...\n"
     "overlap CUTOFF GROUP1 GROUP2 [KEYWORD yes|no]...\n"
     "random fraction|count VALUE yes|no GROUP REGION|NULL SEED [KEYWORD yes|no]...\n"
     "variable NAME [KEYWORD yes|no]...",
     "Removes atoms. KEYWORD is compress, condense, bond or mol."},
    {"reset_atoms", reset_atoms, AFTER_BOX, NOT_JOURNALED,
     "id [sort yes|no]\n"
     "mol GROUP [compress yes|no] [offset N] [single yes|no]\n"
     "image GROUP",
     "Gives atoms new IDs, molecule IDs or image flags."},
    {"reset_ids", reset_ids, AFTER_BOX, NOT_JOURNALED, "[sort yes|no]",
     "An older name of reset_atoms id."},
    {"reset_atom_ids", reset_ids, AFTER_BOX, NOT_JOURNALED, "[sort yes|no]",
     "An older name of reset_atoms id."},
    {"reset_mol_ids", reset_molecules, AFTER_BOX, NOT_JOURNALED,
     "GROUP [compress yes|no] [offset N] [single yes|no]", "An older name of reset_atoms mol."},
};
const CommandTable edit_commands = {commands, COUNT_OF(commands)};
