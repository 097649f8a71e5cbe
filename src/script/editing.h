/* The commands that pick, move and change atoms, and what their handlers share. */
#pragma once

#include "script/script.h"
#include "setup/selection.h"

bool command_change_box(Script *script, Words *words);
bool command_delete_atoms(Script *script, Words *words);
bool command_displace_atoms(Script *script, Words *words);
bool command_group(Script *script, Words *words);
bool command_set(Script *script, Words *words);

/* What `set` does, from a table: column c of owned atom i is values[rows[i] + c]. The columns are
 * named as in dumps. On failure nothing is changed. Collective. */
bool script_set_columns(Script *script, Words columns, const double *values, const size_t *rows);

/* Takes a number, or v_name of an equal-style or atom-style variable, which must be finite within
 * the group. Collective. */
bool script_read_atom_values(Script *script, Words *words, const char *what, GroupMask group,
                             AtomValues *values);
/* Takes the name of an atom-style variable, and picks the atoms for which it is not 0. Collective.
 */
bool script_pick_by_variable(Script *script, Words *words, Picked *picked);

/* Takes an atom type, its label, or a range of types. */
bool script_read_types(const System *system, Words *words, Sequence *types);
/* Takes a number from 0 to 1. */
bool script_read_fraction(Words *words, double *fraction);
/* Takes any number of `units lattice|box`, which end a command, and gives the unit of length. */
bool script_read_length_unit(Script *script, Words *words, vec3 *unit);
/* Takes the boundary styles of the three axes. */
bool script_read_boundaries(Words *words, Box *box);
/* After atoms have been added, deleted or reordered: their energies of the latest run are gone. */
void script_forget_atom_tallies(Script *script);
