/* Writing JSON. The output is valid whatever the values: text is escaped, bytes that are not UTF-8
 * become U+FFFD, and a number that is not finite becomes null.
 *
 *     Json json = {.stream = stream};
 *     json_open_object(&json, NULL);
 *     json_number(&json, "seconds", 1.5);
 *     json_close(&json);
 *
 * `key` names a member of an object; it is NULL in an array and for the outermost value. The caller
 * checks the stream for errors. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum { JSON_DEEPEST = 16 };

typedef struct {
    FILE *stream;   /* NULL writes nothing, so that all ranks may take the same path */
    int flat_depth; /* if not 0, containers nested deeper than this stay on one line */
    /* The rest is private. */
    int depth;
    bool has_members;
    char closers[JSON_DEEPEST];
} Json;

void json_open_object(Json *json, const char *key);
void json_open_array(Json *json, const char *key);
/* Closes the innermost object or array. */
void json_close(Json *json);

/* NULL becomes null. */
void json_text(Json *json, const char *key, const char *text);
/* With 15 significant digits. */
void json_number(Json *json, const char *key, double number);
void json_integer(Json *json, const char *key, int64_t integer);
void json_flag(Json *json, const char *key, bool flag);
