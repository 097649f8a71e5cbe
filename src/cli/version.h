/* What `duomd --version` prints: the version, and what the program was built with. */
#pragma once

#include "base/log.h"

void version_print(Log *log);
