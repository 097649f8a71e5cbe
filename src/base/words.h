/* A cursor over the words of a command or of a row in a file. Each reader takes the next word, or
 * fails with a message that names `what` it wanted and the word that it found. */
#pragma once

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

typedef struct {
    char **word; /* borrowed */
    int count, next;
} Words;

int words_left(const Words *words);
/* The next word, not taken; "" at the end. */
const char *words_peek(const Words *words);
/* Takes the next word if it is `word`. */
bool words_accept(Words *words, const char *word);
/* Fails if a word is left. */
bool words_end(const Words *words);

bool words_text(Words *words, const char *what, const char **text);
/* Replaces *copy, which is NULL or the caller's to free, by a copy of the word. */
bool words_copy(Words *words, const char *what, char **copy);
bool words_number(Words *words, const char *what, double *number); /* finite */
bool words_positive(Words *words, const char *what, double *number);
bool words_non_negative(Words *words, const char *what, double *number);
bool words_int(Words *words, const char *what, int low, int high, int *number);
bool words_int64(Words *words, const char *what, int64_t low, int64_t high, int64_t *number);
/* yes, on, true or 1; no, off, false or 0. */
bool words_flag(Words *words, const char *what, bool *flag);
/* N, *, *N, N* or M*N, within 1..limit. */
bool words_range(Words *words, const char *what, int64_t limit, int64_t *first, int64_t *last);
/* One of `choices`, which ends with NULL. */
bool words_choice(Words *words, const char *what, const char *const *choices, int *index);
/* One row of a table whose rows begin with `const char *name`. A near miss gets a suggestion. */
bool words_row(Words *words, const char *what, const void *rows, int row_count, size_t row_size,
               int *index);

#define WORDS_ROW(words, what, rows, index)                                                        \
    words_row(words, what, rows, (int)(sizeof(rows) / sizeof *(rows)), sizeof *(rows), index)

/* Whether `text` names a variable, as v_name does. */
bool text_is_variable(const char *text);
/* Whether the whole of `text` is a finite decimal number, or an integer. They set no message. */
bool text_to_number(const char *text, double *number);
/* SECONDS, MINUTES:SECONDS or HOURS:MINUTES:SECONDS. */
bool text_to_seconds(const char *text, double *seconds);
bool text_to_int64(const char *text, int64_t *number);
