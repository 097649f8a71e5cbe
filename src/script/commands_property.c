/* Commands that give atoms their masses, types, charges, molecules and groups. */
#include "script/commands.h"

#include "base/memory.h"
#include "script/editing.h"

static bool mass(Script *script, Words *words) {
    System *system = &script->simulation.system;
    int first = 0, last = 0;
    double value = 0;
    TRY(words_type_range(words, system, ATOM_TYPES, &first, &last));
    TRY(words_positive(words, "mass", &value));
    double *masses = array_modify(&system->atoms.mass, HOST);
    for (int type = first; type <= last; type++)
        masses[type] = value;
    return true;
}

static const Command commands[] = {
    {"mass", mass, AFTER_BOX, NOT_JOURNALED, "TYPES VALUE", "Sets the mass of atom types."},
    {"set", command_set, AFTER_BOX, NOT_JOURNALED, "atom|type|mol|group|region WHICH SETTING...",
     "Sets properties of chosen atoms. A SETTING is type|mol|charge|x|y|z|vx|vy|vz VALUE, image "
     "NX|NULL NY|NULL NZ|NULL, type/fraction|type/ratio TYPE FRACTION SEED, type/subset TYPE N "
     "SEED, or bond|angle|dihedral|improper TYPE. A VALUE or an image flag may be v_NAME."},
    {"group", command_group, AFTER_BOX, NOT_JOURNALED,
     "ID type|id|molecule N|FIRST:LAST[:STRIDE]...\n"
     "ID type|id|molecule <|<=|>|>=|==|!= N\n"
     "ID type|id|molecule <> LOW HIGH\n"
     "ID region REGION\n"
     "ID variable NAME\n"
     "ID union|intersect|subtract GROUP...\n"
     "ID include molecule\n"
     "ID empty|static|clear|delete",
     "Names a set of atoms, or adds to one."},
};
const CommandTable property_commands = {commands, COUNT_OF(commands)};
