#include "md/ensemble_fixes.h"

#define THERMOSTAT_USAGE "temp START STOP DAMP [tchain|tloop N] [drag D]"
#define BAROSTAT_USAGE                                                                             \
    "(iso|aniso|tri|x|y|z|xy|xz|yz START STOP DAMP)... [couple none|xyz|xy|yz|xz] "                \
    "[pchain|ploop|nreset N] [mtk|flip|scalexy|scalexz|scaleyz yes|no] [dilate GROUP] "            \
    "[fixedpoint X Y Z]"

const FixStyle ensemble_fixes[] = {
    {"nvt", fix_nvt_new, THERMOSTAT_USAGE, "Moves atoms under a Nose-Hoover thermostat."},
    {"nvt/sllod", fix_nvt_sllod_new, THERMOSTAT_USAGE " [psllod no]",
     "Moves atoms in the flow of a deforming box, under a Nose-Hoover thermostat."},
    {"npt", fix_npt_new, THERMOSTAT_USAGE " " BAROSTAT_USAGE,
     "Moves atoms under a Nose-Hoover thermostat and barostat."},
    {"nph", fix_nph_new, BAROSTAT_USAGE " [drag D] [ptemp T]",
     "Moves atoms under a Nose-Hoover barostat."},
    {"langevin", fix_langevin_new,
     "START|v_NAME STOP DAMP SEED [scale TYPE RATIO]... [tally|zero yes|no]",
     "Adds friction and a random force."},
    {"temp/rescale", fix_temp_rescale_new, "EVERY START|v_NAME STOP WINDOW FRACTION",
     "Scales velocities towards a temperature that is missed by more than a window."},
    {"temp/berendsen", fix_temp_berendsen_new, "START|v_NAME STOP DAMP",
     "Scales velocities so that the temperature relaxes to a target."},
    {"temp/csvr", fix_temp_csvr_new, "START|v_NAME STOP DAMP SEED",
     "Scales velocities by a random factor that gives the canonical ensemble."},
    {"press/berendsen", fix_press_berendsen_new,
     "(iso|aniso|x|y|z START STOP DAMP)... [couple none|xyz|xy|yz|xz] [modulus K] "
     "[dilate all|partial]",
     "Scales the box so that the pressure relaxes to a target."},
    {"deform", fix_deform_new,
     "EVERY (x|y|z final LO HI|delta LO HI|scale FACTOR|volume|CHANGE)... "
     "(xy|xz|yz final TILT|delta TILT|CHANGE)... [remap x|v|none] [flip yes|no] "
     "[units lattice|box], where CHANGE is vel V|erate R|trate R|wiggle AMPLITUDE PERIOD|"
     "variable v_CHANGE v_RATE",
     "Changes the box's shape on a schedule."},
    {0}};
