/* Reading the keywords of fix nvt, npt and nph. */
#pragma once

#include "base/words.h"
#include "md/nose_hoover.h"
#include "system/system.h"

/* Takes all the words, and checks them against each other and the box. */
bool nose_hoover_read_settings(Words *words, System *system, NoseHooverSettings *settings);
