/* Measuring what one force term adds to the pair energies, whatever its family. */
#pragma once

#include "system/force_term.h"

/* Returns a term that owns and runs `term`, and adds its van der Waals and Coulomb energies to the
 * tally at `slot` and the next as well. */
ForceTerm *watch_term(ForceTerm *term, int slot);
