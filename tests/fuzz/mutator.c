/* Mutations of whole words and lines, which get further into a parser than those of bytes. They
 * draw on the file `phrases`, which has the lines of all seeds. */
#include "base/lines.h"
#include "base/memory.h"

#include <ctype.h>
#include <stdint.h>
#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity);

static const char *const extremes[] = {"0",
                                       "-1",
                                       "1",
                                       "2",
                                       "3",
                                       "0.5",
                                       "-0.5",
                                       "1e-9",
                                       "1e18",
                                       "-1e18",
                                       "1e-300",
                                       "5e-324",
                                       "1e300",
                                       "-1e300",
                                       "1e308",
                                       "-1e308",
                                       "*",
                                       "NULL",
                                       "\"\"",
                                       "2147483647",
                                       "-2147483648",
                                       "4294967296",
                                       "9007199254740992",
                                       "9223372036854775807",
                                       "-9223372036854775808"};

static char **phrases; /* sorted, so that neighbours begin alike */
static size_t phrase_count;

static void read_phrases(void) {
    Lines lines;
    if (!lines_open(&lines, "file", "phrases"))
        error_fatal("%s", error_message());
    while (lines_next(&lines) && lines.text) {
        phrases = memory_resize(phrases, phrase_count + 1, sizeof *phrases);
        phrases[phrase_count++] = memory_printf("%s\n", lines.text);
    }
    lines_close(&lines);
}

typedef struct {
    const char *first, *end;
} Piece;

static Piece whole(const char *text) {
    return (Piece){text, text + strlen(text)};
}

static size_t draw(unsigned *seed, size_t count) {
    return (size_t)rand_r(seed) % count;
}

/* A random run of `text` that has none of the separators. It may be empty. */
static Piece draw_piece(unsigned *seed, Piece text, const char *separators) {
    Piece piece;
    piece.first = piece.end = text.first + draw(seed, (size_t)(text.end - text.first) + 1);
    while (piece.first > text.first && !strchr(separators, piece.first[-1]))
        piece.first--;
    while (piece.end < text.end && !strchr(separators, *piece.end))
        piece.end++;
    return piece;
}

/* One of those that are sorted near the line. */
static Piece draw_similar_phrase(unsigned *seed, Piece line) {
    enum { NEIGHBOURS = 8 };
    if (phrase_count == 0)
        error_fatal("the file 'phrases' is empty");
    size_t place = 0;
    while (place < phrase_count &&
           strncmp(phrases[place], line.first, (size_t)(line.end - line.first)) < 0)
        place++;
    place += NEIGHBOURS * (phrase_count - 1) + draw(seed, 2 * NEIGHBOURS);
    return whole(phrases[place % phrase_count]);
}

static const char word_ends[] = " \n,()[]";

/* Chooses a piece of the text, and what is to stand in its place. */
static Piece choose_edit(unsigned *seed, Piece text, Piece *old) {
    enum { EXTREME, OTHER_WORD, MORE_WORDS, NO_WORD, OTHER_LINE, MORE_LINES, NO_LINE, EDITS };
    Piece line = draw_piece(seed, text, "\n"), similar = draw_similar_phrase(seed, line);
    *old = draw_piece(seed, line, word_ends);
    bool is_number = old->first < old->end && isdigit((unsigned char)old->end[-1]);
    switch (is_number && draw(seed, 2) ? EXTREME : draw(seed, EDITS)) {
    case EXTREME:
        return whole(extremes[draw(seed, COUNT_OF(extremes))]);
    case OTHER_WORD:
        return draw_piece(seed, similar, word_ends);
    case MORE_WORDS:
        old->first = old->end = line.end;
        similar.first = strpbrk(draw_piece(seed, similar, " ").first, " \n");
        return similar.first ? similar : whole("");
    case NO_WORD:
        return whole("");
    case OTHER_LINE:
        *old = line;
        return similar;
    case MORE_LINES:
        old->first = old->end = line.first;
        return whole(phrases[draw(seed, phrase_count)]);
    default:
        *old = line;
        return whole("");
    }
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed) {
    enum { ONE_IN = 4 }; /* mutations are libFuzzer's own */
    if (!phrases)
        read_phrases();
    char *text = (char *)data;
    Piece old, new = choose_edit(&seed, (Piece){text, text + size}, &old);
    size_t start = (size_t)(old.first - text), length = (size_t)(new.end - new.first);
    size_t rest = (size_t)(text + size - old.end);
    if (draw(&seed, ONE_IN) == 0 || start + length + rest > capacity)
        return LLVMFuzzerMutate(data, size, capacity);
    memmove(text + start + length, old.end, rest);
    memcpy(text + start, new.first, length);
    return start + length + rest;
}
