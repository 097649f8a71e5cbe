#include "io/dump/text.h"

#include "base/memory.h"

#include <string.h>

bool dump_text_read_columns(Dump *dump, Words *words) {
    do
        TRY(dump_read_column(dump, words));
    while (words_left(words) > 0);
    return true;
}

static bool has_column(const Dump *dump, const char *name) {
    for (int c = 0; c < dump->layout.count; c++)
        if (strcmp(dump->layout.columns[c].name, name) == 0)
            return true;
    return false;
}

bool dump_text_prepare(Dump *dump) {
    const System *system = &dump->gauge->simulation->system;
    if (!dump->uses_labels && !has_column(dump, "typelabel"))
        return true;
    if (!dump->uses_labels && has_column(dump, "element"))
        return FAIL("a dump cannot have both the columns element and typelabel");
    for (int type = 1; dump->elements[type]; type++) {
        const char *label = label_of(system, ATOM_TYPES, type);
        if (!label || strlen(label) > LONGEST_ELEMENT_NAME)
            return FAIL("atom type %d needs a label, of at most %d letters; see labelmap", type,
                        LONGEST_ELEMENT_NAME);
        free(dump->elements[type]);
        dump->elements[type] = memory_text(label);
    }
    return true;
}

static void print_columns(TextBlock *block, int place, const void *context) {
    const Frame *frame = context;
    text_block_add_row(block, snapshot_atom(&frame->snapshot, place), &frame->dump->layout, 0,
                       frame->dump->elements);
}

bool dump_text_write(Dump *dump, const Frame *frame, FramePrinter printer) {
    char *head = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&head, &length);
    if (!stream)
        return FAIL("out of memory for a frame's header");
    if (dump->has_header && frame->snapshot.first_atom == 0)
        printer.head(stream, dump, frame);
    fclose(stream);
    TextRows rows = {head, frame->snapshot.atom_count, printer.atom ? printer.atom : print_columns,
                     frame};
    text_rows_write(&rows, dump->file.stream, dump_is_compressed(dump) ? &dump->gzip : NULL,
                    frame->threads);
    free(head);
    return true;
}
