#include "base/json.h"

#include "base/error.h"

#include <inttypes.h>
#include <math.h>

enum { INDENT = 2 };

/* The length of the well-formed character at `bytes`, or 0 (RFC 3629, section 4). */
static int utf8_length(const unsigned char *bytes) {
    unsigned lead = bytes[0];
    if (lead < 0x80)
        return 1;
    unsigned least = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
    unsigned most = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
    if (lead < 0xc2 || lead > 0xf4 || bytes[1] < least || bytes[1] > most)
        return 0;
    int length = 2 + (lead >= 0xe0) + (lead >= 0xf0);
    for (int k = 2; k < length; k++)
        if ((bytes[k] & 0xc0) != 0x80)
            return 0;
    return length;
}

static void write_quoted(FILE *stream, const char *text) {
    fputc('"', stream);
    for (const unsigned char *next = (const unsigned char *)text; *next;) {
        int length = utf8_length(next);
        if (length == 0)
            fputs("\\ufffd", stream);
        else if (*next == '"' || *next == '\\')
            fprintf(stream, "\\%c", *next);
        else if (*next < ' ')
            fprintf(stream, "\\u%04x", *next);
        else
            fwrite(next, 1, (size_t)length, stream);
        next += length ? length : 1;
    }
    fputc('"', stream);
}

static bool is_flat(const Json *json) {
    return json->flat_depth > 0 && json->depth > json->flat_depth;
}

/* Writes what comes before a value. False if there is no stream. */
static bool begin_value(Json *json, const char *key) {
    if (!json->stream)
        return false;
    if (json->has_members)
        fputc(',', json->stream);
    if (json->depth > 0 && !is_flat(json))
        fprintf(json->stream, "\n%*s", INDENT * json->depth, "");
    if (key) {
        write_quoted(json->stream, key);
        fputs(is_flat(json) ? ":" : ": ", json->stream);
    }
    json->has_members = true;
    return true;
}

static void open_container(Json *json, const char *key, char opener, char closer) {
    if (!begin_value(json, key))
        return;
    if (json->depth == JSON_DEEPEST)
        error_fatal("JSON output is nested over %d deep", JSON_DEEPEST);
    fputc(opener, json->stream);
    json->closers[json->depth++] = closer;
    json->has_members = false;
}

void json_open_object(Json *json, const char *key) {
    open_container(json, key, '{', '}');
}

void json_open_array(Json *json, const char *key) {
    open_container(json, key, '[', ']');
}

void json_close(Json *json) {
    if (!json->stream)
        return;
    if (json->has_members && !is_flat(json))
        fprintf(json->stream, "\n%*s", INDENT * (json->depth - 1), "");
    fputc(json->closers[--json->depth], json->stream);
    json->has_members = true;
    if (json->depth == 0)
        fputc('\n', json->stream);
}

void json_text(Json *json, const char *key, const char *text) {
    if (!begin_value(json, key))
        return;
    if (text)
        write_quoted(json->stream, text);
    else
        fputs("null", json->stream);
}

void json_number(Json *json, const char *key, double number) {
    if (!isfinite(number))
        json_text(json, key, NULL);
    else if (begin_value(json, key))
        fprintf(json->stream, "%.15g", number);
}

void json_integer(Json *json, const char *key, int64_t integer) {
    if (begin_value(json, key))
        fprintf(json->stream, "%" PRId64, integer);
}

void json_flag(Json *json, const char *key, bool flag) {
    if (begin_value(json, key))
        fputs(flag ? "true" : "false", json->stream);
}
