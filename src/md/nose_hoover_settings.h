/* Reading the keywords of fix nvt, npt and nph. */
#pragma once

#include "base/words.h"
#include "md/nose_hoover.h"
#include "system/system.h"

/* Takes all the words, and checks them against each other and the box. *dilated is set to the name
 * of the group that moves with the box; it is borrowed from the words. */
bool nose_hoover_read_settings(Words *words, System *system, bool follows_flow,
                               NoseHooverSettings *settings, const char **dilated);
