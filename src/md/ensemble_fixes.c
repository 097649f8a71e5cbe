#include "md/fix_styles.h"

const FixStyle ensemble_fixes[] = {
    {"nvt", fix_nvt_new, "temp START STOP DAMP [KEYWORD VALUE...]...",
     "Moves atoms under a Nose-Hoover thermostat."},
    {"npt", fix_npt_new, "temp START STOP DAMP iso|aniso|tri|x|y|z START STOP DAMP ...",
     "Moves atoms under a Nose-Hoover thermostat and barostat."},
    {"nph", fix_nph_new, "iso|aniso|tri|x|y|z START STOP DAMP [KEYWORD VALUE...]...",
     "Moves atoms under a Nose-Hoover barostat."},
    {"langevin", fix_langevin_new, "START STOP DAMP SEED [scale TYPE RATIO] [tally|zero yes|no]",
     "Adds friction and a random force."},
    {0}};
