/* `duomd help`: the input language, from the tables that the interpreter itself reads. */
#pragma once

#include "base/log.h"
#include "base/words.h"

/* Takes the words after `help`: none, a command, `fix` or `compute` with a style, or --markdown for
 * the whole of docs/reference.md. */
bool help_print(Log *log, Words *words);
