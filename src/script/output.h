/* The commands for output, data files and `run`, and what the rest of the interpreter asks of them.
 */
#pragma once

#include "script/script.h"

typedef struct Output Output;

/* Call it once script->simulation is initialised. */
Output *output_new(Script *script);
void output_free(Output *output);

/* Whether `name` is a thermo keyword, and its value as a formula sees it. Collective. */
bool output_has_keyword(const char *name);
bool output_keyword_value(Script *script, const char *name, double *value);
/* The value of c_ID or c_ID[i]. Collective. */
bool output_compute_value(Script *script, const char *name, double *value);

/* Takes steps with the script's output and `extra`, which may be NULL, and prints no summary.
 * Collective. */
bool output_run(Script *script, int64_t steps, Observer *extra);

extern const CommandTable output_commands; /* thermo*, dumps, computes, run */
extern const CommandTable data_commands;   /* read_data, write_data */
