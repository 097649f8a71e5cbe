#include "io/data_rows.h"

#include "base/memory.h"

#include <string.h>

enum { CHUNK_BYTES = 1 << 20, LONGEST_QUOTE = 80 };
static const char spaces[] = " \t\f\v";

bool data_rows_open(DataRows *rows, const Comm *comm, const char *what, const char *path) {
    *rows = (DataRows){.path = path, .comm = comm, .comment = "", .line = 1};
    return comm_agree(comm, comm->rank != 0 || lines_open(&rows->lines, what, path));
}

static void reserve(DataRows *rows, size_t size) {
    if (size <= rows->capacity)
        return;
    rows->capacity = size + CHUNK_BYTES;
    rows->chunk = memory_resize(rows->chunk, rows->capacity, 1);
}

static bool read_chunk(DataRows *rows) {
    Lines *lines = &rows->lines;
    while (rows->size < CHUNK_BYTES) {
        if (!lines_next(lines))
            return FAIL_AT("%s:%d", rows->path, lines->number);
        if (!lines->text)
            break;
        const char *text = lines->text + strspn(lines->text, spaces);
        if (lines->number == 1 || *text == '\0' || *text == '#')
            continue;
        size_t bytes = strlen(text) + 1;
        reserve(rows, rows->size + sizeof(int) + bytes);
        memcpy(rows->chunk + rows->size, &lines->number, sizeof(int));
        memcpy(rows->chunk + rows->size + sizeof(int), text, bytes);
        rows->size += sizeof(int) + bytes;
    }
    return true;
}

/* The agreement here meets the one in data_rows_close of a rank that has given up. */
static bool share_chunk(DataRows *rows) {
    rows->size = rows->next = 0;
    rows->failed_together = !comm_agree(rows->comm, rows->comm->rank != 0 || read_chunk(rows));
    TRY(!rows->failed_together);
    comm_broadcast(rows->comm, &rows->size, sizeof rows->size);
    reserve(rows, rows->size);
    comm_broadcast(rows->comm, rows->chunk, rows->size);
    return true;
}

static void split_row(DataRows *rows, char *text) {
    Words *words = &rows->words;
    char *hash = strchr(text, '#'), *rest = NULL;
    if (hash) {
        *hash = '\0';
        rows->comment = hash + 1 + strspn(hash + 1, spaces);
    }
    for (char *word = strtok_r(text, spaces, &rest); word; word = strtok_r(NULL, spaces, &rest)) {
        if (words->count == rows->word_capacity) {
            rows->word_capacity = 2 * words->count + 1;
            words->word = memory_resize(words->word, (size_t)rows->word_capacity, sizeof(char *));
        }
        words->word[words->count++] = word;
    }
}

bool data_rows_next(DataRows *rows) {
    rows->words.count = rows->words.next = 0;
    rows->comment = "";
    if (rows->next == rows->size)
        TRY(share_chunk(rows));
    rows->ended = rows->size == 0;
    if (rows->ended)
        return true;
    memcpy(&rows->line, rows->chunk + rows->next, sizeof(int));
    char *text = rows->chunk + rows->next + sizeof(int);
    rows->next += sizeof(int) + strlen(text) + 1;
    split_row(rows, text);
    return true;
}

bool data_rows_close(DataRows *rows, bool ok) {
    if (!rows->failed_together)
        ok = comm_agree(rows->comm, ok || FAIL_AT("%s:%d", rows->path, rows->line));
    if (rows->comm->rank == 0)
        lines_close(&rows->lines);
    free(rows->chunk);
    free(rows->words.word);
    return ok;
}

bool data_rows_is_numeric(const DataRows *rows) {
    return !rows->ended && strchr("0123456789+-.", *rows->words.word[0]);
}

bool data_rows_match(const DataRows *rows, int first, const char *phrase) {
    for (int w = first; w < rows->words.count; w++) {
        size_t length = strcspn(phrase, " ");
        if (strncmp(rows->words.word[w], phrase, length) != 0 || rows->words.word[w][length])
            return false;
        phrase += length + (phrase[length] == ' ');
    }
    return *phrase == '\0';
}

const char *data_rows_quote(const DataRows *rows) {
    static _Thread_local char quote[LONGEST_QUOTE + 1];
    int length = 0;
    *quote = '\0';
    for (int w = 0; w < rows->words.count && length < LONGEST_QUOTE; w++)
        length += snprintf(quote + length, sizeof quote - (size_t)length, "%s%s", w ? " " : "",
                           rows->words.word[w]);
    return quote;
}
