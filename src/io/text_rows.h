/* Writing many rows of text. Threads print and compress them in blocks, and write those in turn. */
#pragma once

#include "io/gzip.h"
#include "io/layout.h"

typedef struct {
    char *text;
    size_t length, capacity;
} TextBlock;

void text_block_add(TextBlock *block, const char *text);
/* Adds a line with the columns of a resolved layout, from `first` on. `values` has an item for
 * every column, and `elements` is as for format_print. */
void text_block_add_row(TextBlock *block, const double *values, const Layout *layout, int first,
                        char *const *elements);

typedef struct {
    const char *head; /* comes before the rows */
    int count;
    void (*print)(TextBlock *block, int row, const void *context); /* on several threads at once */
    const void *context;
} TextRows;

/* `gzip` is NULL for plain text. A failure stays with the stream. */
void text_rows_write(const TextRows *rows, FILE *stream, Gzip *gzip, int threads);
