/* Reading a text file line by line, as users save it. */
#pragma once

#include "base/error.h"

#include <stdio.h>

enum { LONGEST_LINE = 1 << 20 }; /* bytes */

typedef struct {
    char *path; /* for messages */
    int number; /* of the latest line, from 1 */
    /* The latest line, without its end and with a word processor's dashes, quotes and spaces as
     * ASCII; NULL once the file has ended. The caller may change it in place. */
    char *text;
    /* The rest is private. */
    FILE *file;
    bool owns_file;
    char *buffer;
    size_t capacity;
} Lines;

/* `what` is as in "data file". A name that ends in .gz is unpacked. After a failure there is
 * nothing to close. */
bool lines_open(Lines *lines, const char *what, const char *path);
/* Reads a stream that stays the caller's, such as standard input. */
void lines_open_stream(Lines *lines, FILE *stream, const char *name);
void lines_close(Lines *lines);

/* Moves to the next line, which may end in LF, CRLF or CR. Fails on a read error, an overlong line
 * or a file that is not text; the message does not repeat the path and the line number. */
bool lines_next(Lines *lines);
