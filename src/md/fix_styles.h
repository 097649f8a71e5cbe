/* The families of fixes that `md` has. */
#pragma once

#include "md/fix.h"

extern const FixStyle basic_fixes[];    /* velocity Verlet and constraints */
extern const FixStyle ensemble_fixes[]; /* thermostats, barostats and deformation */
extern const FixStyle driving_fixes[];  /* added forces, prescribed motion and walls */
extern const FixStyle minimizer_fixes[];

FixConstructor fix_nve_new, fix_nvt_new, fix_npt_new, fix_nph_new, fix_langevin_new,
    fix_enforce2d_new, fix_qeq_new, fix_shake_new, fix_rattle_new;
