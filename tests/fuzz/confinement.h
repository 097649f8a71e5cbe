/* Keeps what a fuzzer makes up from harming the machine, whatever duomd does with it. */
#pragma once

#include "base/error.h"

/* From now on the process is not root, runs no program, reads only in the working folder and the
 * folder of potentials, and writes only in the working folder's corpus/ and findings/. This needs
 * Landlock, which came with Linux 5.13. */
bool confine_to_working_folder(void);
