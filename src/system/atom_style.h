/* The atom styles, which say what an atom has besides its type, position and velocity. */
#pragma once

#include "system/system.h"

/* Takes the name of a style, and gives it to a system without atoms. */
bool atom_style_read(System *system, Words *words);
const char *atom_style_name(const System *system);
/* Fails if the style does not allow terms of this kind. */
bool atom_style_check_allows(const System *system, int kind);
/* Fails if atoms have no molecule id. */
bool atom_style_check_molecules(const Atoms *atoms);
