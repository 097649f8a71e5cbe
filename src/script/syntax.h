/* From a statement to its words: comments, $ substitution and quotes. Within '...', "..." or
 * """...""", neither # nor $ nor a space is special. */
#pragma once

#include "measure/format.h"
#include "script/script.h"

/* Cuts off the comment, in place. Fails if a quote is not closed. */
bool syntax_strip_comment(char *text);

/* Replaces $x, ${name}, $(formula) and $(formula:%format) outside quotes. What is put in is not
 * searched again. The caller frees the result. Collective. */
bool syntax_substitute(Script *script, const char *text, char **result);
/* What that would ask of a step. */
Demand syntax_demand(Script *script, const char *text);
/* The format of a variable's value. */
bool syntax_read_format(const char *text, Format *format);

/* Cuts `text` into words, in place, and takes their quotes off. The caller frees words->word, after
 * a failure too. */
bool syntax_split(char *text, Words *words);
