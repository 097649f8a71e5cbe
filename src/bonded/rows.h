/* The coefficients of one kind of term, as a run needs them. */
#pragma once

#include "bonded/bonded.h"

typedef struct {
    bool has_style, has_forces, has_one_four, can_break;
} RowTraits;

/* Fills `rows` with a TypeRow (bonded/styles.h) for each type, from 1. Fails, and names the type,
 * if one lacks coefficients. */
bool bonded_make_rows(const Bonded *bonded, const System *system, TermKind kind, Array *rows,
                      RowTraits *traits);
