/* How the chemical elements are drawn. */
#pragma once

#include "io/picture/color.h"

/* The radius is in Angstroms. Fails for a symbol that is not of hydrogen to curium. */
bool element_look(const char *symbol, Color *color, double *covalent_radius);
