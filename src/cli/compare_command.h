/* The command line that runs a script as one row of a comparison did. */
#pragma once

#include "api/options.h"
#include "cli/compare_result.h"

/* It is quoted for a POSIX shell. The caller frees it. */
char *comparison_command(const Comparison *comparison, const Contender *contender,
                         const Options *options);
