/* The rows of a data file, without its title, blank lines and comments. Rank 0 reads the file and
 * passes it on in chunks, so every rank sees every row.
 *
 * Between opening and closing, ranks must make no other collective call. In return, one rank may
 * give up at any row, and data_rows_close tells the others. */
#pragma once

#include "base/lines.h"
#include "base/words.h"
#include "comm/comm.h"

typedef struct {
    const char *path;
    bool ended;
    int line;            /* of the current row; at the end, of the last */
    Words words;         /* of the current row; none at the end */
    const char *comment; /* what follows its #, from the first word on; or "" */
    /* The rest is private. */
    const Comm *comm;
    Lines lines;
    bool failed_together;
    char *chunk; /* for each row its line number, then its text with the final zero */
    size_t size, capacity, next;
    int word_capacity;
} DataRows;

/* Before the first row. `what` is as in "data file". After a failure there is nothing to close. */
bool data_rows_open(DataRows *rows, const Comm *comm, const char *what, const char *path);
bool data_rows_next(DataRows *rows);
/* Whether all ranks were `ok`. If not, the message begins with the file and the line. */
bool data_rows_close(DataRows *rows, bool ok);

/* Whether the current row begins as a number does. */
bool data_rows_is_numeric(const DataRows *rows);
/* Whether the row's words from `first` on are those of `phrase`, which has single spaces. */
bool data_rows_match(const DataRows *rows, int first, const char *phrase);
/* The start of the current row, for a message. It lasts until the next call. */
const char *data_rows_quote(const DataRows *rows);
