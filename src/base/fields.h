/* A style's or a command's settings as a table of fields, which drives parsing and its messages. */
#pragma once

#include "base/words.h"

typedef enum {
    FIELD_NUMBER,       /* double */
    FIELD_POSITIVE,     /* double > 0 */
    FIELD_NON_NEGATIVE, /* double >= 0 */
    FIELD_COUNT,        /* int >= 0 */
    FIELD_NATURAL,      /* int >= 1 */
    FIELD_FLAG,         /* bool, from yes or no */
    FIELD_SWITCH,       /* bool, set by the keyword alone */
    FIELD_CHOICE,       /* int or enum: an index into `choices` */
    FIELD_TEXT,         /* char *, a copy that the settings own */
    FIELD_CUSTOM,       /* whatever `parse` reads */
} FieldKind;

typedef struct {
    const char *name;
    FieldKind kind;
    size_t offset;                            /* in the struct that holds the settings */
    int repeat;                               /* values in a row, for an array; 0 means 1 */
    const char *const *choices;               /* ends with NULL */
    bool (*parse)(Words *words, void *field); /* gets the address at `offset` */
} Field;

/* {"drag", FIELD_NON_NEGATIVE, AT(Barostat, drag)} */
#define AT(Type, member) .offset = offsetof(Type, member)

/* Parsers for a keyword that has no field: one whose yes or no changes nothing, and ones of which
 * duomd has only the default. */
bool field_skip_flag(Words *words, void *unused);
bool field_only_yes(Words *words, void *unused);
bool field_only_no(Words *words, void *unused);
/* A parser for a bool that is true after a no, so that 0 stands for a default of yes. */
bool field_read_opposite(Words *words, void *field);

/* Reads one value for each field, in order. */
bool fields_read_values(Words *words, const Field *fields, int count, void *settings);
/* Reads `name value...` pairs until the words end. `what` is as in "fix npt keyword". */
bool fields_read_keywords(Words *words, const char *what, const Field *fields, int count,
                          void *settings);
