/* After a run has blown up: finding the atom that most likely began it, and saving the state. */
#pragma once

#include "script/script.h"

/* For a run that has failed. If it blew up (base/blow_up.h), this writes a dump, and adds its name,
 * the atom and that atom's nearest neighbour to the error message. Returns false. Collective. */
bool post_mortem(Script *script);
