/* What the styles that write text share. */
#pragma once

#include "io/dump/style.h"
#include "io/text_rows.h"

/* Takes columns until the words end. */
bool dump_text_read_columns(Dump *dump, Words *words);
/* Puts the types' labels in the place of the elements, if the dump shows labels. */
bool dump_text_prepare(Dump *dump);

typedef struct {
    void (*head)(FILE *stream, const Dump *dump, const Frame *frame);
    /* Its context is the Frame. NULL gives a line with all columns. */
    void (*atom)(TextBlock *block, int place, const void *frame);
} FramePrinter;

bool dump_text_write(Dump *dump, const Frame *frame, FramePrinter printer);
