/* TERM, INT, USR1, HUP and PIPE ask a job to stop. TERM or INT again, seconds later, ends it at
 * once. */
#pragma once

#include <stdbool.h>

/* Call it after MPI has started, which may claim signals of its own. */
void signals_catch(bool reads_standard_input);
/* On this rank. */
bool signals_ask_to_stop(void);
