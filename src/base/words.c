#include "base/words.h"

#include "base/memory.h"
#include "base/portable.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

enum { LONGEST_NAME = 63, FARTHEST_NEAR_MISS = 2, MOST_CHOICES_LISTED = 12 };

bool text_is_variable(const char *text) {
    return strncmp(text, "v_", 2) == 0;
}

bool text_to_number(const char *text, double *number) {
    char *end = NULL;
    *number = strtod(text, &end);
    return end != text && !*end && isfinite(*number) && !strpbrk(text, "xX");
}

bool text_to_int64(const char *text, int64_t *number) {
    char *end = NULL;
    errno = 0;
    *number = strtoll(text, &end, 10);
    return end != text && !*end && errno == 0;
}

int words_left(const Words *words) {
    return words->count - words->next;
}

const char *words_peek(const Words *words) {
    return words_left(words) > 0 ? words->word[words->next] : "";
}

bool words_accept(Words *words, const char *word) {
    bool found = words_left(words) > 0 && strcmp(words_peek(words), word) == 0;
    words->next += found;
    return found;
}

bool words_end(const Words *words) {
    return words_left(words) == 0 || FAIL("unexpected word '%s'", words_peek(words));
}

bool words_text(Words *words, const char *what, const char **text) {
    if (words_left(words) == 0)
        return FAIL("missing %s", what);
    *text = words->word[words->next++];
    return true;
}

bool words_copy(Words *words, const char *what, char **copy) {
    const char *text = NULL;
    TRY(words_text(words, what, &text));
    free(*copy);
    *copy = memory_text(text);
    return true;
}

bool words_number(Words *words, const char *what, double *number) {
    const char *text = NULL;
    TRY(words_text(words, what, &text));
    return text_to_number(text, number) || FAIL("%s must be a number, not '%s'", what, text);
}

bool words_positive(Words *words, const char *what, double *number) {
    TRY(words_number(words, what, number));
    return *number > 0 || FAIL("%s must be greater than 0, not %g", what, *number);
}

bool words_non_negative(Words *words, const char *what, double *number) {
    TRY(words_number(words, what, number));
    return *number >= 0 || FAIL("%s must be 0 or more, not %g", what, *number);
}

bool words_int64(Words *words, const char *what, int64_t low, int64_t high, int64_t *number) {
    const char *text = NULL;
    TRY(words_text(words, what, &text));
    if (!text_to_int64(text, number))
        return FAIL("%s must be a whole number, not '%s'", what, text);
    if (*number < low)
        return FAIL("%s must be at least %" PRId64 ", not %s", what, low, text);
    return *number <= high || FAIL("%s must be at most %" PRId64 ", not %s", what, high, text);
}

bool words_int(Words *words, const char *what, int low, int high, int *number) {
    int64_t wide = 0;
    TRY(words_int64(words, what, low, high, &wide));
    *number = (int)wide;
    return true;
}

bool words_flag(Words *words, const char *what, bool *flag) {
    static const char *const spellings[] = {"no", "yes", "off", "on", "false", "true", "0", "1"};
    const char *text = NULL;
    TRY(words_text(words, what, &text));
    for (int i = 0; i < COUNT_OF(spellings); i++)
        if (strcmp(text, spellings[i]) == 0) {
            *flag = i % 2;
            return true;
        }
    return FAIL("%s must be yes or no, not '%s'", what, text);
}

bool words_range(Words *words, const char *what, int64_t limit, int64_t *first, int64_t *last) {
    const char *text = NULL;
    TRY(words_text(words, what, &text));
    char *end = NULL;
    *first = *last = strtoll(text, &end, 10);
    bool valid = end != text && !*end;
    if (*end == '*') {
        *first = end == text ? 1 : *first;
        *last = limit;
        valid = !end[1] || text_to_int64(end + 1, last);
    }
    if (!valid)
        return FAIL("%s must be a number or a range such as 2*4, not '%s'", what, text);
    if (*first < 1 || *last > limit || *first > *last)
        return FAIL("%s %s is not within 1 to %" PRId64, what, text, limit);
    return true;
}

/* Levenshtein distance, with a swap of neighbours as one edit; `name` has at most LONGEST_NAME
 * letters. */
static int edit_distance(const char *word, const char *name) {
    int length = (int)strnlen(name, LONGEST_NAME), rows[3][LONGEST_NAME + 1] = {{0}}, i = 0;
    for (int j = 0; j <= length; j++)
        rows[0][j] = j;
    for (; word[i]; i++) {
        int *before = rows[(i + 2) % 3], *last = rows[i % 3], *row = rows[(i + 1) % 3];
        row[0] = i + 1;
        for (int j = 0; j < length; j++) {
            row[j + 1] = int_min(last[j] + (word[i] != name[j]), 1 + int_min(last[j + 1], row[j]));
            bool is_swap = i > 0 && j > 0 && word[i] == name[j - 1] && word[i - 1] == name[j];
            if (is_swap)
                row[j + 1] = int_min(row[j + 1], before[j - 1] + 1);
        }
    }
    return rows[i % 3][length];
}

static const char *row_name(const void *rows, size_t row_size, int index) {
    return *(const char *const *)((const char *)rows + row_size * (size_t)index);
}

bool words_row(Words *words, const char *what, const void *rows, int row_count, size_t row_size,
               int *index) {
    const char *text = NULL, *nearest = NULL;
    TRY(words_text(words, what, &text));
    for (*index = 0; *index < row_count; ++*index)
        if (strcmp(text, row_name(rows, row_size, *index)) == 0)
            return true;

    int best = int_min(FARTHEST_NEAR_MISS, (int)strlen(text) / 3) + 1;
    for (int i = 0; i < row_count; i++) {
        int distance = edit_distance(text, row_name(rows, row_size, i));
        if (distance < best) {
            best = distance;
            nearest = row_name(rows, row_size, i);
        }
    }
    error_set("unknown %s '%s'", what, text);
    if (nearest)
        return FAIL("%s; did you mean '%s'?", error_message(), nearest);
    for (int i = 0; i < row_count && row_count <= MOST_CHOICES_LISTED; i++)
        error_set("%s%s%s", error_message(), i ? ", " : "; duomd has ",
                  row_name(rows, row_size, i));
    return false;
}

bool words_choice(Words *words, const char *what, const char *const *choices, int *index) {
    int count = 0;
    while (choices[count])
        count++;
    return words_row(words, what, choices, count, sizeof *choices, index);
}

bool text_to_seconds(const char *text, double *seconds) {
    enum { MOST_PARTS = 3, SIXTY = 60 };
    char *copy = memory_text(text), *rest = copy;
    bool ok = true;
    *seconds = 0;
    for (int parts = 1; rest && ok; parts++) {
        double part = 0;
        ok = text_to_number(strsep(&rest, ":"), &part) && part >= 0 && parts <= MOST_PARTS;
        *seconds = *seconds * SIXTY + part;
    }
    free(copy);
    return ok;
}
