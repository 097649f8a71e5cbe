/* The thermostats, barostats and deformations that md/fix_styles.h does not name. */
#pragma once

#include "md/fix_styles.h"

FixConstructor fix_nvt_sllod_new, fix_temp_rescale_new, fix_temp_berendsen_new, fix_temp_csvr_new,
    fix_press_berendsen_new, fix_deform_new;
