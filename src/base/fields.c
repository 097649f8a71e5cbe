#include "base/fields.h"

#include "base/portable.h"

#include <limits.h>

static bool read_value(Words *words, const Field *field, void *values, int index) {
    switch (field->kind) {
    case FIELD_NUMBER:
        return words_number(words, field->name, (double *)values + index);
    case FIELD_POSITIVE:
        return words_positive(words, field->name, (double *)values + index);
    case FIELD_NON_NEGATIVE:
        return words_non_negative(words, field->name, (double *)values + index);
    case FIELD_COUNT:
        return words_int(words, field->name, 0, INT_MAX, (int *)values + index);
    case FIELD_NATURAL:
        return words_int(words, field->name, 1, INT_MAX, (int *)values + index);
    case FIELD_FLAG:
        return words_flag(words, field->name, (bool *)values + index);
    case FIELD_SWITCH:
        *(bool *)values = true;
        return true;
    case FIELD_CHOICE:
        return words_choice(words, field->name, field->choices, (int *)values + index);
    case FIELD_TEXT:
        return words_copy(words, field->name, (char **)values + index);
    default:
        return field->parse(words, values);
    }
}

bool fields_read_values(Words *words, const Field *fields, int count, void *settings) {
    for (const Field *field = fields; field < fields + count; field++)
        for (int index = 0; index < int_max(field->repeat, 1); index++)
            TRY(read_value(words, field, (char *)settings + field->offset, index));
    return true;
}

bool fields_read_keywords(Words *words, const char *what, const Field *fields, int count,
                          void *settings) {
    while (words_left(words) > 0) {
        int index = 0;
        TRY(words_row(words, what, fields, count, sizeof *fields, &index));
        TRY(fields_read_values(words, &fields[index], 1, settings));
    }
    return true;
}

bool field_skip_flag(Words *words, void *unused) {
    (void)unused;
    bool flag = false;
    return words_flag(words, words->word[words->next - 1], &flag);
}

bool field_read_opposite(Words *words, void *field) {
    bool flag = false;
    TRY(words_flag(words, words->word[words->next - 1], &flag));
    *(bool *)field = !flag;
    return true;
}

static bool read_default(Words *words, bool usual) {
    const char *keyword = words->word[words->next - 1];
    bool flag = false;
    TRY(words_flag(words, keyword, &flag));
    return flag == usual || FAIL("duomd lacks '%s %s'", keyword, flag ? "yes" : "no");
}

bool field_only_yes(Words *words, void *unused) {
    (void)unused;
    return read_default(words, true);
}

bool field_only_no(Words *words, void *unused) {
    (void)unused;
    return read_default(words, false);
}
