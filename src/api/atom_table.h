/* The atoms of all ranks as one table of doubles, with a row for each in the order of rising IDs.
 * Both functions are collective, and every rank has the whole table. */
#pragma once

#include "script/script.h"

bool atom_table_gather(Script *script, Words columns, double *values, size_t count);
bool atom_table_scatter(Script *script, Words columns, const double *values, size_t count);
