#include "base/lines.h"

#include "base/memory.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <zlib.h>

enum { FIRST_CAPACITY = 256 };

/* A run of code points and its ASCII, which is no longer than their UTF-8. */
typedef struct {
    unsigned first, last;
    const char *ascii;
} Lookalike;

static const Lookalike lookalikes[] = {
    {0x00A0, 0x00A0, " "},  /* no-break space */
    {0x00AD, 0x00AD, ""},   /* soft hyphen */
    {0x2000, 0x200A, " "},  /* spaces of set widths */
    {0x200B, 0x200F, ""},   /* zero-width and direction marks */
    {0x2010, 0x2015, "-"},  /* hyphens and dashes */
    {0x2018, 0x201B, "'"},  /* single quotes */
    {0x201C, 0x201F, "\""}, /* double quotes */
    {0x202F, 0x202F, " "},  /* narrow no-break space */
    {0x2060, 0x2060, ""},   /* word joiner */
    {0x2212, 0x2212, "-"},  /* minus sign */
    {0x2217, 0x2217, "*"},  /* asterisk operator */
    {0x3000, 0x3000, " "},  /* ideographic space */
    {0xFB00, 0xFB00, "ff"}, {0xFB01, 0xFB01, "fi"}, {0xFB02, 0xFB02, "fl"}, /* ligatures */
    {0xFEFF, 0xFEFF, ""},                                                   /* byte order mark */
};

static bool is_continuation(unsigned char byte) {
    return (byte & 0xC0) == 0x80;
}

/* Returns the length of a UTF-8 character, and its code point if that is below 0x10000. A byte that
 * begins no character is taken as Latin-1. */
static int decode(const unsigned char *bytes, unsigned *code) {
    if ((bytes[0] & 0xE0) == 0xC0 && is_continuation(bytes[1])) {
        *code = (bytes[0] & 0x1FU) << 6 | (bytes[1] & 0x3FU);
        return 2;
    }
    *code = bytes[0];
    if (bytes[0] < 0xE0 || !is_continuation(bytes[1]) || !is_continuation(bytes[2]))
        return 1;
    if (bytes[0] >= 0xF0)
        return is_continuation(bytes[3]) ? 4 : 1;
    *code = (bytes[0] & 0x0FU) << 12 | (bytes[1] & 0x3FU) << 6 | (bytes[2] & 0x3FU);
    return 3;
}

static const char *ascii_for(unsigned code) {
    for (int i = 0; i < COUNT_OF(lookalikes) && code >= lookalikes[i].first; i++)
        if (code <= lookalikes[i].last)
            return lookalikes[i].ascii;
    return NULL;
}

/* Characters that are no lookalikes stay as they are. */
static void replace_lookalikes(char *text) {
    while (*text && (unsigned char)*text < 0x80)
        text++;
    char *to = text;
    while (*text) {
        unsigned code = 0;
        int length = decode((const unsigned char *)text, &code);
        const char *ascii = ascii_for(code);
        size_t kept = ascii ? strlen(ascii) : (size_t)length;
        memmove(to, ascii ? ascii : text, kept);
        to += kept;
        text += length;
    }
    *to = '\0';
}

void lines_open_stream(Lines *lines, FILE *stream, const char *name) {
    *lines = (Lines){.path = memory_text(name),
                     .file = stream,
                     .buffer = memory_zeroed(FIRST_CAPACITY, 1),
                     .capacity = FIRST_CAPACITY};
}

/* A file that is damaged or cut short gives an error, and not an early end. */
static ssize_t read_gzipped(void *file, char *bytes, size_t count) {
    int got = gzread(file, bytes, (unsigned)count), status = Z_OK;
    gzerror(file, &status);
    if (status != Z_OK && status != Z_ERRNO)
        errno = EBADMSG;
    return status == Z_OK ? got : -1;
}

static int close_gzipped(void *file) {
    return gzclose(file) == Z_OK ? 0 : EOF;
}

static FILE *open_stream(const char *path) {
    const char *ending = strrchr(path, '.');
    if (!ending || strcmp(ending, ".gz") != 0)
        return fopen(path, "r");
    gzFile file = gzopen(path, "r");
    cookie_io_functions_t functions = {.read = read_gzipped, .close = close_gzipped};
    return file ? fopencookie(file, "r", functions) : NULL;
}

bool lines_open(Lines *lines, const char *what, const char *path) {
    *lines = (Lines){0};
    struct stat status;
    if (stat(path, &status) == 0 && S_ISDIR(status.st_mode))
        return FAIL("cannot open %s '%s': it is a folder", what, path);
    FILE *file = open_stream(path);
    if (!file)
        return FAIL("cannot open %s '%s': %s", what, path, strerror(errno));
    lines_open_stream(lines, file, path);
    lines->owns_file = true;
    return true;
}

void lines_close(Lines *lines) {
    if (lines->owns_file)
        fclose(lines->file);
    free(lines->path);
    free(lines->buffer);
    *lines = (Lines){0};
}

/* The next byte, with every kind of line end as '\n'. */
static int next_byte(FILE *file) {
    int byte = getc_unlocked(file);
    if (byte != '\r')
        return byte;
    byte = getc_unlocked(file);
    if (byte != '\n')
        ungetc(byte, file);
    return '\n';
}

bool lines_next(Lines *lines) {
    size_t length = 0;
    int byte = 0;
    lines->text = NULL;
    lines->number++;
    while ((byte = next_byte(lines->file)) != EOF && byte != '\n') {
        if (byte == '\0')
            return FAIL("this is not plain text; if it is compressed or UTF-16, save it as UTF-8");
        if (length == LONGEST_LINE)
            return FAIL("the line is longer than %d bytes", LONGEST_LINE);
        if (length + 1 == lines->capacity)
            lines->buffer = memory_resize(lines->buffer, lines->capacity *= 2, 1);
        lines->buffer[length++] = (char)byte;
    }
    if (byte == EOF && ferror(lines->file))
        return FAIL("cannot read the file: %s",
                    errno == EBADMSG ? "it is damaged or cut short" : strerror(errno));
    if (byte == EOF && length == 0) {
        lines->number--;
        return true;
    }
    lines->buffer[length] = '\0';
    lines->text = lines->buffer;
    replace_lookalikes(lines->text);
    return true;
}
