#include "measure/averages/file.h"

#include "base/memory.h"
#include "base/output_file.h"

#include <errno.h>
#include <stdarg.h>
#include <string.h>
#include <unistd.h>

bool average_file_read_path(Words *words, void *file) {
    ((AverageFile *)file)->append = false;
    return words_copy(words, "file name", &((AverageFile *)file)->path);
}

bool average_file_read_append(Words *words, void *file) {
    TRY(average_file_read_path(words, file));
    ((AverageFile *)file)->append = true;
    return true;
}

bool average_file_read_format(Words *words, void *format) {
    const char *text = NULL;
    TRY(words_text(words, "format", &text));
    TRY(format_parse(format, text, strlen(text)));
    return format_suits(format, VALUE_REAL) ||
           FAIL("the format '%s' does not suit real numbers; use %%g, %%f or %%e", text);
}

void average_file_suggest(AverageFile *file, int line, char *title) {
    if (file->titles[line])
        free(title);
    else
        file->titles[line] = title;
}

static void note_fault(AverageFile *file, bool ok) {
    if (!ok && file->fault == 0)
        file->fault = errno;
}

bool average_file_open(AverageFile *file, const Comm *comm) {
    if (!file->format.text[0])
        file->format = format_of(" %g");
    if (file->path && comm->rank == 0) {
        file->stream = output_file_open(file->path, file->append);
        note_fault(file, file->stream);
    }
    for (int line = 0; line < TITLE_COUNT; line++)
        if (file->titles[line])
            average_file_printf(file, "%s\n", file->titles[line]);
    if (file->stream)
        file->titles_end = ftell(file->stream);
    return average_file_end_section(file, comm);
}

void average_file_carry(AverageFile *file, Carrier *carrier) {
    carry_stream(carrier, &file->stream, file->overwrite);
    CARRY(carrier, file->titles_end);
    if (carrier->takes_files && file->stream && ftell(file->stream) < file->titles_end)
        file->titles_end = ftell(file->stream);
}

void average_file_release(AverageFile *file) {
    if (file->stream)
        output_file_close(file->stream);
    free(file->path);
    for (int line = 0; line < TITLE_COUNT; line++)
        free(file->titles[line]);
}

bool average_file_begin_section(AverageFile *file) {
    /* A pipe or a terminal cannot be cut short, and just goes on. */
    if (file->stream && file->overwrite && ftruncate(fileno(file->stream), file->titles_end) == 0)
        note_fault(file, fseek(file->stream, file->titles_end, SEEK_SET) == 0);
    return file->stream;
}

void average_file_printf(AverageFile *file, const char *format, ...) {
    if (!file->stream)
        return;
    va_list arguments;
    va_start(arguments, format);
    note_fault(file, vfprintf(file->stream, format, arguments) >= 0);
    va_end(arguments);
}

void average_file_print_row(AverageFile *file, const double *values, int count) {
    char text[LONGEST_VALUE];
    for (int k = 0; k < count; k++) {
        format_print(&file->format, values[k], NULL, text);
        average_file_printf(file, "%s", text);
    }
    average_file_printf(file, "\n");
}

void average_file_print_exact(AverageFile *file, const char *before, double value,
                              const char *after) {
    char text[LONGEST_VALUE];
    Format exact = format_round_trip();
    format_print(&exact, value, NULL, text);
    average_file_printf(file, "%s%s%s", before, text, after);
}

bool average_file_end_section(AverageFile *file, const Comm *comm) {
    if (!file->path)
        return true;
    if (file->stream)
        note_fault(file, fflush(file->stream) == 0);
    return comm_agree(comm, file->fault == 0 ||
                                FAIL("cannot write '%s': %s", file->path, strerror(file->fault)));
}
