/* What the fuzzers share. Each is confined (confinement.h) and rationed (rations.h), and all that
 * its scripts print or write is lost. */
#pragma once

#include "script/script.h"

/* Each fuzzer defines this. The input is both `text`, up to its first zero byte, and a file. */
void fuzz(const char *text, const char *path);

/* A fresh script on the CPU. */
Script *harness_begin(void);
void harness_end(Script *script);
/* Runs each line as a command, up to the first that fails. */
bool harness_run(Script *script, const char *format, ...) PRINTF_LIKE(2);
