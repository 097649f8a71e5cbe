#include "script/source.h"

#include "base/memory.h"
#include "base/text.h"

#include <ctype.h>
#include <string.h>
#include <sys/stat.h>

static const char standard_input[] = "standard input";

static bool open_on_first_rank(Source *source, const char *path) {
    struct stat status;
    if (path)
        TRY(lines_open(&source->lines, "script", path));
    else
        lines_open_stream(&source->lines, stdin, standard_input);
    if (path && stat(path, &status) == 0) {
        source->identity[0] = status.st_dev;
        source->identity[1] = status.st_ino;
    }
    return true;
}

bool source_open(Source *source, const Comm *comm, const char *path) {
    *source = (Source){.comm = comm};
    TRY(comm_agree(comm, comm->rank > 0 || open_on_first_rank(source, path)));
    comm_broadcast(comm, source->identity, sizeof source->identity);
    source->path = memory_text(path ? path : standard_input);
    return true;
}

void source_close(Source *source) {
    for (size_t i = 0; i < source->count; i++)
        free(source->statements[i].text);
    free(source->statements);
    free(source->path);
    lines_close(&source->lines);
}

static bool toggles_triple_quote(const char *line) {
    bool odd = false;
    for (; (line = strstr(line, "\"\"\"")); line += 3)
        odd = !odd;
    return odd;
}

/* Leaves `text` empty at the end of the file. */
static bool join_lines(Lines *lines, Text *text) {
    bool quoted = false, continued = true;
    while (continued) {
        TRY(lines_next(lines));
        if (!lines->text)
            return !quoted || FAIL("the triple quote \"\"\" is never closed");
        size_t length = strlen(lines->text);
        while (length > 0 && isspace((unsigned char)lines->text[length - 1]))
            length--;
        bool ampersand = length > 0 && lines->text[length - 1] == '&';
        quoted ^= toggles_triple_quote(lines->text);
        continued = ampersand || quoted;
        text_append(text, lines->text, length - ampersand);
        text_append_all(text, quoted && !ampersand ? "\n" : "");
        if (text->length > LONGEST_LINE)
            return FAIL("the command is longer than %d bytes", LONGEST_LINE);
    }
    return true;
}

static bool read_statement(Source *source, Statement *statement) {
    const Comm *comm = source->comm;
    Text text = {0};
    int line = source->lines.number + 1;
    bool ok = comm->rank > 0 || join_lines(&source->lines, &text);
    struct {
        int line, bytes, ok;
    } header = {line, text.chars ? (int)text.length + 1 : 0, ok};
    comm_broadcast(comm, &header, sizeof header);
    statement->line = header.line;
    if (!header.ok) {
        free(text.chars);
        return comm_agree(comm, ok);
    }
    if (comm->rank > 0 && header.bytes > 0)
        text.chars = memory_zeroed((size_t)header.bytes, 1);
    comm_broadcast(comm, text.chars, (size_t)header.bytes);
    statement->text = text.chars;
    return true;
}

bool source_statement(Source *source, size_t number, Statement *statement) {
    while (source->count <= number) {
        TRY(read_statement(source, statement));
        if (!statement->text)
            return true;
        if (source->count == source->capacity) {
            source->capacity = 2 * source->capacity + 1;
            source->statements =
                memory_resize(source->statements, source->capacity, sizeof *statement);
        }
        source->statements[source->count++] = *statement;
    }
    *statement = source->statements[number];
    return true;
}
