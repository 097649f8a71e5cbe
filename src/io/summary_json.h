/* The summary of a run as JSON. docs/profiling.md lists the fields, whose names must not change. */
#pragma once

#include "base/json.h"
#include "md/simulation.h"

/* Adds the run that has just ended to an open array, as one object. Collective. */
void summary_json_write(Json *json, const Simulation *simulation);
