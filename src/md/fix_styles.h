/* What md/fix.c and the styles of fix share. */
#pragma once

#include "md/fix.h"

/* Reads the words after the style's name, and sets *fix to a new fix with its methods and flags.
 * The caller frees *fix if it is set, even after a failure. */
typedef bool FixConstructor(Words *words, System *system, Fix **fix);

FixConstructor fix_nve_new, fix_nvt_new, fix_npt_new, fix_nph_new, fix_langevin_new,
    fix_enforce2d_new, fix_qeq_new, fix_shake_new, fix_rattle_new;

/* How far the run has come, from 0 at its first step to 1 at its last. */
double clock_progress(const Clock *clock);
