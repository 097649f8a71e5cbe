/* A section of a file for `pair_style table`. */
#pragma once

#include "pair/pair.h"

/* In the script's units. */
typedef struct {
    int count;
    double *r, *energy, *force;
    double force_slope[2]; /* at the first and the last point */
} TableSection;

/* Reads the section that `keyword` opens. The caller releases it, even after a failure. Collective.
 */
bool table_section_read(TableSection *section, const PairContext *context, const char *file_name,
                        const char *keyword);
void table_section_release(TableSection *section);
