#include "io/restart/layout.h"

#define SETTING(name, type, width, member)                                                         \
    { {name, type, width}, offsetof(StoredSettings, member) }

const Member setting_members[] = {
    SETTING("clock/step", CELL_INT64, 1, step),
    SETTING("clock/timestep", CELL_DOUBLE, 1, timestep),
    SETTING("clock/origin_step", CELL_INT64, 1, origin_step),
    SETTING("clock/origin_time", CELL_DOUBLE, 1, time_origin),
    SETTING("box/dimension", CELL_INT, 1, dimension),
    SETTING("box/triclinic", CELL_INT, 1, triclinic),
    SETTING("box/boundary", CELL_INT, 6, boundary),
    SETTING("box/lo", CELL_DOUBLE, 3, lo),
    SETTING("box/hi", CELL_DOUBLE, 3, hi),
    SETTING("box/tilt", CELL_DOUBLE, 3, tilt),
    SETTING("box/given_lo", CELL_DOUBLE, 3, given_lo),
    SETTING("box/given_hi", CELL_DOUBLE, 3, given_hi),
    SETTING("types/count", CELL_INT, TYPE_KINDS, type_count),
    SETTING("special_bonds/lj", CELL_DOUBLE, SPECIAL_LEVELS, special_lj),
    SETTING("special_bonds/coul", CELL_DOUBLE, SPECIAL_LEVELS, special_coul),
    SETTING("special_bonds/only_spanned", CELL_INT, SPECIAL_LEVELS, only_spanned),
    SETTING("ghost_cutoff", CELL_DOUBLE, 1, ghost_cutoff),
    {.offset = 0}};

const Member atom_members[] = {{{"atoms/id", CELL_INT64, 1}, offsetof(Atoms, id)},
                               {{"atoms/type", CELL_INT, 1}, offsetof(Atoms, type)},
                               {{"atoms/groups", CELL_UNSIGNED, 1}, offsetof(Atoms, groups)},
                               {{"atoms/image", CELL_INT, 3}, offsetof(Atoms, image)},
                               {{"atoms/position", CELL_DOUBLE, 3}, offsetof(Atoms, position)},
                               {{"atoms/velocity", CELL_DOUBLE, 3}, offsetof(Atoms, velocity)},
                               {{"atoms/charge", CELL_DOUBLE, 1}, offsetof(Atoms, charge)},
                               {.offset = 0}};

const Table version_table = {"duomd_restart_version", CELL_INT, 1};
const Table mass_table = {"types/mass", CELL_DOUBLE, 1};
const Table molecule_table = {"atoms/molecule", CELL_INT64, 1};

const Table term_tables[TERM_KINDS] = {{"topology/bonds", CELL_INT64, 3},
                                       {"topology/angles", CELL_INT64, 4},
                                       {"topology/dihedrals", CELL_INT64, 5},
                                       {"topology/impropers", CELL_INT64, 5}};

const char *const label_texts[TYPE_KINDS] = {"labels/bond", "labels/angle", "labels/dihedral",
                                             "labels/improper", "labels/atom"};
